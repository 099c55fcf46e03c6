import { z } from "zod";
import { FileRef } from "./files.ts";
import type { Failure, Outcome } from "./model.ts";
import { holdsCall, spokenText } from "./reply-text.ts";

/** A request for a summary. `prompt` holds a `SummaryPrompt`, and a summary of more than `bytesMax` is of no use. */
export const SummaryOrder = z.object({ prompt: FileRef, bytesMax: z.int() });
export type SummaryOrder = z.infer<typeof SummaryOrder>;

export const SummaryPrompt = z.object({ system: z.string(), text: z.string() });
export type SummaryPrompt = z.infer<typeof SummaryPrompt>;

/** `of` is its prompt's hash. With a `problem` it has been paid for, and is not to be used. */
export const Summarized = z.object({
  type: z.literal("context.summarized"),
  of: z.string(),
  text: z.string(),
  problem: z.string().optional(),
});
export type Summarized = z.infer<typeof Summarized>;

/** These say nothing of the summary, so they are met as on any other call. */
export const isOutage = (kind: Failure["kind"]): boolean =>
  kind === "transient" || kind === "rate-limit" || kind === "quota";

/** Undefined if the provider has yet to give its answer. */
export function summarizedBy(outcome: Outcome, { prompt, bytesMax }: SummaryOrder): Summarized | undefined {
  const made = { type: "context.summarized", of: prompt.hash } as const;
  if ("failure" in outcome) {
    const { kind, message } = outcome.failure;
    return isOutage(kind) ? undefined : { ...made, text: "", problem: message };
  }
  const text = spokenText(outcome.reply.text);
  // A summary may quote a call in passing, so only its first line can make it one.
  if (outcome.reply.calls.length > 0 || holdsCall(text.trimStart().split("\n", 1).join(""), []))
    return { ...made, text, problem: "It was a tool call." };
  if (!text.trim()) return { ...made, text, problem: "It was blank." };
  if (Buffer.byteLength(text) > bytesMax)
    return { ...made, text, problem: "It was hardly shorter than its turns, or longer." };
  return { ...made, text };
}
