import type { Model, Provider } from "@errand/protocol";
import type { APIError } from "openai";

/** The little that errand needs of an SDK. Their stream helpers hide cut arguments and usage, so events stay raw. */
export interface Sdk {
  post(model: Model, body: Buffer, fetch: typeof globalThis.fetch): Promise<Response>;
  events(response: Response): AsyncIterable<{ event: string | null; data: string }>;
}

/** Whatever is left out here, an SDK looks for in the environment. The connection adds the key and keeps the time. */
const OPTIONS = {
  apiKey: "unused",
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: "off",
  baseURL: "http://unused.invalid",
  // A client is slow to make, so one serves all, and each request brings its own address and `fetch`.
  fetch: (url: string | URL | Request, init?: RequestInit) => (init as Routed).fetch(url, init),
} as const;

type Routed = RequestInit & { fetch: typeof globalThis.fetch };

function requestOptions(body: Buffer, fetch: Routed["fetch"]): object {
  return { body, headers: { "content-type": "application/json" }, stream: true, fetchOptions: { fetch } };
}

const queryOf = ({ query }: Model): string => (query ? `?${new URLSearchParams(query)}` : "");

async function loadAnthropic(): Promise<Sdk> {
  const [{ Anthropic }, { Stream }] = await Promise.all([
    import("@anthropic-ai/sdk"),
    import("@anthropic-ai/sdk/core/streaming"),
  ]);
  const client = new Anthropic({ ...OPTIONS, streamIdleTimeout: null, openTelemetry: false });
  return {
    post(model, body, fetch) {
      return client
        .post(`${baseUrlOf(model).replace(/\/v1$/, "")}/v1/messages${queryOf(model)}`, requestOptions(body, fetch))
        .asResponse();
    },
    events: (response) => Stream.rawEvents(response),
  };
}

async function loadOpenai(): Promise<Sdk> {
  const [{ OpenAI }, { _iterSSEMessages }] = await Promise.all([import("openai"), import("openai/core/streaming")]);
  /** Left to itself, the SDK keeps only the `error` field of a body. */
  class Client extends OpenAI {
    protected override makeStatusError(
      status: number,
      body: object,
      message: string | undefined,
      headers: Headers,
    ): APIError {
      return super.makeStatusError(status, body && { error: body }, message, headers);
    }
  }
  const client = new Client(OPTIONS);
  return {
    post(model, body, fetch) {
      const path = model.provider === "openai" ? "/responses" : "/chat/completions";
      return client.post(baseUrlOf(model) + path + queryOf(model), requestOptions(body, fetch)).asResponse();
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
