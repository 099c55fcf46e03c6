import type { BuiltInOptions, ContextPolicy, ContextTurn, Cut } from "@errand/protocol";
import { type BuiltInContext, cachePrice, fitLatest, pressureOn, recentFrom } from "./cutting.ts";
import { mask } from "./mask.ts";

const AFTER_DEFAULT = 40_000;
/** The fewest replies worth a summary. With fewer, a small window would need a summary at every step. */
const REPLIES_MIN = 3;

/** Has a model summarise the old turns, once they are many or the window fills. */
export const summary: ContextPolicy<BuiltInOptions> = (context) =>
  pressureOn(context).pressed || isLong(context, context.turns) ? summarizeOld(context) : undefined;

/**
 * Whether the old turns are worth a summary. A summary reads them once at full price, and the remaining steps must be
 * able to win that back.
 */
export function isLong(context: BuiltInContext, turns: readonly ContextTurn[]): boolean {
  const { options, count, stepsLeft } = context;
  if (options.after === undefined && stepsLeft * cachePrice(context).read < 1) return false;
  return count(turns.slice(1, recentFrom(context))) >= (options.after ?? AFTER_DEFAULT);
}

/** Replaces the old turns with a summary. If no summary can be made, it masks them instead. */
export async function summarizeOld(context: BuiltInContext): Promise<Cut | undefined> {
  const { turns, overflow, summarize } = context;
  const pressure = pressureOn(context);
  const from = recentFrom(context, pressure.pressed ? pressure.target : undefined);
  const replies = turns.slice(0, from).filter(({ role }) => role === "assistant").length;
  const gist =
    replies >= (overflow ? 1 : REPLIES_MIN) && (await summarize(turns.slice(0, from)).catch(() => undefined));
  if (!gist) return mask(context);
  const cut = [...turns.slice(0, 1), gist, ...turns.slice(from)];
  return { turns: pressure.pressed ? fitLatest(context, pressure, cut) : cut };
}
