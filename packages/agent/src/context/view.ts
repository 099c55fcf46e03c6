import { type ContextTurn, MASKED_FOLDER, type Model, type Transcript, type Turn } from "@errand/protocol";
import { bytesOf, type Facts, USUAL_RATE } from "./size.ts";

/**
 * Tokens per byte. `usual` applies until the provider has counted a request, and its count is then clamped between the
 * other two.
 */
const RATE = { usual: USUAL_RATE, least: 0.2, most: 1.2 };

/** Turns never change, and a long run would otherwise measure each again at every step. */
const views = new WeakMap<object, { view: ContextTurn; bytes: number }>();
const toolSizes = new WeakMap<object, number>();

function look(turn: Turn): { view: ContextTurn; bytes: number } {
  let seen = views.get(turn);
  if (!seen) {
    const view = shown(turn);
    seen = { view, bytes: bytesOf(view) + (turn.footer?.length ?? 0) };
    views.set(turn, seen);
  }
  return seen;
}

function shown(turn: Turn): ContextTurn {
  if (turn.role === "user") return { role: "user", text: turn.text };
  const { step, reply, results } = turn;
  const calls = reply.calls.map((call, index) => ({
    name: call.name,
    arguments: call.arguments,
    result: results[index]?.text ?? "",
    isError: results[index]?.isError,
    images: results[index]?.images?.map(({ width, height }) => ({ width, height })),
    file: step === undefined ? undefined : `${MASKED_FOLDER}${step}.${index + 1}.txt`,
  }));
  return { role: "assistant", step, text: reply.text, calls };
}

/** A turn as a policy sees it. */
export const viewOf = (turn: Turn): ContextTurn => look(turn).view;

export const turnBytes = (turn: Turn): number => look(turn).bytes;

type Request = Pick<Transcript, "system" | "tools" | "turns">;

export function requestBytes({ system, tools, turns }: Request): number {
  if (!toolSizes.has(tools)) toolSizes.set(tools, Buffer.byteLength(JSON.stringify(tools)));
  return turns.reduce((sum, turn) => sum + turnBytes(turn), Buffer.byteLength(system) + (toolSizes.get(tools) ?? 0));
}

/** The provider's last count, and an estimate of what has come and gone since. */
export function estimate({ counted }: Transcript, request: Request): { tokens: number; rate: number } {
  const bytes = requestBytes(request);
  if (!counted) return { tokens: Math.ceil(bytes * RATE.usual), rate: RATE.usual };
  const countedBytes = requestBytes(counted.request);
  const rate = Math.min(RATE.most, Math.max(RATE.least, counted.tokens / countedBytes));
  return { tokens: Math.ceil(Math.max(counted.tokens + (bytes - countedBytes) * rate, bytes * RATE.least)), rate };
}

export interface Situation extends Pick<Facts, "overflow" | "stepsLeft" | "options"> {
  model: Model;
}

export function factsOf(transcript: Transcript, { model, ...situation }: Situation): Facts {
  const { input, cacheRead, cacheWrite, output } = model.price;
  return {
    ...situation,
    ...estimate(transcript, transcript),
    turns: transcript.turns.map(viewOf),
    window: model.contextWindow,
    room: model.contextWindow - model.maxOutputTokens,
    price: { input, cacheRead, cacheWrite, output },
  };
}
