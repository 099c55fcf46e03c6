import { toNanos } from "./money.ts";
import type { Job, Limits } from "./plan.ts";
import type { Agent } from "./state.ts";
import type { Task } from "./task.ts";

/** Stands for the call that would have delegated to the forerunner. */
export const CASCADE_KEY = "cascade";

/** The cheap model that tries first in a cascade. It is a worker that ends as a parent does, and so cannot report. */
export const isForerunner = ({ parent, tools }: Pick<Agent, "parent" | "tools">): boolean =>
  parent !== undefined && !tools.includes("report");

/** The forerunner's limits. It leaves half of the money, time and repairs, unless the task says otherwise. */
export function shareOf({ limits, cascade = {} }: Pick<Job, "limits" | "cascade">): Limits {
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

export const cascadeOf = ({ cascade }: Task): Job["cascade"] =>
  cascade && {
    nanos: cascade.usd && toNanos(cascade.usd),
    steps: cascade.steps,
    repairs: cascade.repairs,
    timeMs: cascade.time,
  };
