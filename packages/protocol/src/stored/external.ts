import { z } from "zod";
import { FileRef } from "./files.ts";

/**
 * What an agent can need from outside its run: a call to one of the user's tools, a person's answer, or under `--step`
 * permission for any call.
 */
export const ExternalRequest = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("tool"), tool: z.string(), arguments: z.unknown() }),
  z.object({ kind: z.literal("question"), question: z.string(), options: z.array(z.string()).optional() }),
  z.object({ kind: z.literal("step"), tool: z.string(), arguments: z.unknown() }),
]);
export type ExternalRequest = z.infer<typeof ExternalRequest>;

/** An open call is an agent's request, or the guard's own request that a person review the agent's output. */
export const OpenRequest = z.union([ExternalRequest, z.object({ kind: z.literal("review") })]);
export type OpenRequest = z.infer<typeof OpenRequest>;

/** Binary content that a tool returned beside its text. `mediaType` is the tool's own word. */
export const Attachment = z.object({ file: FileRef, mediaType: z.string() });
export type Attachment = z.infer<typeof Attachment>;

/**
 * A tool's output is a `file`, since it may be long. With neither `text` nor `file`, the agent may make the call
 * itself. A fetched page has the `path` at which the agent gets its `file`.
 */
export const ExternalResult = z
  .object({ text: z.string(), file: FileRef, isError: z.boolean(), attachments: z.array(Attachment), path: z.string() })
  .partial();
export type ExternalResult = z.infer<typeof ExternalResult>;

/** A call to one of the user's tools. It has a `result` only if the tool itself returned one, and not an error. */
export const MadeCall = z.object({
  tool: z.string(),
  arguments: z.unknown(),
  result: FileRef.optional(),
  path: z.string().optional(),
});
export type MadeCall = z.infer<typeof MadeCall>;

/** What a person is asked. A question with a `tool` asks whether a call that was cut off took effect. */
export const Asking = z.object({
  kind: z.enum(["approval", "question", "step", "review"]),
  question: z.string().optional(),
  options: z.array(z.string()).optional(),
  tool: z.string().optional(),
  arguments: z.unknown().optional(),
  /** What a review is of. Only a listing of the inbox fills in `text`. */
  output: z.object({ file: z.string(), hash: z.string(), size: z.int(), text: z.string().optional() }).optional(),
});
export type Asking = z.infer<typeof Asking>;

/** An item of the inbox, as users and their programs see it. Its fields are public. */
export const InboxItem = z.object({
  id: z.string(),
  run: z.string(),
  agent: z.string(),
  ...Asking.shape,
  askedAt: z.string(),
});
export type InboxItem = z.infer<typeof InboxItem>;

/** `text` is a denial's reason, or the answer. */
export const Response = z.object({
  verb: z.enum(["approve", "deny", "answer"]),
  text: z.string().optional(),
  by: z.string(),
});
export type Response = z.infer<typeof Response>;

export const itemId = (run: string, item: number): string => `${run}-${item}`;

export function splitItemId(id: string): { run: string; item: number } | undefined {
  const [, run, item] = id.trim().match(/^([0-9a-z]{1,32})-(\d{1,9})$/) ?? [];
  return run === undefined ? undefined : { run, item: Number(item) };
}
