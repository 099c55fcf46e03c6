import { clip, inputTokens, type Model, type Reply, type Tokens } from "@errand/protocol";
import type { Attributes } from "@opentelemetry/api";

const CONTENT_LENGTH_MAX = 8000;
const PLATFORMS = { bedrock: "aws.bedrock", vertex: "gcp.vertex_ai", azure: "azure.ai.openai" };

/** Times are epoch milliseconds. `error` names the kind of failure, in a word that holds no content. */
export interface Span {
  id: string;
  parent: string | undefined;
  name: string;
  isClient?: boolean;
  start: number;
  end: number | undefined;
  attributes: Attributes;
  error?: string;
}

export const modelAttributes = ({ platform, provider, model }: Model): Attributes => ({
  "gen_ai.provider.name": platform ? PLATFORMS[platform] : provider,
  "gen_ai.request.model": model,
});

export const usageAttributes = (tokens: Tokens): Record<string, number> => ({
  "gen_ai.usage.input_tokens": inputTokens(tokens),
  "gen_ai.usage.output_tokens": tokens.output,
  "gen_ai.usage.cache_read.input_tokens": tokens.cacheRead,
  "gen_ai.usage.cache_creation.input_tokens": tokens.cacheWrite,
});

export const content = (text: string): string => clip(text, CONTENT_LENGTH_MAX);

export const textPart = (text: string): object => ({ type: "text", content: content(text) });

export function outputMessage({ text, calls }: Reply): object {
  const asked = calls.map(({ id, name, arguments: written }) => ({
    type: "tool_call",
    id,
    name,
    arguments: content(written),
  }));
  return {
    role: "assistant",
    parts: [...(text ? [textPart(text)] : []), ...asked],
    finish_reason: calls.length > 0 ? "tool_call" : "stop",
  };
}
