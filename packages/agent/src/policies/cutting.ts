// Helpers for the built-in policies. They use only the context that a user's policy is given too.
import type { BuiltInOptions, Context, ContextCall, ContextTurn } from "@errand/protocol";

export type BuiltInContext = Context<BuiltInOptions>;
type Turns = readonly ContextTurn[];

const KEEP_DEFAULT = 10;
/** Shares of the room for turns. A cut is due at `FULL`, aims for `TARGET`, and is good enough at `ENOUGH`. */
const FULL = 0.8;
const TARGET = 0.4;
const ENOUGH = 0.6;
/** Assumed for a model with no price for cached input. Its server probably still keeps a cache, which saves time. */
const USUAL_PRICE = { read: 0.1, write: 1.25 };

export interface Pressure {
  /** Something must be cut now. */
  pressed: boolean;
  /** The tokens in all turns but the first. */
  used: number;
  target: number;
  isEnough(turns: Turns): boolean;
}

/**
 * How full the context is. The system text, the tools and the first turn cannot be cut, so only the rest of the room
 * counts.
 */
export function pressureOn({ turns, tokens, room, overflow, count }: BuiltInContext): Pressure {
  const used = count(turns.slice(1));
  const space = room - (tokens - used);
  // A refusal shows that the window is smaller than configured. If the fixed parts seem to fill it, nothing is cut
  // until a refusal.
  const real = overflow ? (space > 0 ? Math.min(space, used) : used) : space;
  return {
    pressed: overflow || (space > 0 && used > FULL * space),
    used,
    target: TARGET * real,
    isEnough: (cut) => count(cut.slice(1)) <= ENOUGH * real,
  };
}

/**
 * The index from which turns stay whole. They are the last few replies that fit the budget, and always the very last
 * reply.
 */
export function recentFrom({ turns, options, count }: BuiltInContext, budget = Infinity, keep = KEEP_DEFAULT): number {
  let [from, replies, tokens] = [turns.length, 0, 0];
  for (let index = turns.length - 1; index > 0; index--) {
    tokens += count(turns.slice(index, index + 1));
    if (turns[index]?.role !== "assistant") continue;
    if (replies > 0 && tokens > budget) break;
    from = index;
    if (++replies === (options.keep ?? keep)) break;
  }
  return from;
}

/** Leaves the first `length` characters of a result, unless that would save next to nothing. */
function masked(call: ContextCall, length = 0): ContextCall {
  const stub = `[${length > 0 ? "Cut short" : "Masked"} to save room. All of this result is in ${call.file}]`;
  if (!call.file || call.result.length <= length + 2 * stub.length) return call;
  return { ...call, result: length > 0 ? `${call.result.slice(0, length).toWellFormed()}\n${stub}` : stub };
}

export const withCalls = (turn: ContextTurn, change: (call: ContextCall) => ContextCall): ContextTurn =>
  turn.role === "assistant" ? { ...turn, calls: turn.calls.map(change) } : turn;

/**
 * Masks the results before `end`, and drops their images. A skill's text is instruction, so it is masked only under
 * pressure.
 */
export function maskBefore(turns: Turns, end: number, { pressed = false } = {}): Turns {
  const mask = (call: ContextCall): ContextCall =>
    call.name === "load_skill" && !pressed ? call : { ...masked(call), images: [] };
  return turns.map((turn, index) => (index < end ? withCalls(turn, mask) : turn));
}

/** The model has not seen the last reply's results, so they are shortened only if they alone take too much. */
export function fitLatest({ count }: BuiltInContext, { target, isEnough }: Pressure, turns: Turns): Turns {
  const index = turns.findLastIndex(({ role }) => role === "assistant");
  const latest = turns[index];
  if (latest?.role !== "assistant" || isEnough(turns.slice(index - 1))) return turns;
  const share = target / 2 / count([latest]);
  return turns.with(
    index,
    withCalls(latest, (call) => masked(call, Math.floor(call.result.length * share))),
  );
}

/** Masks all that does not fit. */
export function squeeze(context: BuiltInContext, pressure: Pressure): Turns {
  const turns = maskBefore(context.turns, recentFrom(context, pressure.target / 2), pressure);
  return fitLatest(context, pressure, turns);
}

export function cachePrice({ price: { input, cacheRead, cacheWrite } }: BuiltInContext): {
  read: number;
  write: number;
} {
  return cacheRead < input ? { read: cacheRead / input, write: Math.max(1, cacheWrite / input) } : USUAL_PRICE;
}

/**
 * After a cut, the provider must write everything that follows the cut to its cache again. So old results are masked
 * only once rereading them has cost as much as that rewrite will, and only if enough steps are left to win the cost
 * back.
 */
export function maskAtBreakEven(context: BuiltInContext): Turns | undefined {
  const { turns, count, stepsLeft } = context;
  const from = recentFrom(context);
  const cut = maskBefore(turns, from);
  let [saved, reread, first, age] = [0, 0, from, 0];
  for (let index = from - 1; index > 0; index--) {
    if (turns[index]?.role !== "assistant") continue;
    const saving = count(turns.slice(index, index + 1)) - count(cut.slice(index, index + 1));
    if (saving > 0) first = index;
    saved += saving;
    reread += saving * age++;
  }
  const { read, write } = cachePrice(context);
  const rewrite = count(cut.slice(first)) * (write - read);
  return saved > 0 && Math.min(reread, saved * stepsLeft) * read >= rewrite ? cut : undefined;
}
