import { createServer } from "node:net";
import { expect, test } from "vitest";
import { connect, modelOf, PROVIDERS, requestOf } from "../../../test/support/model-server/client.ts";
import {
  INNER_HOST,
  listen,
  makeCertificates,
  PROXY_CREDENTIALS,
  PROXY_PASSWORD,
  startProxy,
  withTls,
} from "../../../test/support/proxy.ts";
import { renderRequest, send } from "./index.ts";

function call(baseUrl, env, signal = new AbortController().signal) {
  const model = modelOf("openai", { baseUrl });
  return send(model, renderRequest(model, requestOf()), { apiKey: "sk-test-secret", env, signal });
}
const unsent = (kind, words) => ({ failure: { kind, message: expect.stringMatching(words) }, charge: "none" });

async function behindProxy(script = () => ({ text: "Hi" })) {
  const [{ server }, proxy, certificates] = [await connect("openai", script), await startProxy(), makeCertificates()];
  const secure = `https://${INNER_HOST}:${await withTls(server.url, certificates)}/v1`;
  const env = { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: certificates.ca };
  return { server, proxy, certificates, env, secure, plain: `${server.url.replace("127.0.0.1", INNER_HOST)}/v1` };
}

test("a call goes through the proxy, itself with or without TLS, unless NO_PROXY names its server", async () => {
  const { server, proxy, certificates, env, secure, plain } = await behindProxy();
  const overTls = Object.assign(new URL(proxy.url), {
    protocol: "https:",
    port: await withTls(proxy.url, certificates),
  });
  const byAddress = secure.replace(INNER_HOST, "127.0.0.1");
  for (const url of [proxy.url, overTls.href]) {
    for (const baseUrl of [secure, byAddress, plain])
      expect(await call(baseUrl, { ...env, HTTPS_PROXY: url, HTTP_PROXY: url })).toMatchObject({
        reply: { text: "Hi" },
      });
  }
  expect(await call(byAddress, { ...env, no_proxy: "127.0.0.0/8" })).toHaveProperty("reply");
  expect([proxy.seen.length, server.requests.length]).toEqual([6, 7]);
  expect(JSON.stringify(server.requests)).not.toContain(PROXY_CREDENTIALS);
});

test("calls share a tunnel, unless they trust other certificates", async () => {
  const { proxy, env, secure } = await behindProxy();
  for (let i = 0; i < 3; i++) expect(await call(secure, env)).toHaveProperty("reply");
  expect(proxy.seen).toHaveLength(1);
  expect(await call(secure, { ...env, NODE_EXTRA_CA_CERTS: "" })).toEqual(unsent("fatal", /NODE_EXTRA_CA_CERTS/));
});

test("a call that a proxy or a certificate stops costs nothing, and names the fix", async () => {
  const { server, proxy, env, secure, plain } = await behindProxy();
  const answering = async (line) =>
    `127.0.0.1:${await listen(createServer((socket) => socket.once("data", () => socket.end(line))))}`;
  const wrong = `http://ann:hunter2@${proxy.address}`;
  for (const [baseUrl, changes, kind, words] of [
    [secure, { HTTPS_PROXY: wrong }, "fatal", /^(?!.*hunter2).*407.*password in HTTPS_PROXY/],
    [plain, { HTTP_PROXY: wrong }, "fatal", /407.*password in HTTP_PROXY/],
    [secure, { HTTPS_PROXY: await answering("HTTP/1.1 403 No\r\n\r\n") }, "fatal", /allow models.test/],
    [secure, { HTTPS_PROXY: await answering("HTTP/1.1 504 Late\r\n\r\n") }, "transient", /proxy answered 504/],
    [secure, { HTTPS_PROXY: await answering("") }, "transient", /HTTPS_PROXY.*was not made/],
    [secure, { HTTPS_PROXY: "socks5://127.0.0.1" }, "fatal", /not the address of an HTTP proxy/],
    [secure, { NODE_EXTRA_CA_CERTS: "" }, "fatal", /NODE_EXTRA_CA_CERTS/],
    [secure.replace(INNER_HOST, "other.test"), {}, "transient", /does not match/],
  ]) {
    expect(await call(baseUrl, { ...env, ...changes })).toEqual(unsent(kind, words));
  }
  expect(server.requests).toEqual([]);
});

test("a cancel ends the wait for a silent proxy", async () => {
  const cancel = new AbortController();
  const port = await listen(createServer((socket) => socket.once("data", () => cancel.abort())));
  const outcome = await call(`https://${INNER_HOST}`, { HTTPS_PROXY: `127.0.0.1:${port}` }, cancel.signal);
  expect(outcome).toEqual(unsent("transient", "cancelled"));
});

test("a call that breaks off behind a proxy may have been charged for, and no error quotes the password", async () => {
  const answers = [
    { raw: (response) => response.destroy() },
    { status: 400, body: `${PROXY_CREDENTIALS} ${PROXY_PASSWORD}` },
  ];
  const { env, secure } = await behindProxy(() => answers.shift());
  expect((await call(secure, env)).charge).toBe("unknown");
  expect((await call(secure, env)).failure.message).toMatch(/: \[key\] \[key\]$/);
});

test.each(PROVIDERS)(
  "%s sends a model's headers, query and extra fields, and hides the secret ones",
  async (provider) => {
    const { server, call } = await connect(provider, ({ headers }) => ({ status: 400, body: headers["api-key"] }), {
      effort: "low",
      headers: { "X-Team": "search", "User-Agent": "mine" },
      headersEnv: { "api-key": "OWN_KEY" },
      query: { "api-version": "2026-03-01", tag: "a&b" },
      extra: { provider: { sort: "price" }, reasoning: { summary: "auto" } },
    });
    expect((await call({}, { env: { OWN_KEY: " own-secret\n" } })).failure.message).toMatch(/400: \[key\]/);
    expect(server.requests).toMatchObject([
      {
        search: "?api-version=2026-03-01&tag=a%26b",
        headers: { "x-team": "search", "user-agent": "mine", "api-key": "own-secret" },
        body: {
          provider: { sort: "price" },
          reasoning: { summary: "auto", ...(provider === "openai" && { effort: "low" }) },
        },
      },
    ]);
    expect(await call({}, { env: { OWN_KEY: "a\r\nb: c" } })).toEqual(unsent("fatal", "Set OWN_KEY again"));
  },
);
