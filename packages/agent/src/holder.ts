import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { agentQueue, answerAsHolder, askGuard, BusError, joinQueue, type ServiceContext } from "@errand/bus";
import { type Assignment, messageOf } from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { Agent, Halted, type World } from "./agent.ts";
import { runAgent } from "./loop.ts";

export interface HolderOptions {
  /** Undefined for root agents. */
  pool: string | undefined;
  /** How many agents may be in flight in this process. Asked anew before each pull. */
  concurrency(): number;
  /** Where the providers' keys are. */
  env: NodeJS.ProcessEnv;
}

/** Takes agents from a queue and runs each until it is parked, finished or taken away. */
export async function holdAgents(
  { bus, log, draining }: ServiceContext,
  { pool, concurrency, env }: HolderOptions,
): Promise<{ done: Promise<void> }> {
  const holder = `${hostname().replaceAll(/\W/g, "-")}-${process.pid}-${randomUUID().slice(0, 4)}`;
  const sandbox = new Sandbox();
  const claims = new Map<string, AbortController>();
  answerAsHolder(bus, holder, { tickets: () => claims.keys(), revoke: (ticket) => claims.get(ticket)?.abort() });

  async function hold(world: World, run: string, id: string, assignment: Assignment): Promise<void> {
    try {
      await runAgent(await Agent.restore(world, run, id, assignment));
    } catch (error) {
      if (error instanceof Halted || world.revoked.aborted) return;
      if (error instanceof BusError) throw error;
      log.error({ err: error, run, agent: id }, "an agent crashed");
      const exit = { kind: "crash", detail: `errand could not go on with ${id}: ${messageOf(error)}` } as const;
      await askGuard(bus, run, "leave", { agent: id, epoch: assignment.epoch, from: 0, notes: [], exit });
    }
  }

  const shift = { slots: concurrency, signal: draining, log };
  const { done } = await joinQueue(bus, agentQueue(pool), shift, async ({ run, agent }, ack) => {
    const [ticket, revocation] = [randomUUID(), new AbortController()];
    claims.set(ticket, revocation);
    try {
      const assignment = await askGuard(bus, run, "claim", { agent, holder, ticket });
      // From here on the guard watches this process, and queues the agent again if it is lost.
      ack();
      if (assignment === "halt") return;
      log.debug({ run, agent, epoch: assignment.epoch }, "claimed");
      await hold({ bus, sandbox, env, draining, revoked: revocation.signal }, run, agent, assignment);
    } finally {
      claims.delete(ticket);
    }
  });
  return { done: done.finally(() => sandbox.close()) };
}
