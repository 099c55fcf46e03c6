import type { Model, Provider } from "@errand/protocol";
import type { APIError } from "openai";
import type { Connection } from "./connection.ts";

/** Sends a request through a provider's SDK. The SDKs' stream helpers hide cut arguments and usage, so the response stays raw. */
export type Post = (model: Model, body: Buffer, connection: Connection) => Promise<Response>;

/**
 * An SDK looks in the environment for any option that is left out here. `Connection` adds the key and enforces the
 * timeouts.
 */
const OPTIONS = {
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: "off",
  baseURL: "http://unused.invalid",
  // A client is slow to make, so one client serves all requests. Each request brings its own address and `fetch`.
  fetch: (url: string | URL | Request, init?: RequestInit) => (init as Routed).fetch(url, init),
} as const;

type Routed = RequestInit & { fetch: typeof globalThis.fetch };

export const ANTHROPIC_OPTIONS = { ...OPTIONS, streamIdleTimeout: null, openTelemetry: false } as const;

export function requestOptions(body: Buffer | string, fetch: Routed["fetch"], headers = {}): object {
  return { body, headers: { ...headers, "content-type": "application/json" }, stream: true, fetchOptions: { fetch } };
}

const queryOf = ({ query }: Model): string => (query ? `?${new URLSearchParams(query)}` : "");

async function loadAnthropic(): Promise<Post> {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  const client = new Anthropic({ ...ANTHROPIC_OPTIONS, apiKey: "unused" });
  return (model, body, { fetch }) => {
    const url = `${baseUrlOf(model).replace(/\/v1$/, "")}/v1/messages${queryOf(model)}`;
    return client.post(url, requestOptions(body, fetch)).asResponse();
  };
}

async function loadOpenai(): Promise<Post> {
  const { OpenAI } = await import("openai");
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
  const client = new Client({ ...OPTIONS, apiKey: "unused" });
  return (model, body, { fetch }) => {
    const path = model.provider === "openai" ? "/responses" : "/chat/completions";
    return client.post(baseUrlOf(model) + path + queryOf(model), requestOptions(body, fetch)).asResponse();
  };
}

const loaded: { anthropic?: Promise<Post>; openai?: Promise<Post> } = {};

export function loadSdk(provider: Provider): Promise<Post> {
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
