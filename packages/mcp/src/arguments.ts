import { InlineFile, RunSummary } from "@errand/protocol";
import { z } from "zod";

/** Many clients give up on a call after a minute, and would then never learn the run's id. */
const WAIT_SECONDS = 50;
const WAIT_SECONDS_MAX = 24 * 3600;

const LISTED = 10;
const LISTED_MAX = 100;

const text = z.string().regex(/\S/, "it may not be blank");
const run = text.describe("The run's id.");
const waitSeconds = z
  .number()
  .nonnegative()
  .max(WAIT_SECONDS_MAX)
  .default(WAIT_SECONDS)
  .describe(
    'How long to wait for its end. Then the status is "running", and get_run fetches it later. 0 does not wait.',
  );

/** Nothing here reaches a limit, a model, a tool or a check: those are the task's and the config's alone. */
export const StartArguments = z.strictObject({
  details: z.string().optional().describe("What is particular to this run. It is added to the task's goal."),
  inputs: z
    .record(z.string(), z.union([text, ...InlineFile.options]))
    .optional()
    .describe(
      "Inputs to add or replace, by name: a file or folder inside the server's folder, a URL on a host that the task lists, { content } or { base64 }.",
    ),
  labels: z.record(z.string(), z.string()).default({}).describe("Labels for the run."),
  id: text.optional().describe("A key of your choosing. The same key gives the same run, so a retry costs nothing."),
  waitSeconds,
});

export const ContinueArguments = z.strictObject({
  id: run,
  text: text
    .optional()
    .describe("What is to be done next. The task's output and checks apply again. A fork may leave this out."),
  step: z.int().nonnegative().optional().describe("Makes a fork, which keeps only so many of the run's first steps."),
  inputs: StartArguments.shape.inputs,
  labels: z.record(z.string(), z.string()).optional().describe("Labels to add to the earlier run's."),
  newId: StartArguments.shape.id,
  waitSeconds,
});

export const GetArguments = z.strictObject({
  id: run,
  waitSeconds,
  view: z
    .enum(["output", "sources", "diff", "partial", "disagreements"])
    .default("output")
    .describe(
      "What `value` holds: the output; where each of its values stands in the inputs; its difference from the output of the run that this one goes on from; a table's rows that have an answer so far; or the rows on which an audit disagreed.",
    ),
  offset: z.int().nonnegative().default(0).describe("Where to go on in a long output: the last `part.nextOffset`."),
});

export const CancelArguments = z.strictObject({ id: run });

export const MessageArguments = z.strictObject({ id: run, text });

export const ListArguments = z.strictObject({
  status: z.union([RunSummary.shape.status, z.array(RunSummary.shape.status)]).optional(),
  task: text.optional().describe("The `task` of a run."),
  labels: z.record(z.string(), z.string()).optional().describe("A run must have all of these."),
  limit: z.int().min(1).max(LISTED_MAX).default(LISTED),
});
