import { Catalog, createStreams, type GuardRequest, type Service, serveGuard } from "@errand/bus";
import type { Batch, Config, Run } from "@errand/protocol";
import { Cooldowns } from "./cooldowns.ts";
import { recover, start } from "./core/control.ts";
import { decide } from "./core/decide.ts";
import { reserve } from "./core/money.ts";
import { Desks } from "./desks.ts";
import { Fairness } from "./fairness.ts";
import { journalMetrics, stateMetrics } from "./metrics.ts";
import { patrol, type Station, sendBeat } from "./patrol.ts";
import { Peers } from "./peers.ts";
import { checkBudget, planRun } from "./plan.ts";

export { planRun } from "./plan.ts";

export interface GuardOptions {
  /** The operator's config, read anew for each run. Where there is none, the client's is taken. */
  loadConfig(): Promise<Config | undefined>;
  /** Of each stream that it creates. By default three on a cluster, and else one. */
  replicas?: number;
  /** Given only when the whole stack has been down: what to do with the runs that it left running. */
  recovery?: "stop" | "resume";
}

/** Owns access and limits, and alone writes the journal. */
export const hostGuard =
  ({ loadConfig, replicas, recovery }: GuardOptions): Service =>
  async (context) => {
    const { bus, log, metrics } = context;
    const onError = (error: unknown): void => log.error({ err: error }, "a message could not be handled");
    const count = journalMetrics(metrics);
    const cooldowns = new Cooldowns();
    const fairness = new Fairness();
    const peers = new Peers(bus, (beat) => cooldowns.learn(beat.cooldowns, Date.now()), onError);
    const desks = new Desks(bus, onAppended);
    const station: Station = { desks, peers, cooldowns, fairness };
    stateMetrics(metrics, desks, Object.keys((await loadConfig())?.pools ?? {}));

    function onAppended(run: Run, batch: Batch): void {
      if (cooldowns.observe(run, batch)) sendBeat(station);
      count(run, batch);
      for (const event of batch.events) {
        const ids = { run: run.id, agent: "agent" in event ? event.agent : undefined };
        if (event.type === "run.started") log.info({ ...ids, task: event.plan.name }, "run started");
        if (event.type === "run.ended") log.info({ ...ids, status: event.ending.status }, "run ended");
        if (event.type === "run.unstaffed" && event.posts.length > 0)
          log.warn({ ...ids, posts: event.posts }, "nobody serves");
        if (event.type === "model.failed") log.warn({ ...ids, ...event.failure }, "a call failed");
        if (event.type === "agent.released" && event.why === "lost")
          log.warn({ ...ids, holder: event.holder }, "taken over");
      }
    }

    /** What concerns more than one run is settled here, and all else by the core. */
    async function handle(id: string, { name, command }: GuardRequest): Promise<unknown> {
      if (name === "start") {
        const config = (await loadConfig()) ?? command.config;
        await desks.create(id, () => start(planRun(command, config)));
        return "done";
      }
      if (name === "resume") checkBudget(command.limits, (await loadConfig()) ?? command.config);
      const agent = "agent" in command ? desks.peek(id)?.agents.get(command.agent) : undefined;
      if (name === "claim" && agent?.pool && agent.phase === "queued" && !command.insist) {
        const instead = fairness.instead(id, agent.pool, Date.now());
        if (instead) return { instead };
      }
      if (name === "reserve" && agent) {
        return desks.submit(id, (run, now) => reserve(run, command, now, cooldowns.waitMs(agent.model, now)));
      }
      return desks.submit(id, (run, now) => decide(run, name, command, now));
    }

    await createStreams(bus, replicas);
    if (recovery) {
      for (const id of await new Catalog(bus).live())
        await desks.submit(id, (run) => recover(run, recovery)).catch(onError);
    }
    const stopServing = serveGuard(bus, { id: peers.id, ownerOf: (run) => peers.ownerOf(run), handle, onError });
    return { done: patrol(context, station).then(stopServing) };
  };
