import { InlineFile } from "@errand/protocol";
import { z } from "zod";

/** Many clients give up on a call after a minute, and would then never learn the run's id. */
const WAIT_SECONDS = 50;
const WAIT_SECONDS_MAX = 24 * 3600;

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
  text: text.describe("What is to be done next. The task's output and checks apply again."),
  inputs: StartArguments.shape.inputs,
  newId: StartArguments.shape.id,
  waitSeconds,
});

export const GetArguments = z.strictObject({
  id: run,
  waitSeconds,
  offset: z.int().nonnegative().default(0).describe("Where to go on in a long output: the last `part.nextOffset`."),
});

export const CancelArguments = z.strictObject({ id: run });
