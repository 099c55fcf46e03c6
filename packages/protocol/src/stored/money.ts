import { z } from "zod";

/** Money is a whole number of billionths of a US dollar, so sums are exact. */
export const Nanos = z.int().nonnegative();
export type Nanos = z.infer<typeof Nanos>;

/** An amount too great to count exactly becomes the greatest that can be. */
export const toNanos = (usd: number): Nanos => Math.min(Math.round(usd * 1e9), Number.MAX_SAFE_INTEGER);
export const toUsd = (nanos: Nanos): number => nanos / 1e9;

/** "$1.00", "$0.0214". An amount above nothing never shows as nothing. */
export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.0001) return `$${usd.toLocaleString("en-US", { maximumSignificantDigits: 2 })}`;
  return `$${usd.toFixed(4).replace(/00$/, "")}`;
}

export const usd = (nanos: Nanos): string => dollars(toUsd(nanos));

const tokens = z.int().nonnegative();

/** The three kinds of input do not overlap. `output` includes `reasoning`. */
export const Tokens = z.object({
  uncachedInput: tokens,
  cacheRead: tokens,
  cacheWrite: tokens,
  output: tokens,
  reasoning: tokens,
});
export type Tokens = z.infer<typeof Tokens>;

/** What a provider reported for one request. */
export const Usage = Tokens.extend({
  /** The part of `cacheWrite` that was written for an hour or more. */
  cacheWriteLong: tokens.optional(),
  /** Multiplies the price where it is not the standard one: a service tier, a region, or 0 for a refusal that is not billed. */
  priceFactor: z.number().nonnegative().optional(),
});
export type Usage = z.infer<typeof Usage>;

const rate = z.number().nonnegative();

/** USD for a million tokens. */
export const Rates = z.object({ input: rate, cacheRead: rate, cacheWrite: rate, cacheWriteLong: rate, output: rate });
export type Rates = z.infer<typeof Rates>;

export const Price = Rates.extend({
  /** In rising order. A request with more than `above` input tokens is priced at these rates as a whole. */
  tiers: z.array(Rates.extend({ above: tokens })).optional(),
});
export type Price = z.infer<typeof Price>;

/** A price that holds from a moment on, or between two times of each day. Times are milliseconds, in UTC. */
export const PricePeriod = z.object({
  from: z.number().optional(),
  daily: z.tuple([z.number(), z.number()]).optional(),
  price: Price,
});
export type PricePeriod = z.infer<typeof PricePeriod>;

export const noTokens = (): Tokens => ({ uncachedInput: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 });
export const inputTokens = (usage: Tokens): number => usage.uncachedInput + usage.cacheRead + usage.cacheWrite;

export function costOf(usage: Usage, price: Price): Nanos {
  const rates = price.tiers?.findLast((tier) => inputTokens(usage) > tier.above) ?? price;
  const long = Math.min(usage.cacheWriteLong ?? 0, usage.cacheWrite);
  const micros =
    usage.uncachedInput * rates.input +
    usage.cacheRead * rates.cacheRead +
    (usage.cacheWrite - long) * rates.cacheWrite +
    long * rates.cacheWriteLong +
    usage.output * rates.output;
  return Math.round(micros * 1000 * (usage.priceFactor ?? 1));
}

/** The most that a request of this size can cost. errand asks for neither long cache writes nor a dearer tier. */
export function worstCost(input: number, output: number, price: Price): Nanos {
  const reachable = [price, ...(price.tiers ?? []).filter((tier) => input > tier.above)];
  const micros = reachable.map(
    (rates) => input * Math.max(rates.input, rates.cacheRead, rates.cacheWrite) + output * rates.output,
  );
  return Math.ceil(Math.max(...micros) * 1000);
}
