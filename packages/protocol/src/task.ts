import parseDuration from "parse-duration";
import { z } from "zod";
import { JsonSchema } from "./output.ts";

const YEAR_MS = 365 * 24 * 3600_000;
const DURATION_FIX = "give a number with its unit, such as 90s, 30m or 2h";

/** Gives milliseconds. */
export const Duration = z
  .string({ error: DURATION_FIX })
  .regex(/^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) ?)+$/i, DURATION_FIX)
  .transform((text) => Math.round(parseDuration(text) ?? 0))
  .refine((ms) => ms > 0 && ms <= YEAR_MS, "give a time above zero, and of at most 365d");

const text = z.string().regex(/\S/, "it may not be blank");
const Prose = z.union([z.string(), z.strictObject({ file: text })]);
const Fields = z.union([text, z.array(text).min(1)]).transform((fields) => [fields].flat());

const InputPath = z.union([text, z.strictObject({ path: text, encoding: text.optional() })]);
const Input = z.union([...InputPath.options, z.strictObject({ content: z.string() })]);

const Count = z.strictObject({ min: z.int().nonnegative(), max: z.int().nonnegative(), selector: text }).partial();

const TaskCheck = z
  .strictObject({ count: Count, unique: Fields, grounded: Fields, equals: text, script: text })
  .partial()
  .refine((check) => Object.keys(check).length === 1, {
    error: 'give one check an item, each after its own "- "',
    when: ({ issues }) => issues.length === 0,
  });
export type TaskCheck = z.infer<typeof TaskCheck>;

export const TaskLimits = z
  .strictObject({
    usd: z.number().nonnegative().max(1e6),
    steps: z.int().positive(),
    repairs: z.int().nonnegative(),
    time: Duration,
    agents: z.int().positive(),
    depth: z.int().nonnegative(),
  })
  .partial();
export type TaskLimits = z.infer<typeof TaskLimits>;

export const Strategy = z.enum(["delegate", "solo"]);

/** A user's `task.yaml`. */
export const Task = z.strictObject({
  name: text.max(100).optional(),
  goal: text,
  instructions: Prose.optional(),
  rules: Prose.optional(),
  inputs: z.union([z.array(InputPath), z.record(z.string(), Input)]).optional(),
  output: z
    .strictObject({
      file: text,
      schema: z.union([text, ...JsonSchema.options]).optional(),
      checks: z.array(TaskCheck).optional(),
      store: z.strictObject({ database: text.optional(), table: text, key: Fields }).optional(),
    })
    .optional(),
  limits: TaskLimits.optional(),
  strategy: Strategy.optional(),
  context: z.strictObject({ policy: z.enum(["full"]).optional() }).optional(),
});
export type Task = z.infer<typeof Task>;
