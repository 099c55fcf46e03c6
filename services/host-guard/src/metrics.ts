import {
  type Agent,
  agentOf,
  type Commit,
  type Event,
  judgeModelOf,
  type Model,
  modelName,
  modelOfAttempt,
  publicRoleOf,
  type Run,
  reviewsOf,
  toUsd,
  type Usage,
  withFallbacks,
} from "@errand/protocol";
import { LRUCache } from "lru-cache";
import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { RunActors } from "./runs/actors.ts";

const AGENTS_SHOWN_MAX = 1000;
const TASK_NAMES_MAX = 100;
const POOLS_SHOWN_MAX = 1000;

const CALL_LABELS = ["role", "pool", "model"];
const BILL_LABELS = ["task", ...CALL_LABELS];
const TOKEN_KINDS = {
  uncached_input: "uncachedInput",
  cache_read: "cacheRead",
  cache_write: "cacheWrite",
  output: "output",
} satisfies Record<string, keyof Usage>;

interface Caller {
  role: Agent["role"];
  pool?: string;
  model: Model;
}

const callLabels = ({ role, pool, model }: Caller): Record<"role" | "pool" | "model", string> => ({
  role: publicRoleOf({ role }),
  pool: pool ?? "",
  model: modelName(model),
});

/** Counts each commit that this guard appends, so that summed over guards each call counts once. */
export function journalMetrics(registry: Registry): (run: Run, commit: Commit) => void {
  const registers = [registry];
  const counter = (name: string, help: string, labelNames: string[]): Counter =>
    new Counter({ name, help, labelNames, registers });
  const histogram = (name: string, help: string, labelNames: string[], buckets: number[]): Histogram =>
    new Histogram({ name, help, labelNames, buckets, registers });

  const cost = counter("errand_cost_usd_total", "USD at the providers' own usage figures", BILL_LABELS);
  const unconfirmed = counter("errand_unconfirmed_usd_total", "USD reserved for calls of unknown outcome", BILL_LABELS);
  const tokens = counter("errand_tokens_total", "Tokens, by kind", [...BILL_LABELS, "kind"]);
  const runs = counter("errand_runs_total", "Runs that ended or stopped", ["task", "status"]);
  const failures = counter("errand_model_failures_total", "Calls to a model that gave no reply", [
    ...CALL_LABELS,
    "kind",
  ]);
  const retries = counter("errand_model_retries_total", "Failed calls that are tried again", CALL_LABELS);
  const refusals = counter("errand_refusals_total", "Delegations and submits that were refused", ["task", "kind"]);
  const takeovers = counter("errand_takeovers_total", "Agents taken from a lost process", ["role", "pool"]);
  const runSeconds = histogram(
    "errand_run_duration_seconds",
    "Time that a run was running",
    ["task", "status"],
    [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600],
  );
  const callSeconds = histogram(
    "errand_model_call_duration_seconds",
    "From reserving for a call to recording it",
    CALL_LABELS,
    [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320],
  );
  const showAgent = agentCost(registry);

  const taskNames = new Set<string>();
  function taskOf({ plan: { name, replay } }: Run): string {
    if (taskNames.size < TASK_NAMES_MAX) taskNames.add(name);
    return `${taskNames.has(name) ? name : "other"}${replay ? " (replayed)" : ""}`;
  }

  const opened = new Set<string>();
  const isNew = (labels: object): boolean => opened.size < opened.add(JSON.stringify(labels)).size;

  /** Prometheus sees no increase in a series' first sample, so each series is created at zero when a run starts. */
  function open(run: Run): void {
    const [task, { lineup, output }] = [taskOf(run), run.plan];
    const callers: Caller[] = [
      { role: "parent", model: lineup.parent },
      ...lineup.pools.map(({ name, model }): Caller => ({ role: "worker", pool: name, model })),
      ...reviewsOf(output).flatMap((check): Caller[] =>
        check.kind === "rubric" ? [{ role: "judge", model: judgeModelOf(lineup, check) }] : [],
      ),
    ];
    for (const labels of callers.flatMap((caller) =>
      withFallbacks(caller.model).map((model) => callLabels({ ...caller, model })),
    )) {
      for (const money of [cost, unconfirmed]) money.inc({ task, ...labels }, 0);
      for (const kind of Object.keys(TOKEN_KINDS)) tokens.inc({ task, ...labels, kind }, 0);
      for (const kind of ["transient", "rate-limit", "quota", "fatal"]) failures.inc({ ...labels, kind }, 0);
      retries.inc(labels, 0);
      if (isNew(labels)) callSeconds.zero(labels);
      takeovers.inc({ role: labels.role, pool: labels.pool }, 0);
    }
    for (const status of ["accepted", "rejected", "stopped"]) {
      runs.inc({ task, status }, 0);
      if (isNew({ task, status })) runSeconds.zero({ task, status });
    }
    for (const kind of ["delegation", "submit"]) refusals.inc({ task, kind }, 0);
  }

  function countAgent(run: Run, agent: Agent, event: Event): void {
    const caller = (): Record<string, string> =>
      callLabels({
        role: agent.role,
        pool: agent.pool,
        model: modelOfAttempt(agent, "attempt" in event ? event : {}),
      });
    switch (event.type) {
      case "attempt.settled": {
        const labels = { task: taskOf(run), ...caller() };
        if (!run.plan.replay) callSeconds.observe(caller(), event.ms / 1000);
        if (!event.usage) break;
        cost.inc(labels, toUsd(event.nanos));
        for (const [kind, field] of Object.entries(TOKEN_KINDS)) tokens.inc({ ...labels, kind }, event.usage[field]);
        showAgent(run, agent);
        break;
      }
      case "attempt.unconfirmed":
        unconfirmed.inc({ task: taskOf(run), ...caller() }, toUsd(event.nanos));
        break;
      case "model.failed":
        failures.inc({ ...caller(), kind: event.failure.kind });
        if (event.retryAt) retries.inc(caller());
        break;
      case "agent.released":
        if (event.why === "lost") takeovers.inc({ role: callLabels(agent).role, pool: agent.pool ?? "" });
        break;
      case "delegation.refused":
        refusals.inc({ task: taskOf(run), kind: "delegation" });
        break;
      case "candidate.judged":
        if (event.mode === "submit" && event.verdict.kind === "failed")
          refusals.inc({ task: taskOf(run), kind: "submit" });
        break;
    }
  }

  return (run, { events }) => {
    for (const event of events) {
      if ("agent" in event) countAgent(run, agentOf(run, event.agent), event);
      if (event.type === "run.started" || (event.type === "run.resumed" && event.models)) open(run);
      if (event.type !== "run.ended" || event.ending.status === "waiting" || event.forRemoval) continue;
      const labels = { task: taskOf(run), status: event.ending.status };
      runs.inc(labels);
      runSeconds.observe(labels, event.activeMs / 1000);
    }
  };
}

/** Makes gauges that are filled afresh at each scrape. */
const gauges =
  (registry: Registry) =>
  (name: string, help: string, labelNames: string[], fill: (gauge: Gauge) => void): Gauge =>
    new Gauge({
      name,
      help,
      labelNames,
      registers: [registry],
      collect() {
        this.reset();
        fill(this);
      },
    });

function agentCost(registry: Registry): (run: Run, agent: Agent) => void {
  const shown = new LRUCache<string, { labels: Record<string, string>; usd: number }>({ max: AGENTS_SHOWN_MAX });
  const help = `USD of each of the last ${AGENTS_SHOWN_MAX} agents to spend`;
  gauges(registry)("errand_agent_cost_usd", help, ["run", "agent", "role", "model"], (cost) => {
    for (const { labels, usd } of shown.values()) cost.set(labels, usd);
  });
  return (run, agent) => {
    const { role, model } = callLabels(agent);
    const labels = { run: run.id, agent: agent.id, role, model: run.plan.replay ? `${model} (replayed)` : model };
    shown.set(`${run.id} ${agent.id}`, { labels, usd: toUsd(agent.own.spent) });
  };
}

/** Gauges of this guard's running runs. Each run has one guard, so they too can be summed. */
export function stateMetrics(registry: Registry, actors: RunActors, configuredPools: string[]): void {
  const gauge = gauges(registry);
  // A pool that falls quiet shows 0, and does not vanish.
  for (const pool of configuredPools) actors.pools.add(pool);
  gauge("errand_queue_depth", "Workers that wait for a slot", ["pool"], (depth) => {
    for (const pool of actors.pools.values().take(POOLS_SHOWN_MAX)) depth.set({ pool }, 0);
    for (const run of actors.running()) {
      for (const { pool, phase } of run.agents.values()) if (pool && phase === "queued") depth.inc({ pool });
    }
  });
  gauge("errand_runs_running", "Runs that are running", [], (running) => running.set([...actors.running()].length));
  gauge("errand_unstaffed", "1 while work waits for a service that no process runs", ["service", "pool"], (missing) => {
    for (const run of actors.running())
      for (const { service, pool = "" } of run.missingServices) missing.set({ service, pool }, 1);
  });
}
