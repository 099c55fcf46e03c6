import type { Context, ContextTurn } from "@errand/protocol";
import { usualTokens } from "../images.ts";

/** Tokens per byte, until the provider has counted a request. */
export const USUAL_RATE = 0.3;

/** Roughly the bytes that a request spends on wrapping each turn and each call. */
const TURN_BYTES = 24;
const CALL_BYTES = 64;

/** An image counts as the bytes of a text with as many tokens. */
export function bytesOf(turn: ContextTurn): number {
  let bytes = TURN_BYTES + Buffer.byteLength(turn.text);
  for (const call of turn.role === "assistant" ? turn.calls : []) {
    bytes += CALL_BYTES + call.name.length + Buffer.byteLength(call.arguments) + Buffer.byteLength(call.result);
    for (const image of call.images ?? []) bytes += Math.ceil(usualTokens(image) / USUAL_RATE);
  }
  return bytes;
}

/** A context without its functions, which can be sent to a thread. `rate` is in tokens a byte. */
export type Facts = Omit<Context, "count" | "summarize"> & { rate: number };

export const counter =
  (rate: number): Context["count"] =>
  (turns) =>
    Math.ceil(
      rate *
        (typeof turns === "string" ? Buffer.byteLength(turns) : turns.reduce((sum, turn) => sum + bytesOf(turn), 0)),
    );

export const contextFrom = ({ rate, ...facts }: Facts, summarize: Context["summarize"]): Context => ({
  ...facts,
  count: counter(rate),
  summarize,
});

/** A context policy as the host calls it. Its result has not been validated yet. */
export type Policy = (facts: Facts, summarize: Context["summarize"]) => Promise<unknown>;
