import type { ModelCall } from "@errand/app/watch/model-calls";
import type { Span } from "@errand/app/watch/timeline";
import type { Balance, Moment, Trace } from "@errand/app/watch/trace";
import { activeMs, type RunSummary, summarizeAgent, summarizeAgents } from "@errand/protocol";
import { isNotable, type Note, noteOf, toneOf } from "./notes.ts";

const BALANCES_MAX = 200;
const TIMELINES_MAX = 250;
const ROW_TIMELINES_MAX = 20;
const CONTEXTS_MAX = 4;
const NOTES_MAX = 40;
const TEXT_MAX = 600;

export type AgentFigures = RunSummary["agents"][number];

export interface OverviewView {
  /** On the run's clock. */
  ms: number;
  agents: number;
  steps: number;
  /** Only the first agents have a timeline. */
  timelines: (Pick<AgentFigures, "id" | "model" | "status" | "steps" | "usd" | "unconfirmedUsd"> & { spans: Span[] })[];
  /** When the run stood still, and was resumed. */
  pauses: number[];
  balances: Balance[];
  /** Only the first few agents have a context chart. */
  contexts: { agent: string; calls: ModelCall[] }[];
  tokens: { cached: number; fresh: number; output: number };
  notes: Note[];
  notable: number;
}

export function overviewView(trace: Trace): OverviewView {
  const { state: run, moments } = trace;
  const ms = activeMs(run, Date.now());
  const llmCalls = [...run.agents.values()].filter(({ role }) => role === "llm");
  const agents = [...summarizeAgents(run), ...llmCalls.map((call) => summarizeAgent(run, call))];
  const sum = (kind: keyof AgentFigures["tokens"]): number => agents.reduce((all, { tokens }) => all + tokens[kind], 0);
  const notable = moments.filter(({ event }) => isNotable(event));
  return {
    ms,
    agents: agents.length,
    steps: agents.reduce((all, { steps }) => all + steps, 0),
    timelines: agents
      .slice(
        0,
        run.plan.rows
          ? ROW_TIMELINES_MAX
          : Math.min(TIMELINES_MAX, agents.length - llmCalls.length + ROW_TIMELINES_MAX),
      )
      .map(({ id, model, status, steps, usd, unconfirmedUsd }) => {
        return { id, model, status, steps, usd, unconfirmedUsd, spans: trace.track(id).timeline.spans(ms) };
      }),
    pauses: notable.filter(({ event }) => event.type === "run.resumed").map((moment) => moment.ms),
    balances: thinned(trace.balances),
    contexts: agents
      .filter(({ steps }) => steps > 0)
      .slice(0, CONTEXTS_MAX)
      .map(({ id }) => ({ agent: id, calls: trace.track(id).calls.all })),
    tokens: { cached: sum("cacheRead"), fresh: sum("uncachedInput") + sum("cacheWrite"), output: sum("output") },
    notes: weightiest(notable).map((moment) => noteOf(moment, TEXT_MAX)),
    notable: notable.length,
  };
}

/** Keeps the highest of each stretch, since that is what comes up against the limit, and the present one. */
function thinned(balances: Balance[]): Balance[] {
  const stretch = Math.ceil(balances.length / BALANCES_MAX);
  const height = ({ spent, unconfirmed, reserved }: Balance): number => spent + unconfirmed + reserved;
  const stretches = Map.groupBy(balances.slice(0, -1), (_, index) => Math.floor(index / stretch));
  const peaks = stretches
    .values()
    .map((its) => its.reduce((peak, next) => (height(next) > height(peak) ? next : peak)));
  return [...peaks, ...balances.slice(-1)];
}

/** The latest, but what went wrong is not crowded out by what went right. */
function weightiest(moments: Moment[]): Moment[] {
  const bad = moments.filter(({ event }) => toneOf(event) === "bad").slice(-NOTES_MAX / 2);
  const kept = new Set(bad);
  for (const moment of moments.toReversed()) if (kept.size < NOTES_MAX) kept.add(moment);
  return [...kept].sort((a, b) => a.number - b.number);
}
