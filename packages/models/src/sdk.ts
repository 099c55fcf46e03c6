import type { Model, Provider } from "@errand/protocol";
import type { Json } from "./json.ts";

/** The little that errand needs of an SDK. Their stream helpers hide cut arguments and usage, so events stay raw. */
export interface Sdk {
  post(model: Model, body: Json, fetch: typeof globalThis.fetch): Promise<Response>;
  events(response: Response): AsyncIterable<{ event: string | null; data: string }>;
}

/** Whatever is left out here, an SDK looks for in the environment. The connection adds the key and keeps the time. */
const OPTIONS = { apiKey: "unused", maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: "off" } as const;

async function loadAnthropic(): Promise<Sdk> {
  const [{ Anthropic }, { Stream }] = await Promise.all([
    import("@anthropic-ai/sdk"),
    import("@anthropic-ai/sdk/core/streaming"),
  ]);
  return {
    post(model, body, fetch) {
      const baseURL = baseUrlOf(model).replace(/\/v1$/, "");
      const client = new Anthropic({ ...OPTIONS, baseURL, fetch, streamIdleTimeout: null, openTelemetry: false });
      return client.post("/v1/messages", { body, stream: true }).asResponse();
    },
    events: (response) => Stream.rawEvents(response),
  };
}

async function loadOpenai(): Promise<Sdk> {
  const [{ OpenAI }, { _iterSSEMessages }] = await Promise.all([import("openai"), import("openai/core/streaming")]);
  return {
    post(model, body, fetch) {
      const client = new OpenAI({ ...OPTIONS, baseURL: baseUrlOf(model), fetch });
      const path = model.provider === "openai" ? "/responses" : "/chat/completions";
      return client.post(path, { body, stream: true }).asResponse();
    },
    events: (response) => _iterSSEMessages(response, new AbortController()),
  };
}

const loaded: { anthropic?: Promise<Sdk>; openai?: Promise<Sdk> } = {};

export function loadSdk(provider: Provider): Promise<Sdk> {
  const name = provider === "anthropic" ? "anthropic" : "openai";
  loaded[name] ??= name === "anthropic" ? loadAnthropic() : loadOpenai();
  return loaded[name];
}

/** Loads the provider's SDK ahead of its first call. */
export async function preload(provider: Provider): Promise<void> {
  await loadSdk(provider);
}

export function baseUrlOf({ provider, baseUrl }: Model): string {
  const usual = provider === "anthropic" ? "https://api.anthropic.com" : "https://api.openai.com/v1";
  return baseUrl?.replace(/\/+$/, "") ?? usual;
}
