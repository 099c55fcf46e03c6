import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Config } from "@errand/protocol";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { requestOf } from "../../../../test/support/model-server/client.ts";
import { startModelServer } from "../../../../test/support/model-server.ts";
import {
  awsEvent,
  externalAccount,
  noAmbientCredentials,
  signerOf,
  startPlatform,
} from "../../../../test/support/platforms.ts";
import { writeFiles } from "../../../../test/support/project.ts";
import { assignModels, renderRequest, send, withDefaults } from "../index.ts";

const BEDROCK = { provider: "anthropic", platform: "bedrock", region: "eu-west-1", model: "claude-sonnet-5-5" };
const VERTEX = { ...BEDROCK, platform: "vertex", region: "europe-west1", project: "shop" };
const AZURE = { provider: "openai", platform: "azure", model: "gpt-5.6-luna", baseUrl: "https://a.openai.azure.com/" };
const GEMINI = { ...VERTEX, provider: "openai-compatible", model: "google/gemini-2.5-flash" };
const SECRETS = { AKID1: "first-secret", AKID2: "second-secret" };
const KEYS = { AWS_ACCESS_KEY_ID: "AKID1", AWS_SECRET_ACCESS_KEY: SECRETS.AKID1 };
const HELLO = { reply: { text: "Hello." }, charge: { uncachedInput: 7 } };

const pinned = (mine, env = {}) =>
  assignModels(withDefaults(Config.parse({ models: { mine } }), env, {}), {}, { workers: false }).parent;

async function connect(entry, intercept) {
  const folder = mkdtempSync(join(tmpdir(), "errand-platform-"));
  const server = await startModelServer(() => ({ text: "Hello.", usage: { uncachedInput: 7 } }));
  onTestFinished(() => server.close().finally(() => rmSync(folder, { recursive: true })));
  const { url, requests } = await startPlatform(server, intercept);
  const model = pinned({ ...entry, baseUrl: url });
  const call = (env) =>
    send(model, renderRequest(model, requestOf()), {
      apiKey: undefined,
      env: { ...noAmbientCredentials(folder, url), ...env },
      signal: new AbortController().signal,
    });
  return { folder, url, requests, call };
}

/** A program that prints the next of these lines each time it is run. */
function printer(folder, name, outputs) {
  const lines = outputs.map((output) => `${JSON.stringify(output)}\n`).join("");
  writeFiles(folder, { lines, [name]: `#!/bin/sh\ncd ${folder}; echo >> runs; sed -n "$(wc -l < runs)p" lines\n` });
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

describe("Bedrock", () => {
  test("signs its path, query and headers, and reads the binary stream", async () => {
    const model = "eu.anthropic.claude-haiku-4-5-20251001-v1:0";
    const more = { model, headers: { "X-Amzn-Bedrock-Trace": "ENABLED" }, query: { team: "a" } };
    const { call, requests } = await connect({ ...BEDROCK, ...more });
    expect(await call(KEYS)).toMatchObject(HELLO);
    expect(decodeURIComponent(requests[0].url)).toBe(`/model/${model}/invoke-with-response-stream?team=a`);
    expect(requests[0].headers["x-amzn-bedrock-trace"]).toBe("ENABLED");
    expect(signerOf(requests[0], SECRETS, "eu-west-1")).toBe("AKID1");

    expect(await call({ AWS_BEARER_TOKEN_BEDROCK: "a-key" })).toMatchObject(HELLO);
    expect(requests[1].headers.authorization).toBe("Bearer a-key");
  });

  test("renews a profile's credentials as they expire, and hides the token that an error quotes", async () => {
    const quote = ({ headers }) => ({ status: 403, body: { message: `No: ${headers["x-amz-security-token"]}` } });
    const { call, requests, folder } = await connect(BEDROCK, (request) =>
      requests.length > 2 ? quote(request) : undefined,
    );
    const lasting = (id, seconds) => ({
      ...{ Version: 1, AccessKeyId: id, SecretAccessKey: SECRETS[id], SessionToken: `session-of-${id}` },
      Expiration: new Date(Date.now() + seconds * 1000),
    });
    const program = printer(folder, "login", [lasting("AKID1", 3600), lasting("AKID2", 7200)]);
    writeFiles(folder, { "aws-config": `[profile work]\ncredential_process = ${program}\n` });
    const env = { AWS_PROFILE: "work" };
    expect([await call(env), await call(env)]).toMatchObject([HELLO, HELLO]);
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(Date.now() + 3600_000);
    expect((await call(env)).failure.message).toMatch(/^Check that your credentials.*No: \[key\]$/);
    expect(requests.map((request) => signerOf(request, SECRETS, "eu-west-1"))).toEqual(["AKID1", "AKID1", "AKID2"]);
  });

  test.each([
    ["throttlingException", "rate-limit"],
    ["modelStreamErrorException", "transient"],
    ["validationException", "fatal"],
  ])("a %s in the stream is %s", async (type, kind) => {
    const body = awsEvent({ ":message-type": "exception", ":exception-type": type }, { message: "No." });
    const headers = { "content-type": "application/vnd.amazon.eventstream" };
    const { call } = await connect(BEDROCK, () => ({ status: 200, headers, body }));
    expect((await call(KEYS)).failure.kind).toBe(kind);
  });
});

test.each([
  [VERTEX, "publishers/anthropic/models/claude-sonnet-5-5:streamRawPredict"],
  [GEMINI, "endpoints/openapi/chat/completions"],
])("Vertex gets a token, and another as that expires: $model", async (entry, path) => {
  const answers = [
    { status: 200, body: { access_token: "token-1", expires_in: 60 } },
    { status: 200, body: { access_token: "token-2", expires_in: 3600 } },
  ];
  const { call, requests, folder, url } = await connect(entry, (request) =>
    request.url === "/token" ? answers.shift() : undefined,
  );
  writeFiles(folder, { subject: "me", "google.json": externalAccount(url, join(folder, "subject")) });
  const env = { GOOGLE_APPLICATION_CREDENTIALS: join(folder, "google.json") };
  expect([await call(env), await call(env), await call(env)]).toMatchObject([HELLO, HELLO, HELLO]);
  const calls = requests.filter((request) => request.url === `/v1/projects/shop/locations/europe-west1/${path}`);
  expect(calls.map(({ headers }) => headers.authorization)).toEqual([1, 2, 2].map((n) => `Bearer token-${n}`));
});

describe("Azure", () => {
  const dated = { query: { "api-version": "2026-03-01" } };
  test.each([
    [{}, "/openai/v1/responses", "api-key", "for-openai"],
    [{ provider: "openai-compatible" }, "/openai/v1/chat/completions", "api-key", "for-openai"],
    [
      { provider: "openai-compatible", ...dated },
      "/openai/deployments/gpt-5.6-luna/chat/completions?api-version=2026-03-01",
      "api-key",
      "for-openai",
    ],
    [{ provider: "anthropic", model: "claude-sonnet-5-5" }, "/anthropic/v1/messages", "x-api-key", "for-claude"],
  ])("with %j a key goes to %s", async (fields, path, header, key) => {
    const { call, requests } = await connect({ ...AZURE, ...fields });
    expect(await call({ AZURE_OPENAI_API_KEY: "for-openai", ANTHROPIC_FOUNDRY_API_KEY: "for-claude" })).toMatchObject(
      HELLO,
    );
    expect(requests).toMatchObject([{ url: path, headers: { [header]: key } }]);
    expect(requests[0].headers.authorization).toBeUndefined();
  });

  test("with no key, a token comes from Entra ID, and another as that expires", async () => {
    const { call, requests, folder } = await connect(AZURE);
    const token = (accessToken, seconds) => ({ accessToken, expires_on: Math.round(Date.now() / 1000) + seconds });
    printer(folder, "az", [token("token-1", 0), token("token-2", 3600)]);
    vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
    onTestFinished(() => vi.unstubAllEnvs());
    const env = { AZURE_TOKEN_CREDENTIALS: "AzureCliCredential" };
    expect([await call(env), await call(env), await call(env)]).toMatchObject([HELLO, HELLO, HELLO]);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([1, 2, 2].map((n) => `Bearer token-${n}`));
  });
});

test.each([BEDROCK, VERTEX, AZURE])(
  "with no credentials for $platform, nothing is sent and the error says how to sign in",
  async (entry) => {
    const { call, requests } = await connect(entry);
    expect(await call()).toEqual({
      charge: "none",
      failure: { kind: "fatal", message: expect.stringMatching(/^No usable credentials.* login`/) },
    });
    expect(requests).toEqual([]);
  },
);

test.each([
  [BEDROCK, "global.anthropic.claude-sonnet-5-5", 2],
  [BEDROCK, "eu.anthropic.claude-sonnet-5-5", 2.2],
  [BEDROCK, "us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1],
  [BEDROCK, "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-sonnet-5-5", 2.2],
  [VERTEX, "claude-haiku-4-5@20251001", 1.1],
  [{ ...VERTEX, region: "global" }, "claude-sonnet-5-5", 2],
  [AZURE, "gpt-5.6-luna", 0.2],
])("on $platform, %$ has the platform's price", (entry, model, input) => {
  const { price, contextWindow } = pinned({ ...entry, model });
  expect(price.input).toBe(input);
  expect(contextWindow).toBeGreaterThanOrEqual(200_000);
});

test("a region comes from the usual variable, and the vendor's own key and address are left out", () => {
  const env = { AWS_REGION: "us-west-2", ANTHROPIC_BASE_URL: "https://gateway.test" };
  const { baseUrl, apiKeyEnv } = pinned({ ...BEDROCK, region: undefined }, env);
  expect([baseUrl, apiKeyEnv]).toEqual(["https://bedrock-runtime.us-west-2.amazonaws.com", undefined]);
});

test.each([
  [{ ...BEDROCK, region: undefined }, "or set AWS_REGION"],
  [{ ...BEDROCK, region: "elsewhere.test/" }, "the region's id"],
  [{ ...BEDROCK, platform: undefined }, "region is for"],
  [{ ...VERTEX, project: undefined }, "needs a project"],
  [{ ...VERTEX, provider: "openai" }, "no Responses API"],
  [{ ...AZURE, baseUrl: undefined }, "or set AZURE_OPENAI_ENDPOINT"],
  [{ ...AZURE, model: "my-deployment" }, "No price is known for azure/my-deployment"],
])("a mistake is named: %#", (entry, words) => expect(() => pinned(entry)).toThrow(words));
