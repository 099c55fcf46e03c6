import { z } from "zod";
import { Budgets, Membership } from "./budgets.ts";
import { Caller } from "./caller.ts";
import { ContextSettings } from "./context.ts";
import { FileList, FileRef } from "./files.ts";
import { Labels } from "./labels.ts";
import { ModelAssignments } from "./model-assignments.ts";
import { Nanos } from "./money.ts";
import { Mount } from "./mounts.ts";
import { Origin } from "./origin.ts";
import { Output } from "./output.ts";
import { Rows } from "./rows.ts";
import { UserTool } from "./tools.ts";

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

/** The front matter of a SKILL.md. */
export const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)??---[ \t]*(\n|$)/s;

export const Skill = z.object({ name: z.string(), description: z.string(), files: FileList });
export type Skill = z.infer<typeof Skill>;

export const Strategy = z.enum(["delegate", "solo", "cascade", "recursive"]);

/** A task with its files read and its defaults filled in. */
export const ResolvedTask = z.object({
  name: z.string(),
  goal: z.string(),
  instructions: z.string().optional(),
  rules: z.string().optional(),
  /** The file from which `reanchor` reads the rules again, and the folder that the file must stay in. */
  rulesFile: z.object({ path: z.string(), folder: z.string().optional() }).optional(),
  inputs: FileList,
  mounts: z.array(Mount).optional(),
  /** How long one execution of code may take, if the task says. */
  sandboxMs: z.int().optional(),
  output: Output.optional(),
  rows: Rows.optional(),
  limits: Limits,
  strategy: Strategy,
  /** What the task gives the cheap model of a cascade. */
  cascade: Limits.pick({ nanos: true, steps: true, repairs: true, timeMs: true }).partial().optional(),
  context: ContextSettings.optional(),
  skills: z.array(Skill).optional(),
  /** The memory's name. In a plan, its labels have been filled in. */
  memory: z.string().optional(),
  /** The name under which the task's scripts are kept. In a plan, its labels have been filled in. */
  reuse: z.string().optional(),
  /** Names under `tools` in the config. */
  sources: z.array(z.string()).optional(),
  /** The hosts that `fetch` may reach. */
  web: z.array(z.string()).optional(),
});
export type ResolvedTask = z.infer<typeof ResolvedTask>;

export const mayDelegate = ({ strategy }: ResolvedTask): boolean => strategy !== "solo";

export const isRecursive = ({ strategy, rows }: Pick<ResolvedTask, "strategy" | "rows">): boolean =>
  strategy === "recursive" && !rows;

/** A recording that stands in for the models. */
export const Replay = z.object({ file: FileRef, note: z.string().optional() });

/** All that a run pins when it starts. */
export const Plan = ResolvedTask.extend({
  labels: Labels,
  lineup: ModelAssignments,
  replay: Replay.optional(),
  /** On the embedded stack, the config that names the run's tools and policies. */
  configFile: z.string().optional(),
  /** The files of the run's memory, as they were at the start. */
  memories: FileList.optional(),
  tools: z.array(UserTool).optional(),
  /** The names of the environment variables that the tools' modules were seen to read. */
  variables: z.array(z.string()).optional(),
  warnings: z.array(z.string()).optional(),
  batch: Membership.optional(),
  caller: Caller.optional(),
  budgets: Budgets.optional(),
  /** A person is asked before each call. */
  stepwise: z.boolean().optional(),
  from: Origin.optional(),
});
export type Plan = z.infer<typeof Plan>;
