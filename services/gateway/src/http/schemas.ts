// What the API takes and gives. Requests are parsed by these schemas, and the OpenAPI document is made from them.
import { Disagreement, InboxItem, ResultFormat, RunEvent, RunSummary, TaskLimits, ValueSource } from "@errand/protocol";
import { z } from "zod";

const INPUTS_MAX = 1000;
const LABELS_MAX = 32;
const LABEL_LENGTH_MAX = 256;
const TEXT_LENGTH_MAX = 100_000;
const KEY_LENGTH_MAX = 256;
const PAGE_DEFAULT = 50;
const PAGE_MAX = 200;

const atMost = <T extends z.ZodRecord>(record: T, most: number): T =>
  record.refine((value) => Object.keys(value).length <= most, `give at most ${most}`).meta({ maxProperties: most });

const InputFile = z
  .strictObject(
    { content: z.string().optional(), base64: z.base64("it is not base64, or has line breaks").optional() },
    {
      error: ({ code }) =>
        code === "invalid_type"
          ? "give the file itself, as { content } or { base64 }, and not a path or a URL"
          : undefined,
    },
  )
  .refine(({ content, base64 }) => (content === undefined) !== (base64 === undefined), "give either content or base64")
  .describe("A file, as either its text or its bytes in base64.")
  .transform(({ content = "", base64 }) => (base64 === undefined ? { content } : { base64 }));

const label = z.string().max(LABEL_LENGTH_MAX);
const text = z.string().max(TEXT_LENGTH_MAX);

const choices = {
  inputs: atMost(z.record(z.string(), InputFile), INPUTS_MAX)
    .optional()
    .describe("Files to add to the task's inputs or to put in their place, by name."),
  labels: atMost(z.record(label, label), LABELS_MAX).optional(),
  limits: TaskLimits.optional().describe("None may be higher than the task's own."),
};

export const StartRequest = z.strictObject({ task: label.describe("A name under `tasks` in the config."), ...choices });
export const ContinueRequest = z.strictObject({ text: text.describe("What is to be done next."), ...choices });
export const ForkRequest = z.strictObject({
  step: z.int().nonnegative().describe("How many of the parent's steps to keep."),
  text: text.optional().describe("What the parent is told before its next step."),
  ...choices,
});
export const MessageRequest = z.strictObject({ text: text.regex(/\S/, "it may not be blank") });
export const ResumeRequest = z.strictObject({ limits: choices.limits });
export const AnswerRequest = z.strictObject({ text });
export const DecisionRequest = z.strictObject({ text: text.optional().describe("The reason.") });

export const StartHeaders = z.object({
  "Idempotency-Key": z
    .string()
    .min(1)
    .max(KEY_LENGTH_MAX)
    .optional()
    .describe("The same key and body give the same run, so a request is safe to repeat."),
  traceparent: z.string().optional().describe("The W3C trace context that the run's trace joins."),
});

export const MessageHeaders = z.object({
  "Idempotency-Key": StartHeaders.shape["Idempotency-Key"].describe("A run takes only one message with each key."),
});

export const EventHeaders = z.object({
  "Last-Event-ID": z
    .string()
    .regex(/^(\d{1,16}-\d{1,9})?$/, "give the id of an event of this run")
    .optional()
    .describe("Only the events after this one are sent."),
});

export const ListQuery = z.strictObject({
  status: z.array(RunSummary.shape.status).optional().describe("A run must have one of these."),
  task: z.string().optional().describe("The `task` of a run's JSON."),
  label: z
    .array(z.string().regex(/^[^=]+=/, "write it as KEY=VALUE"))
    .optional()
    .describe("KEY=VALUE. A run must have every label that is given."),
  limit: z.coerce.number().int().min(1).max(PAGE_MAX).default(PAGE_DEFAULT),
  next: z
    .string()
    .regex(/^\d{1,15}$/, "give the `next` of the previous page")
    .optional()
    .describe("The `next` of the previous page."),
});

export const OutputQuery = z.strictObject({
  format: ResultFormat.optional().describe("Converts the output's records."),
});

export const RunPage = z.object({
  runs: z.array(RunSummary),
  next: z.string().nullable().describe("Null on the last page."),
});
export const Sources = z.array(ValueSource);
export const Diff = z.string().describe("A unified diff.");
export const PartialRows = z.array(z.record(z.string(), z.unknown()));
export const Disagreements = z.array(Disagreement);
export const Inbox = z.array(InboxItem);
export const Problem = z.object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() });
export const WebhookBody = z.object({
  type: z.enum(["run.ended", "run.asked"]),
  timestamp: z.string(),
  data: RunSummary,
});

/** The schemas that have a name in the OpenAPI document. */
export const COMPONENTS = {
  requests: {
    StartRequest,
    ContinueRequest,
    ForkRequest,
    MessageRequest,
    ResumeRequest,
    AnswerRequest,
    DecisionRequest,
    InputFile,
    Limits: TaskLimits,
  },
  responses: {
    Run: RunSummary,
    RunPage,
    RunEvent,
    Sources,
    Diff,
    PartialRows,
    Disagreements,
    Inbox,
    InboxItem,
    Problem,
    WebhookBody,
  },
};
