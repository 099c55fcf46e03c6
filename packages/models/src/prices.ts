import {
  type Model,
  type ModelEntry,
  nearest,
  type Platform,
  type Price,
  type PricePeriod,
  type Provider,
  type Rates,
  REGIONAL_FACTOR,
} from "@errand/protocol";
import {
  calcPrice,
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type ModelPrice,
  type Provider as Seller,
} from "@pydantic/genai-prices";
import { takesCacheMarkers } from "./options.ts";

type Place = Pick<ModelEntry, "provider" | "model" | "baseUrl" | "platform" | "region">;

interface Listing {
  price?: Price;
  periods?: PricePeriod[];
  contextWindow?: number;
}

const SNAPSHOT = /[-@](\d{8}|\d{4}-\d\d-\d\d|latest|(?<=\d-)v\d:\d)$/;
/**
 * Cache prices as multiples of the input rate, for a model with no listed cache price. Reads count in full, which errs
 * on the dear side.
 */
const CACHE_MULTIPLES: Record<Provider, Omit<Rates, "output">> = {
  anthropic: { input: 1, cacheRead: 1, cacheWrite: 1.25, cacheWriteLong: 2 },
  openai: { input: 1, cacheRead: 1, cacheWrite: 1.25, cacheWriteLong: 2.5 },
  "openai-compatible": { input: 1, cacheRead: 1, cacheWrite: 1, cacheWriteLong: 1 },
};
/** For OpenAI's models whose tiers the library does not list. */
const TIER_FACTORS = new Map([
  ["flex", 0.5],
  ["priority", 2],
  ["fast", 2],
  ["ultrafast", 2],
]);

/** OpenAI's regional hosts add a tenth to the price of its models from GPT-5.4 on. */
const REGIONAL_HOST = /^https:\/\/\w+\.api\.openai\.com(\/|$)/;
const REGIONAL_MODEL = /^gpt-(5[.-][4-9]\b|[6-9])/;

/** Vertex adds a tenth to the price of Claude from 4.5 on, everywhere but on its global endpoint. */
const OLDER_CLAUDE = /^claude-(3|\w+-4(-[01])?(@|$))/;

const PLATFORM_SELLERS: Record<Platform, string> = { bedrock: "aws", vertex: "google", azure: "azure" };

function isRegional({ platform, region, baseUrl = "" }: Place, model: string): boolean {
  if (platform === "vertex") return region !== "global" && model.startsWith("claude") && !OLDER_CLAUDE.test(model);
  return REGIONAL_HOST.test(baseUrl) && REGIONAL_MODEL.test(model);
}

/** What the price library says of a model: its price now and, if that changes with time, its periods. */
export function listingOf(place: Place): Listing {
  const seller = sellerOf(place);
  // On a platform, an id may follow a publisher's name or the rest of an ARN.
  const id = place.platform ? place.model.replace(/^.*\//, "") : place.model;
  const found = seller && calcPrice({}, id, { providerId: seller.id });
  if (!found) return {};
  // The library also matches by prefix, which would give "claude-haiku-4-55" a price.
  const names = [found.model.id, ...namesIn(found.model.match, place.platform !== undefined)].map((name) =>
    name.toLowerCase(),
  );
  const wanted = id.toLowerCase();
  if (![wanted, wanted.replace(SNAPSHOT, "")].some((name) => names.includes(name))) return {};
  const factor = isRegional(place, wanted) ? REGIONAL_FACTOR : 1;
  return {
    price: priceFrom(found.model_price, factor),
    periods: periodsFrom(found.model, factor),
    contextWindow: found.model.context_window,
  };
}

/** The listed model whose name is nearest. `isSibling` says that the two differ only in their version. */
export function nearestListed(
  place: Place,
): (Listing & { model: string; price: Price; isSibling: boolean }) | undefined {
  // Among equally near names the first wins, so the list is reversed to put the newest model first.
  const ids =
    sellerOf(place)
      ?.models.map(({ id }) => id)
      .reverse() ?? [];
  const familyOf = (id: string): string => id.replace(/[\d.-]/g, "");
  const siblings = ids.filter((id) => familyOf(id) === familyOf(place.model));
  const model = nearest(place.model, siblings.length > 0 ? siblings : ids);
  const { price, contextWindow } = model ? listingOf({ ...place, model }) : {};
  return model && price ? { model, price, contextWindow, isSibling: siblings.length > 0 } : undefined;
}

/**
 * The listed periods, with the config's own figures laid over each. A config that gives the whole price gives it for
 * all times.
 */
export function periodsOf(entry: ModelEntry, listed: PricePeriod[] | undefined): PricePeriod[] | undefined {
  if (priceOf(entry, undefined)) return undefined;
  return listed?.map((period) => ({ ...period, price: priceOf(entry, period.price) ?? period.price }));
}

/** The listed price, with the config's own figures laid over it. Undefined if the two together leave a rate unknown. */
export function priceOf(entry: ModelEntry, listed: Price | undefined): Price | undefined {
  const { price: given = {} } = entry;
  if (Object.values(given).every((rate) => rate === undefined)) return listed;
  const input = given.input ?? listed?.input;
  const output = given.output ?? listed?.output;
  if (input === undefined || output === undefined) return undefined;
  const pattern = listed?.input ? listed : CACHE_MULTIPLES[takesCacheMarkers(entry) ? "anthropic" : entry.provider];
  const scaled = (rate: number): number => rounded((rate * input) / pattern.input);
  const cacheRead = given.cacheRead ?? scaled(pattern.cacheRead);
  const cacheWrite = given.cacheWrite ?? scaled(pattern.cacheWrite);
  return { input, cacheRead, cacheWrite, cacheWriteLong: Math.max(cacheWrite, scaled(pattern.cacheWriteLong)), output };
}

/** What the service tier that answered costs, as a multiple of the standard one. */
export function tierFactor(model: Model, tier: string): number {
  const usual = TIER_FACTORS.get(tier);
  if (usual === undefined) return 1;
  const cost = (service_tier: string): number | undefined =>
    calcPrice({ output_tokens: 1000 }, model.model, { providerId: "openai", priceContext: { service_tier } })
      ?.total_price;
  const [standard, actual] = [cost("default"), cost(tier)];
  if (standard && actual && actual !== standard) return rounded(actual / standard);
  // Other vendors use the same words for tiers that cost the same.
  return model.provider === "openai" ? usual : 1;
}

/** Whose price list applies. A model on an unknown host has none, unless the host is a gateway to its maker. */
function sellerOf({ provider, model, baseUrl, platform }: Place): Seller | undefined {
  if (platform) return findProvider({ providerId: PLATFORM_SELLERS[platform] });
  if (baseUrl) {
    const { href, origin } = new URL(baseUrl);
    const seller = findProvider({ providerApiUrl: href });
    const matched = seller && new RegExp(`^(?:${seller.api_pattern})`).exec(href)?.[0];
    if (matched && matched.length >= origin.length) return seller;
    // Anyone can serve these weights.
    if (model.startsWith("gpt-oss")) return undefined;
  }
  return provider === "openai-compatible" ? undefined : findProvider({ providerId: provider });
}

/** A platform's list gives whole ids as parts of a name, since an ARN may come before them. */
function namesIn(match: MatchLogic, withParts: boolean): string[] {
  if ("or" in match) return match.or.flatMap((one) => namesIn(one, withParts));
  if (withParts && "contains" in match) return [match.contains];
  if (withParts && "ends_with" in match) return [match.ends_with];
  if ("equals" in match) return [match.equals];
  return "starts_with" in match ? [match.starts_with] : [];
}

function periodsFrom({ prices }: ModelInfo, factor: number): PricePeriod[] | undefined {
  const timeOfDay = (time: string): number => Date.parse(`1970-01-01T${time}`);
  const periods = (Array.isArray(prices) ? prices : []).flatMap(({ constraint, prices: listed }): PricePeriod[] => {
    const price = priceFrom(listed, factor);
    if (!price) return [];
    if (constraint?.type === "time_of_date")
      return [{ daily: [timeOfDay(constraint.start_time), timeOfDay(constraint.end_time)], price }];
    return [{ ...(constraint && { from: Date.parse(constraint.start_date) }), price }];
  });
  // A period that has begun and applies all day supersedes every period before it.
  const current = periods.slice(
    Math.max(
      0,
      periods.findLastIndex(({ from = 0, daily }) => !daily && from <= Date.now()),
    ),
  );
  return current.length > 1 ? current : undefined;
}

function priceFrom(listed: ModelPrice, factor: number): Price | undefined {
  const base = ratesAbove(0, listed, factor);
  const starts = Object.values(listed).flatMap((rate) => (typeof rate === "object" ? rate.tiers : []));
  const tiers = [...new Set(starts.map(({ start }) => start))]
    .sort((a, b) => a - b)
    .flatMap((above) => {
      const rates = ratesAbove(above, listed, factor);
      return rates ? [{ above, ...rates }] : [];
    });
  return base && tiers.length > 0 ? { ...base, tiers } : base;
}

function ratesAbove(tokens: number, listed: ModelPrice, factor: number): Rates | undefined {
  const rate = (key: string): number | undefined => {
    const price = listed[`${key}_mtok`];
    const usual =
      typeof price === "object" ? (price.tiers.findLast(({ start }) => start <= tokens)?.price ?? price.base) : price;
    return usual && rounded(usual * factor);
  };
  const [input, output, write] = [rate("input"), rate("output"), rate("cache_write")];
  if (input === undefined || output === undefined) return undefined;
  // The library lacks OpenAI's 12-hour writes, which cost twice the short ones.
  const cacheWriteLong = rate("cache_write_1h") ?? (write === undefined ? input : write * 2);
  return { input, cacheRead: rate("cache_read") ?? input, cacheWrite: write ?? input, cacheWriteLong, output };
}

const rounded = (rate: number): number => Number(rate.toPrecision(12));
