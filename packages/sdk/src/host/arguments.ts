// A program in plain JavaScript may pass anything, so each call parses its arguments.
import {
  BUDGET_USD_MAX,
  CONCURRENCY_MAX,
  InlineFile,
  Labels,
  ResultFormat,
  RunSummary,
  TaskLimits,
} from "@errand/protocol";
import { z } from "zod";

export const Text = z.string().regex(/\S/, "it may not be blank");

export const Start = z.object({
  task: z.union([Text, z.record(z.string(), z.unknown())]),
  cwd: z.string(),
  id: Text.optional(),
  labels: Labels.default({}),
  inputs: z.record(z.string(), z.union([Text, ...InlineFile.options])).optional(),
  set: z.record(z.string(), z.unknown()).default({}),
  parentModel: Text.optional(),
  workerModel: Text.optional(),
  replay: Text.optional(),
});

export const Check = Start.pick({ task: true, cwd: true, inputs: true, set: true }).extend({ output: Text.optional() });

export const Remove = z
  .object({ runs: z.array(Text).optional(), labels: Labels.optional() })
  .refine(
    ({ runs, labels = {} }) => runs ?? Object.keys(labels).length > 0,
    "name the runs, or give at least one label",
  );

export const Continue = Start.omit({ task: true }).extend({ text: Text });

export const Fork = Continue.extend({ text: Text.optional(), step: z.int().nonnegative() });

export const OutputOptions = z.object({ format: ResultFormat.optional() });

export const Resume = z.object({
  limits: TaskLimits.nullish(),
  parentModel: Text.optional(),
  workerModel: Text.optional(),
});

export const Respond = z.object({ item: Text, text: z.string().optional(), by: Text.optional() });

export const List = z.object({
  status: z.array(RunSummary.shape.status).optional(),
  task: Text.optional(),
  labels: Labels.optional(),
  batch: Text.optional(),
  limit: z.int().positive().optional(),
});

const pace = {
  budget: z.number().min(0).max(BUDGET_USD_MAX).optional(),
  concurrency: z.int().positive().max(CONCURRENCY_MAX).optional(),
};

const ONE_INPUT = 'name one input and its files, as in { "page.html": "pages/*.html" }';

export const StartBatch = Start.extend({
  each: z
    .record(Text, z.union([Text, z.array(Text).min(1)]))
    .refine((each) => Object.keys(each).length === 1, ONE_INPUT),
  out: Text.optional(),
  merge: Text.optional(),
  ...pace,
});

export const StartPipeline = Start.extend({
  task: Text,
  inputs: z.record(z.string(), Text).optional(),
  out: Text.optional(),
  ...pace,
});

export const ResumeBatch = Resume.extend(pace);

/** Writes `{ "limits.usd": 2 }` as `app` takes it: `limits.usd=2`. */
export const settingsOf = (values: object, prefix = ""): string[] =>
  Object.entries(values).map(([key, value]) => `${prefix}${key}=${JSON.stringify(value)}`);
