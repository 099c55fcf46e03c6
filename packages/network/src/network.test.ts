import { createServer } from "node:http";
import { expect, test } from "vitest";
import { INNER_HOST, listen, makeCertificates, startProxy, withTls } from "../../../test/support/proxy.ts";
import { explainFetchFailure, fetchWith, networkOf, proxyFor, withNetwork } from "./index.ts";

const via = (url, env) => proxyFor(new URL(url), networkOf(env))?.origin;
const both = { HTTPS_PROXY: "secure.test:3128", HTTP_PROXY: "http://plain.test" };

test("each scheme has its variable, and the name in lower case comes first", () => {
  expect([via("https://a.test", both), via("http://a.test", both)]).toEqual([
    "http://secure.test:3128",
    "http://plain.test",
  ]);
  expect(via("https://a.test", { ...both, https_proxy: "https://lower.test" })).toBe("https://lower.test");
  expect(via("https://a.test", { HTTP_PROXY: "plain.test", HTTPS_PROXY: "" })).toBeUndefined();
  expect(withNetwork({ http_proxy: "old", A: "a" }, { NO_PROXY: "b" })).toEqual({
    A: "a",
    NO_PROXY: "b",
    no_proxy: "b",
  });
});

test.each([
  ["*", "a.test", undefined],
  ["x.test, A.test", "api.a.test", "data.test"],
  [".a.test", "a.test", "b.test"],
  ["x.test *.a.test", "api.a.test.", "a.test.b.test"],
  ["a.test:443", "a.test", "a.test:8443"],
  ["10.0.0.0/8,1.2.3.4/99", "10.1.2.3", "11.1.2.3"],
  ["2.3,10.1.2.3", "10.1.2.3:8443", "10.0.2.3"],
  ["fd00::/8", "[fd00::1]", "[fe00::1]"],
  ["[fd00::1]:8443", "[fd00::1]:8443", "[fd00::1]"],
])("NO_PROXY=%s covers %s, and not %s", (NO_PROXY, covered, other) => {
  expect(via(`https://${covered}`, { ...both, NO_PROXY })).toBeUndefined();
  if (other) expect(via(`https://${other}`, { ...both, NO_PROXY })).toBeDefined();
});

test("a server on this machine is not asked for from a proxy on another", () => {
  for (const host of ["localhost:11434", "127.0.0.1", "[::1]"]) expect(via(`http://${host}`, both)).toBeUndefined();
  expect(via("http://localhost", { HTTP_PROXY: "127.0.0.1:3128" })).toBe("http://127.0.0.1:3128");
});

test.each(["socks5://ann:hunter2@proxy.test", "http://ann:1/hunter2@proxy.test", "ann:hunter2@"])(
  "%s is refused, and not quoted",
  (HTTPS_PROXY) => expect(() => via("https://a.test", { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is not(?!.*hunter2)/),
);

test("fetch takes the proxy and the certificates, and says which of them is wrong", async () => {
  const [proxy, certificates] = [await startProxy(), makeCertificates()];
  const port = await listen(createServer((_, response) => response.end("hello")));
  const secure = await withTls(`http://127.0.0.1:${port}`, certificates);
  const network = { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: certificates.ca };
  const get = (url, changes) =>
    fetchWith({ ...network, ...changes })(url).then((answer) => answer.text(), explainFetchFailure);
  const urls = [`https://${INNER_HOST}:${secure}`, `http://${INNER_HOST}:${port}/a?b`];

  for (const url of urls) expect(await get(url)).toBe("hello");
  expect(await get(`https://127.0.0.1:${secure}`, { NO_PROXY: "127.0.0.1" })).toBe("hello");
  expect(proxy.seen).toEqual([`CONNECT ${INNER_HOST}:${secure}`, `GET ${urls[1]}`]);
  expect(await get(urls[0], { NODE_EXTRA_CA_CERTS: "" })).toContain("NODE_EXTRA_CA_CERTS");
  for (const url of urls)
    expect(await get(url, { HTTPS_PROXY: proxy.address, HTTP_PROXY: proxy.address })).toMatch(/proxy.*407/);
});
