import { z } from "zod";
import { FileChanges, FileRef } from "./files.ts";
import { Reply, ToolDefinition, ToolResult } from "./model.ts";

/** The revision of the run's rules that this entry states. Each `reanchor` raises the revision. */
const rules = z.int().optional();

export const Prompted = z.object({
  type: z.literal("agent.prompted"),
  system: z.string(),
  tools: z.array(ToolDefinition),
  rules,
});
/** `briefed` marks the text that delivers a goal or a brief. */
export const Told = z.object({
  type: z.literal("agent.told"),
  text: z.string(),
  briefed: z.boolean().optional(),
  /** How many of the agent's unread messages the text delivers. */
  messages: z.int().optional(),
  rules,
});

/** What it takes to run a cell again: its code with the answers to its calls, and the list of files that it started with. */
export const StoredCell = z.object({ record: FileRef, files: FileRef });
export type StoredCell = z.infer<typeof StoredCell>;

/** What a call did to a code session. After a reset the earlier cells do not count. A cell that was stopped is left out. */
export const SessionChange = z.object({
  language: z.enum(["javascript", "python"]),
  wasReset: z.boolean(),
  cell: StoredCell.optional(),
});
export type SessionChange = z.infer<typeof SessionChange>;

/** Answers the first unanswered call of the last reply. `ms` is how long the agent's process took to run the call. */
export const Answered = z.object({
  type: z.literal("tool.answered"),
  result: ToolResult,
  changes: FileChanges,
  ms: z.int(),
  session: SessionChange.optional(),
});
/** `input` is the provider's count of the request that this answers. */
export const Replied = z.object({ type: z.literal("model.replied"), reply: Reply, input: z.int().optional() });
export type Replied = z.infer<typeof Replied>;
/** The line that ends a request, with what is left of the steps and the money. */
export const Advised = z.object({ type: z.literal("agent.advised"), text: z.string() });

const place = z.int().nonnegative();

/**
 * A stretch of the turns after an edit. It refers to the turns before the edit, so that unchanged turns are not stored
 * again.
 */
export const Piece = z.union([
  /** The old turns from the first index up to the second. */
  z.object({ keep: z.tuple([place, place]) }),
  /** An old reply with new results. Null keeps the old result. */
  z.object({ rewrite: place, results: z.array(ToolResult.nullable()) }),
  /** An old user turn, with `text` in place of all but its first `head` and last `tail` characters. */
  z.object({ splice: place, head: place, tail: place, text: z.string() }),
  z.object({ text: z.string() }),
  z.object({ reply: Reply, results: z.array(ToolResult), step: z.int().optional() }),
]);
export type Piece = z.infer<typeof Piece>;

/** What a context policy made of an agent's turns. If `cut` is false, the policy only added turns. */
export const Edited = z.object({
  type: z.literal("context.edited"),
  policy: z.string(),
  cut: z.boolean(),
  pieces: z.array(Piece),
  /** The host's list of the agent's workers and files, which goes at the end of the turns. */
  account: z.string().optional(),
  /** The files that hold what was masked. */
  changes: FileChanges,
  tokens: z.object({ before: z.int(), after: z.int() }),
  /** An upper bound on the bytes that the edit removed from the last request. */
  shedBytes: z.int().nonnegative(),
});
export type Edited = z.infer<typeof Edited>;

/** A request for a summary. `prompt` holds a `SummaryPrompt`, and a summary of more than `bytesMax` is of no use. */
export const SummaryOrder = z.object({ prompt: FileRef, bytesMax: z.int() });
export type SummaryOrder = z.infer<typeof SummaryOrder>;

export const SummaryPrompt = z.object({ system: z.string(), text: z.string() });
export type SummaryPrompt = z.infer<typeof SummaryPrompt>;

/** `of` is the hash of the summary's prompt. A summary with a `problem` has been paid for, but must not be used. */
export const Summarized = z.object({
  type: z.literal("context.summarized"),
  of: z.string(),
  text: z.string(),
  problem: z.string().optional(),
});
export type Summarized = z.infer<typeof Summarized>;

/**
 * An agent goes on with another model: the one at `position` among its assigned model and that model's fallbacks.
 * `cause` is "outage" if the old model is out of service, "request" if it cannot answer this agent, and "preferred" if
 * the new model comes before it. With `summary`, only the model that writes the agent's summaries changes.
 */
export const Switched = z.object({
  type: z.literal("model.switched"),
  position: place,
  from: z.object({ name: z.string(), account: z.string() }),
  to: z.object({ name: z.string(), account: z.string() }),
  cause: z.enum(["outage", "request", "preferred"]),
  detail: z.string().optional(),
  summary: z.literal(true).optional(),
});
export type Switched = z.infer<typeof Switched>;

/**
 * The entries that an agent's process adds to the transcript. The guard adds the other entries, with a reservation or a
 * settlement.
 */
export const Note = z.discriminatedUnion("type", [Prompted, Told, Answered, Edited]);
export type Note = z.infer<typeof Note>;

export type Entry = Note | Replied | z.infer<typeof Advised> | Summarized | Switched;

const ENTRY_TYPES = new Set<string>(
  [...Note.options, Replied, Advised, Summarized, Switched].map(({ shape }) => shape.type.value),
);

export const isEntry = <T extends { type: string }>(event: T): event is T & Entry => ENTRY_TYPES.has(event.type);
