import { z } from "zod";
import { toNanos } from "../stored/money.ts";
import { type Limits, type ResolvedTask, Strategy } from "../stored/plan.ts";
import { HostPattern } from "../web.ts";
import { Duration } from "./duration.ts";
import { TaskContext } from "./task-context.ts";
import { TaskOutput, Timeout } from "./task-output.ts";

const CHUNK_MAX = 1000;

const text = z.string().regex(/\S/, "it may not be blank");
const Prose = z.union([z.string(), z.strictObject({ file: text })]);

const InputPath = z.union([
  text,
  z.strictObject({ path: text, encoding: text.optional(), mount: z.union([text, z.array(text)]).optional() }),
]);
/** A file that is given in place of its path. */
export const InlineFile = z.union([
  z.strictObject({ content: z.string(), executable: z.boolean().optional() }),
  z.strictObject({ base64: z.base64(), executable: z.boolean().optional() }),
]);
export type InlineFile = z.infer<typeof InlineFile>;
const Input = z.union([...InputPath.options, ...InlineFile.options]);

const TaskRows = z.strictObject({
  from: text,
  sheet: text.optional(),
  columns: z.union([text, z.array(text).min(1)]).optional(),
  chunk: z.int().min(1).max(CHUNK_MAX).optional(),
});

export const TaskLimits = z
  .strictObject({
    usd: z.number().nonnegative(),
    steps: z.int().positive(),
    repairs: z.int().nonnegative(),
    time: Duration,
    agents: z.int().positive(),
    depth: z.int().nonnegative(),
  })
  .partial();
export type TaskLimits = z.infer<typeof TaskLimits>;

/** A user's `task.yaml`. */
export const Task = z.strictObject({
  name: text.max(100).optional(),
  goal: text,
  instructions: Prose.optional(),
  rules: Prose.optional(),
  inputs: z.union([z.array(InputPath), z.record(z.string(), Input)]).optional(),
  rows: TaskRows.optional(),
  output: TaskOutput.optional(),
  limits: TaskLimits.optional(),
  sandbox: z.strictObject({ timeout: Timeout.optional() }).optional(),
  strategy: Strategy.optional(),
  cascade: TaskLimits.pick({ usd: true, steps: true, repairs: true, time: true }).optional(),
  context: TaskContext.optional(),
  skills: z.union([text, z.array(text)]).optional(),
  tools: z.union([text, z.array(text)]).optional(),
  web: z.union([HostPattern, z.array(HostPattern)]).optional(),
  memory: text.optional(),
  reuse: text.optional(),
});
export type Task = z.infer<typeof Task>;

export const DEFAULT_LIMITS: Limits = { nanos: 1e9, steps: 25, repairs: 3, timeMs: 30 * 60_000, agents: 32, depth: 1 };

export function withLimits(limits: Limits, { usd, time, ...counts }: TaskLimits = {}): Limits {
  return {
    ...limits,
    ...counts,
    nanos: usd === undefined ? limits.nanos : toNanos(usd),
    timeMs: time ?? limits.timeMs,
  };
}

export const cascadeOf = ({ cascade }: Task): ResolvedTask["cascade"] =>
  cascade && {
    nanos: cascade.usd && toNanos(cascade.usd),
    steps: cascade.steps,
    repairs: cascade.repairs,
    timeMs: cascade.time,
  };
