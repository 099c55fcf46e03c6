import type { Model } from "./stored/model.ts";
import { costOf, type Nanos, type Price, type PricePeriod, type Usage, worstCost } from "./stored/money.ts";

const DAY_MS = 86_400_000;

/** What Anthropic charges for inference that stays in one country, as a multiple of the usual price. */
export const REGIONAL_FACTOR = 1.1;

function isInForce({ from = 0, daily }: PricePeriod, at: number): boolean {
  const [start, end] = daily ?? [0, DAY_MS];
  const time = at % DAY_MS;
  return at >= from && (start < end ? time >= start && time < end : time >= start || time < end);
}

export const priceAt = ({ price, periods }: Pick<Model, "price" | "periods">, at: number): Price =>
  periods?.findLast((period) => isInForce(period, at))?.price ?? price;

/** Vendors do not say which price applies to a call that spans a change of price, so this takes the dearer price. */
export const costOfCall = (model: Model, usage: Usage, began: number, ended: number): Nanos =>
  Math.max(...[began, ended].map((at) => costOf(usage, priceAt(model, at))));

/** The most that a call of this size can cost, at any hour of the coming day and wherever the provider runs it. */
export function worstCostOfCall(model: Model, input: number, output: number, now: number): Nanos {
  const coming = (model.periods ?? []).filter(({ from = 0, daily }) => daily || (from > now && from <= now + DAY_MS));
  const prices = [priceAt(model, now), ...coming.map(({ price }) => price)];
  // Unless the request names a region, a setting of the account decides, and only the reply tells.
  const mayBeRegional = model.provider === "anthropic" && model.extra?.inference_geo !== "global";
  const dearest = Math.max(...prices.map((price) => worstCost(input, output, price)));
  return Math.ceil(dearest * (mayBeRegional ? REGIONAL_FACTOR : 1));
}
