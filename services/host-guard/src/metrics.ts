import {
  type Agent,
  agentOf,
  type Batch,
  type Event,
  modelName,
  type Run,
  roleOf,
  toUsd,
  type Usage,
} from "@errand/protocol";
import { LRUCache } from "lru-cache";
import { Counter, Gauge, Histogram, type Registry } from "prom-client";

const AGENTS_SHOWN_MAX = 1000;
const TASK_NAMES_MAX = 100;

const BILL_LABELS = ["task", "role", "pool", "model"] as const;
const TOKEN_KINDS = {
  uncached_input: "uncachedInput",
  cache_read: "cacheRead",
  cache_write: "cacheWrite",
  output: "output",
} satisfies Record<string, keyof Usage>;

/** Counts each batch that this guard appends, so that summed over guards each call counts once. */
export function billMetrics(registry: Registry): (run: Run, batch: Batch) => void {
  const registers = [registry];
  const counter = (name: string, help: string, labelNames: readonly string[]): Counter =>
    new Counter({ name, help, labelNames, registers });
  const cost = counter("errand_cost_usd_total", "USD at the providers' own usage figures", BILL_LABELS);
  const unconfirmed = counter("errand_unconfirmed_usd_total", "USD reserved for calls of unknown outcome", BILL_LABELS);
  const tokens = counter("errand_tokens_total", "Tokens, by kind", [...BILL_LABELS, "kind"]);
  const runs = counter("errand_runs_total", "Runs that ended or stopped", ["task", "status"]);
  const duration = new Histogram({
    name: "errand_run_duration_seconds",
    help: "Time that a run was running",
    labelNames: ["task", "status"],
    buckets: [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600],
    registers,
  });
  const agentCost = new Gauge({
    name: "errand_agent_cost_usd",
    help: `USD of each of the last ${AGENTS_SHOWN_MAX} agents to spend`,
    labelNames: ["run", "agent", "role", "model"],
    registers,
  });
  const shown = new LRUCache<string, Record<string, string>>({
    max: AGENTS_SHOWN_MAX,
    noDisposeOnSet: true,
    dispose: (labels) => agentCost.remove(labels),
  });

  const taskNames = new Set<string>();
  function taskOf({ plan: { name, replay } }: Run): string {
    if (taskNames.size < TASK_NAMES_MAX) taskNames.add(name);
    return `${taskNames.has(name) ? name : "other"}${replay ? " (replayed)" : ""}`;
  }

  const labelsOf = (run: Run, agent: Agent): Record<(typeof BILL_LABELS)[number], string> => ({
    task: taskOf(run),
    role: roleOf(agent),
    pool: agent.pool ?? "",
    model: modelName(agent.model),
  });

  function count(run: Run, event: Event): void {
    if (event.type === "run.ended") {
      const labels = { task: taskOf(run), status: event.ending.status };
      runs.inc(labels);
      duration.observe(labels, event.activeMs / 1000);
    } else if (event.type === "attempt.unconfirmed") {
      unconfirmed.inc(labelsOf(run, agentOf(run, event.agent)), toUsd(event.nanos));
    } else if (event.type === "attempt.settled" && event.usage) {
      const agent = agentOf(run, event.agent);
      const labels = labelsOf(run, agent);
      cost.inc(labels, toUsd(event.nanos));
      for (const [kind, field] of Object.entries(TOKEN_KINDS)) tokens.inc({ ...labels, kind }, event.usage[field]);
      const own = { run: run.id, agent: agent.id, role: labels.role, model: labels.model };
      shown.set(`${run.id} ${agent.id}`, own);
      agentCost.set(own, toUsd(agent.own.spent));
    }
  }

  return (run, { events }) => {
    for (const event of events) count(run, event);
  };
}
