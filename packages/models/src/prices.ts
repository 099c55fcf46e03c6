import { type Model, type ModelEntry, nearest, type Price, type Provider, type Rates } from "@errand/protocol";
import {
  calcPrice,
  findProvider,
  type MatchLogic,
  type ModelPrice,
  type Provider as Seller,
} from "@pydantic/genai-prices";

type Place = Pick<ModelEntry, "provider" | "model" | "baseUrl">;

const SNAPSHOT = /[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$/;
/** As multiples of the input rate, where nothing better is known. Reads count in full, which errs on the dear side. */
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

/** What the price library says of a model today. */
export function listingOf(place: Place): { price?: Price; contextWindow?: number } {
  const seller = sellerOf(place);
  const found = seller && calcPrice({}, place.model, { providerId: seller.id });
  if (!found) return {};
  // The library also matches by prefix, which would give "claude-haiku-4-55" a price.
  const names = [found.model.id, ...namesIn(found.model.match)].map((name) => name.toLowerCase());
  const wanted = place.model.toLowerCase();
  if (!names.includes(wanted) && !names.includes(wanted.replace(SNAPSHOT, ""))) return {};
  return { price: priceFrom(found.model_price), contextWindow: found.model.context_window };
}

export function nearestListed(place: Place): string | undefined {
  const ids = sellerOf(place)?.models.map(({ id }) => id) ?? [];
  const priced = (model: string): boolean => listingOf({ ...place, model }).price !== undefined;
  const best = nearest(place.model, ids);
  return best && priced(best) ? best : undefined;
}

/** The listed price under the config's own figures. Undefined if the two together leave a rate unknown. */
export function priceOf({ provider, price: given = {} }: ModelEntry, listed: Price | undefined): Price | undefined {
  if (Object.values(given).every((rate) => rate === undefined)) return listed;
  const input = given.input ?? listed?.input;
  const output = given.output ?? listed?.output;
  if (input === undefined || output === undefined) return undefined;
  const pattern = listed?.input ? listed : CACHE_MULTIPLES[provider];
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
function sellerOf({ provider, model, baseUrl }: Place): Seller | undefined {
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

function namesIn(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(namesIn);
  if ("equals" in match) return [match.equals];
  return "starts_with" in match ? [match.starts_with] : [];
}

function priceFrom(listed: ModelPrice): Price | undefined {
  const base = ratesAbove(0, listed);
  const starts = Object.values(listed).flatMap((rate) => (typeof rate === "object" ? rate.tiers : []));
  const tiers = [...new Set(starts.map(({ start }) => start))]
    .sort((a, b) => a - b)
    .flatMap((above) => {
      const rates = ratesAbove(above, listed);
      return rates ? [{ above, ...rates }] : [];
    });
  return base && tiers.length > 0 ? { ...base, tiers } : base;
}

function ratesAbove(tokens: number, listed: ModelPrice): Rates | undefined {
  const rate = (key: string): number | undefined => {
    const price = listed[`${key}_mtok`];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => start <= tokens)?.price ?? price.base;
  };
  const [input, output, write] = [rate("input"), rate("output"), rate("cache_write")];
  if (input === undefined || output === undefined) return undefined;
  // The library lacks OpenAI's 12-hour writes, which cost twice the short ones.
  const cacheWriteLong = rate("cache_write_1h") ?? (write === undefined ? input : write * 2);
  return { input, cacheRead: rate("cache_read") ?? input, cacheWrite: write ?? input, cacheWriteLong, output };
}

const rounded = (rate: number): number => Number(rate.toPrecision(12));
