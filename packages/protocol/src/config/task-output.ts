import { z } from "zod";
import { JsonSchema } from "../stored/output.ts";
import { Duration } from "./duration.ts";

const COMMAND_MS_MAX = 10 * 60_000;

const text = z.string().regex(/\S/, "it may not be blank");
const Fields = z.union([text, z.array(text).min(1)]).transform((fields) => [fields].flat());

const Count = z.strictObject({ min: z.int().nonnegative(), max: z.int().nonnegative(), selector: text }).partial();

const Cited = z.strictObject({ min: z.int().nonnegative().optional() });

export const Timeout = Duration.refine((ms) => ms <= COMMAND_MS_MAX, "give at most 10m");
const Command = z.union([text, z.strictObject({ run: text, cwd: text.optional(), timeout: Timeout.optional() })]);

const Sourced = z.union([
  Fields,
  z.strictObject({ fields: Fields, selector: text.optional(), complete: z.boolean().optional() }),
]);

const Rubric = z.union([text, z.array(text).min(1), z.strictObject({ criteria: Fields, model: text.optional() })]);

const Audit = z.strictObject({
  fields: Fields.optional(),
  agree: z.number().gt(0).max(1, "give a share, such as 0.9 for 90%"),
  confidence: z.number().min(0.5).lt(1, "give a probability below 1, such as 0.95").optional(),
});

const TaskCheck = z
  .strictObject({
    count: Count,
    unique: Fields,
    grounded: Fields,
    sourced: Sourced,
    cited: Cited,
    equals: text,
    script: text,
    command: Command,
    rubric: Rubric,
    person: text,
    audit: Audit,
  })
  .partial()
  .refine((check) => Object.keys(check).length === 1, {
    error: 'give one check an item, each after its own "- "',
    when: ({ issues }) => issues.length === 0,
  });
export type TaskCheck = z.infer<typeof TaskCheck>;

/** The `output` of a `task.yaml`. */
export const TaskOutput = z.strictObject({
  file: text.optional(),
  changes: Fields.optional(),
  schema: z.union([text, ...JsonSchema.options]).optional(),
  checks: z.array(TaskCheck).optional(),
  store: z.strictObject({ database: text.optional(), table: text, key: Fields }).optional(),
});
export type TaskOutput = z.infer<typeof TaskOutput>;
