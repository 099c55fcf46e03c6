import {
  type Batch,
  hasBrokenDown,
  hasPassed,
  type ItemResult,
  isRemoved,
  isUnfinished,
  toUsd,
} from "@errand/protocol";
import { nextCallOf } from "../limits.ts";
import type { ItemState } from "./result.ts";

/** The cheap items tend to finish first, so the others are expected to cost this much more. */
const MARGIN = 1.5;
/** With no finished item to go by, an item is expected to cost this many times what any has needed so far. */
const GUESS_FACTOR = 4;
const GUESS_USD_MIN = 1;
/** A call starts only if its greatest possible cost fits, and an item's later calls are larger than its first. */
const CALLS_OF_HEADROOM = 2;

export type ItemCost = ItemState & Pick<ItemResult, "usd" | "unconfirmedUsd">;

export interface BudgetAdvice {
  /** A new total, which counts what has been spent. */
  usd: number;
  /** How many items the budget is to finish, and how many finished items the estimate rests on. */
  left: number;
  sampled: number;
}

/** A budget that should finish a group, if a budget is what stopped the group. */
export function budgetAdvice(
  { nanos, work }: Batch,
  reason: string | null,
  items: ItemCost[],
): BudgetAdvice | undefined {
  if (reason !== "budget" || nanos === undefined) return undefined;
  const costOf = ({ usd, unconfirmedUsd }: ItemCost): number => usd + unconfirmedUsd;
  const sum = (some: ItemCost[]): number => some.reduce((all, item) => all + costOf(item), 0);
  const dearest = (some: ItemCost[]): number => some.reduce((most, item) => Math.max(most, costOf(item)), 0);
  const left = items.filter((item) => isUnfinished(item) || hasBrokenDown(item));
  const nextCall = toUsd(left.reduce((most, { detail }) => Math.max(most, nextCallOf({ detail: detail ?? "" })), 0));
  // One stage of a pipeline says little about another, and an item that a saved script served says nothing.
  const sample = items.filter(
    (item) => work.kind !== "pipeline" && (hasPassed(item) || item.status === "rejected") && costOf(item) > 0,
  );

  const each =
    sample.length > 0
      ? MARGIN * Math.max(Math.min(dearest(sample), (2 * sum(sample)) / sample.length), dearest(left))
      : GUESS_FACTOR * (dearest(items) + nextCall);
  // The budget still counts what removed runs cost, and their figures are gone.
  const spent = items.some(isRemoved) ? Math.max(sum(items), toUsd(nanos)) : sum(items);
  const needed = spent + left.length * each + CALLS_OF_HEADROOM * nextCall;
  const least = sample.length > 0 ? toUsd(nanos) : Math.max(2 * toUsd(nanos), GUESS_USD_MIN);
  return { usd: roundUp(Math.max(needed, least)), left: left.length, sampled: sample.length };
}

/** To two significant digits. */
function roundUp(usd: number): number {
  const unit = 10 ** (Math.floor(Math.log10(usd)) - 1);
  return Number((Math.ceil(Number((usd / unit).toFixed(6))) * unit).toPrecision(2));
}

/** The command that gets a group past what stopped it. */
export const resumeCommand = ({ id }: Batch, advice: BudgetAdvice | undefined): string =>
  `errand resume ${id}${advice ? ` --budget ${advice.usd}` : ""}`;
