import { agentQueue, askGuard, BusError, joinQueue, LeaseOwner, type ServiceContext, serveDrafts } from "@errand/bus";
import { type Assignment, messageOf, type QueuedAgent } from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { Gauge } from "prom-client";
import { Agent, type Runtime } from "./agent.ts";
import { Halted } from "./errors.ts";
import { runAgent } from "./loop.ts";
import { Sessions } from "./sessions/store.ts";
import { readTranscript } from "./transcripts.ts";

export interface AgentServiceOptions {
  /** Undefined for root agents. */
  pool: string | undefined;
  /** How many agents may be in flight in this process. Asked anew before each pull. */
  concurrency(): number;
  /** Where the providers' keys are. */
  env: NodeJS.ProcessEnv;
}

/** Takes agents from a queue and runs each until it is parked, finished or taken away. */
export async function serveAgents(
  { bus, log, metrics, draining }: ServiceContext,
  { pool, concurrency, env }: AgentServiceOptions,
): Promise<{ done: Promise<void> }> {
  const owner = new LeaseOwner(bus);
  const sandbox = new Sandbox();
  const sessions = new Sessions();
  const drafts: Runtime["drafts"] = new Map();
  serveDrafts(bus, owner.id, (run, attempt) => drafts.get(`${run}/${attempt}`)?.() ?? "");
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
  gauge("errand_agents_in_flight", "Agents that this process is running", () => owner.size);
  gauge("errand_agent_slots", "Agents that this process may run at once", concurrency);

  async function runLeased(runtime: Runtime, run: string, id: string, assignment: Assignment): Promise<void> {
    try {
      const transcript = await readTranscript(bus, run, id, assignment.sheets);
      await runAgent(new Agent(runtime, run, id, assignment, transcript));
    } catch (error) {
      if (error instanceof Halted || runtime.revoked.aborted) return;
      if (error instanceof BusError) throw error;
      log.error({ err: error, run, agent: id }, "an agent crashed");
      const exit = { kind: "crash", detail: `errand could not go on with ${id}: ${messageOf(error)}` } as const;
      await askGuard(bus, run, "leave", { agent: id, epoch: assignment.epoch, from: 0, notes: [], exit });
    }
  }

  /**
   * Claims an agent and runs it. Gives "halt" if the agent is no longer queued, or another agent if the guard prefers
   * that one.
   */
  function take(
    { run, agent }: QueuedAgent,
    insist: boolean,
    onClaimed: () => void,
  ): Promise<QueuedAgent | "halt" | "done"> {
    return owner.hold({ run, agent }, async (ticket, revoked) => {
      const answer = await askGuard(bus, run, "claim", { agent, holder: owner.id, ticket, insist });
      if (answer === "halt" || "instead" in answer) return answer === "halt" ? answer : answer.instead;
      onClaimed();
      log.info({ run, agent, epoch: answer.epoch }, "claimed");
      await runLeased({ bus, sandbox, sessions, env, drafts, draining, revoked }, run, agent, answer);
      return "done";
    });
  }

  const options = { slots: concurrency, signal: draining, log };
  // The queue item is acknowledged as soon as the claim succeeds. From then on, the guard watches this process.
  const { done } = await joinQueue(bus, agentQueue(pool), options, async (queued, { ack, handBack }) => {
    const other = await take(queued, false, ack);
    if (typeof other === "object" && (await take(other, true, handBack)) === "halt") await take(queued, true, ack);
  });
  return { done: done.finally(() => sandbox.close()) };
}
