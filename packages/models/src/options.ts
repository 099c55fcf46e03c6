import type { Model, ModelEntry } from "@errand/protocol";

type Options = Pick<Model, "effort" | "headers" | "headersEnv" | "query" | "extra" | "maxTokensField" | "cacheMarkers">;

/** These models refuse to have their reasoning turned off. */
const ALWAYS_REASONS = /claude-(fable|mythos|(opus|sonnet)-(5[.-][5-9]\b|[6-9]))|^gpt-6[.-]2-sol/;
/** This model has its own setting for not thinking before a reply. */
const THINKS_BETWEEN_TOOLS = /claude-sonnet-5[.-]5\b/;
/** An Azure deployment's name does not show its model, and all of OpenAI's models take `max_completion_tokens`. */
const AZURE_DEPLOYMENT = /\.azure\.(com|us|cn)\/openai\b|\/openai\/deployments\//;
const OPENAI_API = /^https:\/\/(\w+\.)?api\.openai\.com(\/|$)/;
const OPENROUTER = /^https:\/\/(\w+\.)?openrouter\.ai(\/|$)/;

/** OpenRouter's name for Claude is also that of the gateways that stand in front of OpenRouter or imitate it. */
export const takesCacheMarkers = ({ provider, model, baseUrl = "" }: ModelEntry): boolean =>
  provider === "openai-compatible" &&
  (/^~?anthropic\/claude/.test(model) || (OPENROUTER.test(baseUrl) && /claude/.test(model)));

/**
 * What a model's requests carry besides the conversation. A run pins this as it starts, so that its requests can be
 * rebuilt whatever a later version knows of the model.
 */
export function optionsOf(entry: ModelEntry): Options {
  const { provider, baseUrl = "", headers, headersEnv, query } = entry;
  const isChat = provider === "openai-compatible";
  const { effort, thinking } = reasoningOf(entry);
  const extra = {
    ...(thinking && { thinking }),
    // Without this field, the account's own setting could pick a tier that costs more than was reserved.
    ...(isChat && OPENAI_API.test(baseUrl) && { service_tier: "default" }),
    ...entry.extra,
    ...(entry.serviceTier && { service_tier: entry.serviceTier }),
  };
  const maxTokensField =
    entry.maxTokensField ??
    (isChat && (entry.platform === "azure" || AZURE_DEPLOYMENT.test(baseUrl)) ? "max_completion_tokens" : undefined);
  return {
    ...(effort && { effort }),
    ...(headers && { headers }),
    ...(headersEnv && { headersEnv }),
    ...(query && { query }),
    ...(Object.keys(extra).length > 0 && { extra }),
    ...(maxTokensField && { maxTokensField }),
    ...(takesCacheMarkers(entry) && { cacheMarkers: true }),
  };
}

/** `none` stands for the least reasoning that the model allows. */
function reasoningOf({ provider, model, effort }: ModelEntry): { effort?: string; thinking?: { type: string } } {
  if (effort !== "none") return { effort };
  if (provider === "anthropic" && THINKS_BETWEEN_TOOLS.test(model))
    return { effort, thinking: { type: "between_tools" } };
  return { effort: ALWAYS_REASONS.test(model) ? "low" : effort };
}
