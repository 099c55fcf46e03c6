import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { agentQueue, answerAsHolder, askGuard, BusError, joinQueue, type ServiceContext } from "@errand/bus";
import { type Assignment, messageOf, type QueuedAgent } from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { Gauge } from "prom-client";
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
  { bus, log, metrics, draining }: ServiceContext,
  { pool, concurrency, env }: HolderOptions,
): Promise<{ done: Promise<void> }> {
  const holder = `${hostname().replaceAll(/\W/g, "-")}-${process.pid}-${randomUUID().slice(0, 4)}`;
  const sandbox = new Sandbox();
  const claims = new Map<string, AbortController>();
  answerAsHolder(bus, holder, { tickets: () => claims.keys(), revoke: (ticket) => claims.get(ticket)?.abort() });
  const labels = { role: pool === undefined ? "parent" : "worker", pool: pool ?? "" };
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      labelNames: Object.keys(labels),
      registers: [metrics],
      collect() {
        this.set(labels, read());
      },
    });
  gauge("errand_agents_in_flight", "Agents that this process holds", () => claims.size);
  gauge("errand_agent_slots", "Agents that it may hold", concurrency);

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

  /** Claims an agent and, if it is still to be had, runs it. Gives what else the guard said. */
  async function take(
    { run, agent }: QueuedAgent,
    insist: boolean,
    onClaimed: () => void,
  ): Promise<QueuedAgent | "halt" | "done"> {
    const [ticket, revocation] = [randomUUID(), new AbortController()];
    claims.set(ticket, revocation);
    try {
      const answer = await askGuard(bus, run, "claim", { agent, holder, ticket, insist });
      if (answer === "halt" || "instead" in answer) return answer === "halt" ? answer : answer.instead;
      onClaimed();
      log.info({ run, agent, epoch: answer.epoch }, "claimed");
      await hold({ bus, sandbox, env, draining, revoked: revocation.signal }, run, agent, answer);
      return "done";
    } finally {
      claims.delete(ticket);
    }
  }

  const shift = { slots: concurrency, signal: draining, log };
  // An item is settled as soon as the claim is: from then on the guard watches this process.
  const { done } = await joinQueue(bus, agentQueue(pool), shift, async (queued, { ack, handBack }) => {
    const other = await take(queued, false, ack);
    if (typeof other === "object" && (await take(other, true, handBack)) === "halt") await take(queued, true, ack);
  });
  return { done: done.finally(() => sandbox.close()) };
}
