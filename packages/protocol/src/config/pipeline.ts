import { z } from "zod";
import { TaskLimits } from "./task.ts";

const text = z.string().regex(/\S/, "it may not be blank");

/** A stage's name becomes the name of a folder and of a recording. */
const StageName = z.string().regex(/^[\p{L}\d][\p{L}\d _-]{0,63}$/u, "name a stage with letters, digits, - and _");

const StageInput = z.union([text, z.strictObject({ stage: text }), z.strictObject({ content: z.string() })]);

const Stage = z.strictObject({ task: text, inputs: z.record(z.string(), StageInput).optional() });

/** A user's `task.yaml` that has `stages`. */
export const Pipeline = z.strictObject({
  name: text.max(100).optional(),
  limits: TaskLimits.optional(),
  stages: z.record(StageName, Stage).refine((stages) => Object.keys(stages).length > 0, "give at least one stage"),
});
export type Pipeline = z.infer<typeof Pipeline>;
