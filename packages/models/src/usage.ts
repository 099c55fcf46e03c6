import { type Charge, type Model, REGIONAL_FACTOR, type Usage } from "@errand/protocol";
import { asCount, asObject, asObjects, asText, type Json } from "./json.ts";
import { tierFactor } from "./prices.ts";

const count = (value: unknown): number => asCount(value) ?? 0;

/** Anthropic's input count leaves out the cache, and compaction shows only among the iterations. */
export function anthropicCharge(usage: Json): Charge {
  if (asCount(usage.input_tokens) === undefined || asCount(usage.output_tokens) === undefined) return "unknown";
  const passes = [usage, ...asObjects(usage.iterations).filter(({ type }) => type === "compaction")];
  const sum = (field: (pass: Json) => unknown): number => passes.reduce((all, pass) => all + count(field(pass)), 0);
  return chargeOf({
    uncachedInput: sum((pass) => pass.input_tokens),
    cacheRead: sum((pass) => pass.cache_read_input_tokens),
    cacheWrite: sum((pass) => pass.cache_creation_input_tokens),
    cacheWriteLong: sum((pass) => asObject(pass.cache_creation).ephemeral_1h_input_tokens),
    output: sum((pass) => pass.output_tokens),
    reasoning: sum((pass) => asObject(pass.output_tokens_details).thinking_tokens),
    priceFactor: usage.inference_geo === "us" ? REGIONAL_FACTOR : 1,
  });
}

/** What servers call the cache's counts, which they put among the input's details or beside them. */
const CACHE_READS = [
  "cached_tokens",
  "prompt_cache_hit_tokens",
  "cache_read_input_tokens",
  "cache_read_tokens",
  "num_cached_tokens",
  "cached_prompt_tokens",
];
const CACHE_WRITES = ["cache_write_tokens", "cache_creation_input_tokens", "cache_creation_tokens"];

/** Responses and Chat Completions count alike under different names: the input includes the cache. */
export function openaiCharge(model: Model, usage: Json, serviceTier: unknown): Charge {
  const prompt = asCount(usage.input_tokens) || asCount(usage.prompt_tokens);
  const stated = asCount(usage.completion_tokens) ?? asCount(usage.output_tokens);
  if (!prompt || stated === undefined) return "unknown";
  const cache = asObject(usage.input_tokens_details ?? usage.prompt_tokens_details);
  const places = [cache, asObject(usage.prompt_tokens_details ?? usage.prompt_token_details), usage];
  const find = (names: string[]): number =>
    places.flatMap((place) => names.map((name) => count(place[name]))).find(Boolean) ?? 0;
  // A gateway may pass on Anthropic's counts as they are. Its input is then too small to include them.
  const passedOn = count(usage.cache_read_input_tokens) + count(usage.cache_creation_input_tokens);
  const input = passedOn > prompt ? prompt + passedOn : prompt;
  const cacheRead = Math.min(input, find(CACHE_READS));
  const cacheWrite = Math.min(input - cacheRead, find(CACHE_WRITES));
  // Gemini's thinking shows only in the total.
  const unstated = Math.max(0, count(usage.total_tokens) - input - stated);
  const details = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  return chargeOf({
    uncachedInput: input - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite,
    cacheWriteLong: count(asObject(cache.cache_write_tokens_details).ttl_12h_tokens),
    output: stated + unstated,
    reasoning: count(details.reasoning_tokens) || count(usage.reasoning_tokens) || unstated,
    priceFactor: tierFactor(model, asText(serviceTier)),
  });
}

function chargeOf({ cacheWriteLong, priceFactor = 1, ...tokens }: Usage): Charge {
  // No request is empty, so a server that reports no input has not counted.
  if (tokens.uncachedInput + tokens.cacheRead + tokens.cacheWrite === 0) return "unknown";
  return {
    ...tokens,
    reasoning: Math.min(tokens.reasoning, tokens.output),
    ...(cacheWriteLong ? { cacheWriteLong } : {}),
    ...(priceFactor !== 1 && { priceFactor }),
  };
}
