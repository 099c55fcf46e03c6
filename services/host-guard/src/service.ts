import { Catalog, createStreams, type Service, serveGuard, splitJournal } from "@errand/bus";
import type { Commit, Run } from "@errand/protocol";
import { Toolbox } from "@errand/toolhost";
import { SharedBudgets } from "./budgets/shared-budgets.ts";
import { Cooldowns } from "./cluster/cooldowns.ts";
import { Fairness } from "./cluster/fairness.ts";
import { Outages } from "./cluster/outages.ts";
import { Peers } from "./cluster/peers.ts";
import { forgetViews } from "./cluster/run-views.ts";
import { commandHandler, type Operator } from "./commands.ts";
import { recover } from "./core/control.ts";
import { journalMetrics, stateMetrics } from "./metrics.ts";
import { type GuardParts, reconcile, sendHeartbeat } from "./reconciler.ts";
import { RunActors } from "./runs/actors.ts";
import { Fetcher } from "./runs/fetcher.ts";
import { runRemover } from "./runs/removal.ts";
import { enforceRetention, type RetentionHost } from "./runs/retention.ts";
import { ScriptSingleFlight } from "./runs/single-flight.ts";
import { Takeovers } from "./runs/takeovers.ts";
import { ToolRunner } from "./runs/tool-runner.ts";

export interface GuardOptions extends Operator {
  /** Holds the proxies and certificates for `fetch`. It may change while the guard runs. */
  env?: NodeJS.ProcessEnv;
  /** The replicas of each stream that the guard creates. By default there are three on a cluster, and otherwise one. */
  replicas?: number;
  /** The number of streams that every guard is to spread new runs over. By default the bus keeps its number. */
  journalStreams?: number;
  /** Given only when the whole stack has been down: what to do with the runs that it left running. */
  recovery?: "stop" | "resume";
  retention: RetentionHost;
}

/** Owns access and limits, and alone writes the journal. */
export const hostGuard =
  ({ env = {}, replicas, journalStreams, recovery, retention, ...operator }: GuardOptions): Service =>
  async (context) => {
    const { bus, log, metrics } = context;
    const onError = (error: unknown): void => log.error({ err: error }, "a message could not be handled");
    const count = journalMetrics(metrics);
    const cooldowns = new Cooldowns();
    const outages = new Outages();
    const fairness = new Fairness();
    const peers = new Peers(bus, (heartbeat) => cooldowns.learn(heartbeat.cooldowns, Date.now()), onError);
    const actors = new RunActors(bus, { onAppended, onLoaded: (run) => takeovers.learn(run) });
    const takeovers: Takeovers = new Takeovers(context, actors, peers);
    const toolbox = new Toolbox(log);
    const toolRunner = new ToolRunner({
      bus,
      actors,
      peers,
      toolbox,
      fetcher: new Fetcher(bus, env, operator.findHostConfig),
      findHostConfig: operator.findHostConfig,
      onError,
    });
    const sharedBudgets = new SharedBudgets(bus, actors, peers, onError);
    const singleFlight = new ScriptSingleFlight(bus, actors);
    const parts: GuardParts = {
      actors,
      peers,
      cooldowns,
      outages,
      fairness,
      toolRunner,
      sharedBudgets,
      singleFlight,
      takeovers,
    };
    stateMetrics(metrics, actors, Object.keys((await operator.loadConfig())?.pools ?? {}));

    function onAppended(run: Run, commit: Commit): void {
      forgetViews(run);
      if (cooldowns.observe(run, commit)) sendHeartbeat(parts);
      takeovers.observe(run, commit);
      outages.observe(run, commit);
      count(run, commit);
      sharedBudgets.observe(run, commit);
      toolRunner.advance(run);
      if (run.reuse.phase === "missed") singleFlight.round().catch(onError);
      for (const event of commit.events) {
        const ids = { run: run.id, agent: "agent" in event ? event.agent : undefined };
        if (event.type === "run.started") log.info({ ...ids, task: event.plan.name }, "run started");
        if (event.type === "run.ended") log.info({ ...ids, status: event.ending.status }, "run ended");
        if (event.type === "run.unstaffed" && event.posts.length > 0)
          log.warn({ ...ids, posts: event.posts }, "a service that the run needs is not running");
        if (event.type === "model.failed") log.warn({ ...ids, ...event.failure }, "a call failed");
        if (event.type === "model.switched")
          log.info({ ...ids, from: event.from.name, to: event.to.name, cause: event.cause }, "changed model");
        if (event.type === "agent.released" && event.why === "lost")
          log.warn({ ...ids, owner: event.holder }, "taken over");
      }
    }

    await createStreams(bus, replicas);
    if (journalStreams) await splitJournal(bus, journalStreams, replicas);
    if (recovery) {
      for (const id of await new Catalog(bus).live())
        await actors.submit(id, (run) => recover(run, recovery)).catch(onError);
    }
    const remove = runRemover(bus, actors);
    const handle = commandHandler(bus, parts, operator, toolbox, remove);
    const stopServing = serveGuard(bus, { id: peers.id, ownerOf: (run) => peers.ownerOf(run), handle, onError });
    // A removal that is cut off is finished by the next sweep, so draining does not wait for it.
    void enforceRetention(context, { host: retention, remove, isOwn: (id) => peers.ownerOf(id) === peers.id });
    return {
      done: reconcile(context, parts)
        .then(stopServing)
        .then(() => sharedBudgets.ledgers.flush()),
    };
  };
