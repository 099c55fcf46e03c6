import type { Limits, ResolvedTask } from "../stored/plan.ts";
import type { Agent, Run } from "./state.ts";

/** The key of the first tier's work among the parent's delegations. No real call has this key. */
export const CASCADE_KEY = "cascade";

/** The first tier's limits. By default it gets half of the run's money, time and repairs. */
export function shareOf({ limits, cascade = {} }: Pick<ResolvedTask, "limits" | "cascade">): Limits {
  const part = (key: keyof typeof cascade, parts: number): number =>
    Math.min(limits[key], cascade[key] ?? Math.floor(limits[key] / parts));
  return {
    ...limits,
    nanos: part("nanos", 2),
    timeMs: part("timeMs", 2),
    repairs: part("repairs", 2),
    steps: part("steps", 1),
  };
}

export const limitsOf = (run: Run, agent: Agent): Limits =>
  agent.role === "first-tier" ? shareOf(run.plan) : run.limits;
