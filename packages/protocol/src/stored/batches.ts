import { z } from "zod";
import { Labels } from "./labels.ts";
import { ModelChoice } from "./model-assignments.ts";
import { Nanos } from "./money.ts";

export const BATCH_PREFIX = "batch-";

/** The most that a batch may be given to spend. */
export const BUDGET_USD_MAX = 1e6;

/** The most runs that a batch may have going at once. */
export const CONCURRENCY_MAX = 1000;

export const BatchId = z.string().regex(/^batch-[0-9a-z]{1,32}$/);

/** What every run of a batch is made from: the flags that it was started with. Its paths are absolute. */
export const GroupSettings = z.object({
  task: z.string(),
  /** A task that a program gave as an object. `task` is then the folder where the object's paths start. */
  definition: z.record(z.string(), z.unknown()).optional(),
  /** Inputs that a program gave, and the folder where their paths start. */
  given: z
    .object({
      inputs: z.record(
        z.string(),
        z.union([
          z.string(),
          z.object({ content: z.string(), executable: z.boolean().optional() }),
          z.object({ base64: z.string(), executable: z.boolean().optional() }),
        ]),
      ),
      folder: z.string(),
    })
    .optional(),
  set: z.array(z.string()),
  input: z.array(z.string()),
  labels: Labels,
  choice: ModelChoice,
  config: z.string().optional(),
  replay: z.string().optional(),
});
export type GroupSettings = z.infer<typeof GroupSettings>;

/** A batch with a run for each file. An item is a path from `folder`, and every item lies under `base`. */
export const Each = z.object({
  kind: z.literal("each"),
  input: z.string(),
  glob: z.string(),
  folder: z.string(),
  base: z.string(),
  /** The file that gets the records of all accepted items. */
  merge: z.string().optional(),
});
export type Each = z.infer<typeof Each>;

/** One value for each key that is varied. */
export const Variant = z.array(z.tuple([z.string(), z.string()]));
export type Variant = z.infer<typeof Variant>;

/** A run for each variant, round after round. */
export const Comparison = z.object({
  kind: z.literal("compare"),
  variants: z.array(Variant),
  repeat: z.int(),
  record: z.string().optional(),
  /** Each attempt is a fork of this run, in place of a run of the task. */
  from: z.object({ run: z.string(), step: z.int() }).optional(),
  /** In a replay, how many recordings each variant has, and the recordings' notes. */
  recordings: z.object({ counts: z.array(z.int()), notes: z.array(z.string()) }).optional(),
});
export type Comparison = z.infer<typeof Comparison>;

/** A pipeline: a run for each stage. `needs` gives, for each stage, the indices of the earlier stages that it reads. */
export const Stages = z.object({
  kind: z.literal("pipeline"),
  needs: z.array(z.array(z.int())),
  record: z.string().optional(),
});
export type Stages = z.infer<typeof Stages>;

/** Why no more items are started. A resume lifts every reason but "cancelled". */
export const Halt = z.object({
  reason: z.enum(["budget", "provider", "validator", "interrupted", "cancelled"]),
  detail: z.string(),
});
export type Halt = z.infer<typeof Halt>;

/** A batch's record. What became of each item is not here, but in the journal of its run. */
export const Batch = z.object({
  version: z.literal(1),
  id: BatchId,
  task: z.string(),
  startedAt: z.number(),
  recipe: GroupSettings,
  work: z.discriminatedUnion("kind", [Each, Comparison, Stages]),
  /** The hashes of the pages that list its items. */
  pages: z.array(z.string()),
  /** A hash of the task as it was first read, by which a later edit is noticed. */
  gist: z.string(),
  concurrency: z.int(),
  nanos: Nanos.optional(),
  out: z.string().optional(),
  /** The `--set` flags of all resumes. They apply to every item that is not finished. */
  limits: z.array(z.string()),
  /** The models that resumes have named. They too apply to every item that is not finished. */
  models: ModelChoice.optional(),
  halt: Halt.optional(),
});
export type Batch = z.infer<typeof Batch>;
