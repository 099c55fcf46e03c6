import {
  activeMs,
  agentOf,
  committed,
  count,
  type Limits,
  ROOT_AGENT,
  type Run,
  type Stop,
  toNanos,
  toUsd,
  usd,
} from "@errand/protocol";

const MINUTE_MS = 60_000;
/** A request states the money that is left, so a new limit changes the request's size a little. */
const NEXT_CALL_MARGIN = 1.01;

/** The limit that a run has met. Money is in USD, and time in minutes. */
export interface Raise {
  limit: "usd" | "steps" | "time" | "repairs";
  /** Whether the run gets any further under these limits. */
  isMetBy(limits: Limits): boolean;
  /** The lowest round value that gets the run further. */
  least: number;
  /** `budget.run`, when the run last started or was resumed. */
  most?: number;
  suggested: number;
}

export function raiseFor(run: Run): Raise | undefined {
  const { limits, failedSubmits, budgets } = run;
  const ending = run.ended?.ending;
  const root = agentOf(run, ROOT_AGENT);
  if (ending?.status === "rejected" && !run.plan.rows) {
    const isMetBy = ({ repairs }: Limits): boolean => repairs >= failedSubmits;
    return { limit: "repairs", isMetBy, least: failedSubmits, suggested: failedSubmits + 2 };
  }
  if (ending?.status !== "stopped") return undefined;
  switch (ending.reason) {
    case "usd": {
      const used = committed(root.family);
      const next = nextCallOf(ending);
      const least = roundUp(toUsd(used + next * NEXT_CALL_MARGIN), 4);
      const most = budgets.runNanos && toUsd(budgets.runNanos);
      const ample = Math.max(2 * toUsd(limits.nanos), Math.ceil(least + 0.5));
      const suggested = Math.max(least, Math.min(ample, most ?? Infinity));
      return { limit: "usd", isMetBy: ({ nanos }) => nanos >= used + next, least, most, suggested };
    }
    case "steps": {
      const agent = root.children.find(({ role, phase }) => role === "judge" && phase !== "finished") ?? root;
      const used = agent.steps - agent.keptSteps;
      return {
        limit: "steps",
        isMetBy: ({ steps }) => steps > used,
        least: used + 1,
        suggested: Math.max(2 * used, 25),
      };
    }
    case "time": {
      const used = activeMs(run, 0);
      const suggested = Math.max(Math.ceil((limits.timeMs + used) / MINUTE_MS), 5);
      const least = roundUp((used + 1000) / MINUTE_MS, 1);
      return { limit: "time", isMetBy: ({ timeMs }) => timeMs > used, least, suggested };
    }
    default:
      return undefined;
  }
}

/**
 * A stop for a shared budget, and any stop of version 0.1.0, has the next call's cost only in its sentence. A stop for an
 * overrun names no such cost.
 */
export const nextCallOf = ({ nextCallNanos, detail }: Pick<Stop, "nextCallNanos" | "detail">): number =>
  nextCallNanos ?? toNanos(Number(detail.match(/next call could cost \$([\d.]*\d)/)?.[1] ?? 0));

const roundUp = (value: number, decimals: number): number => Math.ceil(value * 10 ** decimals) / 10 ** decimals;

/** Writes a raised limit as `--set` takes it. */
export const settingOf = ({ limit }: Raise, value: number): string =>
  `limits.${limit}=${value}${limit === "time" ? "m" : ""}`;

export function describeLimits({ nanos, steps, repairs, timeMs }: Limits): string {
  const time = timeMs % MINUTE_MS === 0 ? `${timeMs / MINUTE_MS}m` : `${timeMs / 1000}s`;
  return `${usd(nanos)}, ${count(steps, "step")}, ${count(repairs, "repair")} and ${time}`;
}
