import { holdsCall, spokenText } from "../reply-text.ts";
import type { Summarized, SummaryOrder } from "../stored/entries.ts";
import type { Failure, ModelOutcome } from "../stored/model.ts";

/** These failures are the provider's and not the summary's, so they are handled as on any other call. */
export const isOutage = (kind: Failure["kind"]): boolean =>
  kind === "transient" || kind === "rate-limit" || kind === "quota";

/** Judges the reply to a request for a summary. Gives undefined after an outage, when the request is to be tried again. */
export function summarizedBy(outcome: ModelOutcome, { prompt, bytesMax }: SummaryOrder): Summarized | undefined {
  const made = { type: "context.summarized", of: prompt.hash } as const;
  if ("failure" in outcome) {
    const { kind, message } = outcome.failure;
    return isOutage(kind) ? undefined : { ...made, text: "", problem: message };
  }
  const text = spokenText(outcome.reply.text);
  // A summary may quote a call in passing, so only its first line is checked for a call.
  if (outcome.reply.calls.length > 0 || holdsCall(text.trimStart().split("\n", 1).join(""), []))
    return { ...made, text, problem: "It was a tool call." };
  if (!text.trim()) return { ...made, text, problem: "It was blank." };
  if (Buffer.byteLength(text) > bytesMax)
    return { ...made, text, problem: "It was hardly shorter than its turns, or longer." };
  return { ...made, text };
}
