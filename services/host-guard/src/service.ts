import { Catalog, createStreams, type Service, serveGuard } from "@errand/bus";
import type { Run, Sheet } from "@errand/protocol";
import { Authors } from "./authors.ts";
import { Treasury } from "./budgets/treasury.ts";
import { commandHandler, type Operator } from "./commands.ts";
import { Cooldowns } from "./cooldowns.ts";
import { recover } from "./core/control.ts";
import { Desks } from "./desks.ts";
import { Effects } from "./effects.ts";
import { Fairness } from "./fairness.ts";
import { journalMetrics, stateMetrics } from "./metrics.ts";
import { patrol, type Station, sendBeat } from "./patrol.ts";
import { Peers } from "./peers.ts";
import { Toolbox } from "./tools/index.ts";

export interface GuardOptions extends Operator {
  /** Of each stream that it creates. By default three on a cluster, and else one. */
  replicas?: number;
  /** Given only when the whole stack has been down: what to do with the runs that it left running. */
  recovery?: "stop" | "resume";
}

/** Owns access and limits, and alone writes the journal. */
export const hostGuard =
  ({ replicas, recovery, ...operator }: GuardOptions): Service =>
  async (context) => {
    const { bus, log, metrics } = context;
    const onError = (error: unknown): void => log.error({ err: error }, "a message could not be handled");
    const count = journalMetrics(metrics);
    const cooldowns = new Cooldowns();
    const fairness = new Fairness();
    const peers = new Peers(bus, (beat) => cooldowns.learn(beat.cooldowns, Date.now()), onError);
    const desks = new Desks(bus, onAppended);
    const toolbox = new Toolbox(log);
    const effects = new Effects({ bus, desks, peers, toolbox, findSite: operator.findSite, onError });
    const treasury = new Treasury(bus, desks, peers, onError);
    const authors = new Authors(bus, desks);
    const station: Station = { desks, peers, cooldowns, fairness, effects, treasury, authors };
    stateMetrics(metrics, desks, Object.keys((await operator.loadConfig())?.pools ?? {}));

    function onAppended(run: Run, sheet: Sheet): void {
      if (cooldowns.observe(run, sheet)) sendBeat(station);
      count(run, sheet);
      treasury.observe(run, sheet);
      effects.tend(run);
      if (run.reuse.phase === "missed") authors.round().catch(onError);
      for (const event of sheet.events) {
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

    await createStreams(bus, replicas);
    if (recovery) {
      for (const id of await new Catalog(bus).live())
        await desks.submit(id, (run) => recover(run, recovery)).catch(onError);
    }
    const handle = commandHandler(bus, station, operator, toolbox);
    const stopServing = serveGuard(bus, { id: peers.id, ownerOf: (run) => peers.ownerOf(run), handle, onError });
    return {
      done: patrol(context, station)
        .then(stopServing)
        .then(() => treasury.purses.flush()),
    };
  };
