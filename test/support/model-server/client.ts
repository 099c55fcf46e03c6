import { onTestFinished } from "vitest";
import { renderRequest, send } from "../../../packages/models/src/index.ts";
import { frame, startModelServer } from "../model-server.ts";

// For the tests of the adapters themselves.

export const PROVIDERS = ["anthropic", "openai", "openai-compatible"];

export const modelOf = (provider, fields = {}) => ({
  provider,
  model: "test-model",
  apiKeyEnv: "TEST_KEY",
  price: { input: 1, cacheRead: 0.1, cacheWrite: 1.25, cacheWriteLong: 2, output: 5 },
  contextWindow: 100_000,
  maxOutputTokens: 8192,
  ...fields,
});

export const requestOf = (fields = {}) => ({
  system: "Be brief.",
  tools: [{ name: "read_file", description: "Reads a file.", parameters: { type: "object" } }],
  turns: [{ role: "user", text: "Go." }],
  maxOutputTokens: 8192,
  ...fields,
});

/** A stand-in that lasts until the test ends, and `call`, which sends it one request. */
export async function connect(provider, script, fields = {}) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const model = modelOf(provider, { baseUrl: `${server.url}/v1`, ...fields });
  const call = (request, options) =>
    send(model, renderRequest(model, requestOf(request)), {
      apiKey: "sk-test-secret",
      signal: new AbortController().signal,
      ...options,
    });
  return { server, model, call };
}

export const outcomeOf = async (provider, answer, fields) => (await connect(provider, () => answer, fields)).call();

export const openStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

/** An answer that streams exactly these events. */
export const streamOf = (...events) => ({ raw: (response) => openStream(response).end(events.map(frame).join("")) });
