import { z } from "zod";
import { Budgets, Membership } from "./budgets.ts";
import { ContextSettings } from "./context.ts";
import { FileList, FileRef } from "./files.ts";
import { Labels } from "./labels.ts";
import { Lineup } from "./lineup.ts";
import { Nanos, toNanos } from "./money.ts";
import { Output } from "./output.ts";
import { Strategy, type TaskLimits } from "./task.ts";
import { UserTool } from "./user-tools.ts";

export const RunId = z.string().regex(/^[0-9a-z]{1,32}$/);

export const Limits = z.object({
  nanos: Nanos,
  steps: z.int(),
  repairs: z.int(),
  timeMs: z.int(),
  /** The parent counts as one. */
  agents: z.int(),
  depth: z.int(),
});
export type Limits = z.infer<typeof Limits>;

export const DEFAULT_LIMITS: Limits = { nanos: 1e9, steps: 25, repairs: 3, timeMs: 30 * 60_000, agents: 32, depth: 1 };

export function withLimits(limits: Limits, { usd, time, ...counts }: TaskLimits = {}): Limits {
  return {
    ...limits,
    ...counts,
    nanos: usd === undefined ? limits.nanos : toNanos(usd),
    timeMs: time ?? limits.timeMs,
  };
}

/** Of a SKILL.md. */
export const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)??---[ \t]*(\n|$)/s;

export const Skill = z.object({ name: z.string(), description: z.string(), files: FileList });
export type Skill = z.infer<typeof Skill>;

/** A task with its files read and its defaults filled in. */
export const Job = z.object({
  name: z.string(),
  goal: z.string(),
  instructions: z.string().optional(),
  rules: z.string().optional(),
  /** Where `reanchor` reads them again, and the folder that they may not leave. */
  rulesFile: z.object({ path: z.string(), folder: z.string().optional() }).optional(),
  inputs: FileList,
  output: Output.optional(),
  limits: Limits,
  strategy: Strategy,
  /** What the task gives the cheap model of a cascade. */
  cascade: Limits.pick({ nanos: true, steps: true, repairs: true, timeMs: true }).partial().optional(),
  context: ContextSettings.optional(),
  skills: z.array(Skill).optional(),
  /** As the task writes it. In a plan, its labels are filled in. */
  memory: z.string().optional(),
  /** Likewise, the name under which its scripts are kept. */
  reuse: z.string().optional(),
  /** Names under `tools` in the config. */
  sources: z.array(z.string()).optional(),
});
export type Job = z.infer<typeof Job>;

export const mayDelegate = ({ strategy }: Job): boolean => strategy !== "solo";

/** A recording that stands in for the models. */
export const Replay = z.object({ file: FileRef, note: z.string().optional() });

/** All that a run pins when it starts. */
export const Plan = Job.extend({
  labels: Labels,
  lineup: Lineup,
  replay: Replay.optional(),
  /** The config that names its host code, on the embedded stack. */
  configFile: z.string().optional(),
  /** Its memory, as it was at the start. */
  memories: FileList.optional(),
  tools: z.array(UserTool).optional(),
  /** The names of those in the environment that its tools' modules were seen to read. */
  variables: z.array(z.string()).optional(),
  warnings: z.array(z.string()).optional(),
  batch: Membership.optional(),
  budgets: Budgets.optional(),
  /** A person is asked before each call. */
  stepwise: z.boolean().optional(),
});
export type Plan = z.infer<typeof Plan>;
