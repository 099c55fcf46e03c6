import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { makeCertificates, startProxy, withTls } from "../../../test/support/proxy.ts";
import { redirect, startSite } from "../../../test/support/site.ts";
import { fetchPage } from "./page.ts";

async function siteWith(pages) {
  const site = await startSite(pages);
  return { ...site, get: (path, more) => fetchPage(site.url + path, { network: {}, private: [site.host], ...more }) };
}
const textOf = ({ file }) => file.text ?? `${file.content}`;
const latin1 = (text) => Buffer.from(text, "latin1");

test.each([
  [{ "content-encoding": "gzip" }, gzipSync("café"), "a.txt"],
  [{ "content-encoding": "deflate" }, deflateSync("café"), "a.txt"],
  [{ "content-encoding": "br" }, brotliCompressSync("café"), "a.txt"],
  [{ "content-type": 'text/csv; charset="ISO-8859-1"' }, latin1("café"), "a.csv"],
  [{ "content-type": "text/html" }, latin1("café"), "a.html"],
  [{ "content-type": "text/html" }, Buffer.from('<meta charset="macintosh">caf\x8e', "latin1"), "a.html"],
  [{ "content-type": "text/html; charset=utf-8" }, '<meta charset="koi8-r">café', "a.html"],
  [{ "content-type": "application/ld+json" }, '"<meta charset=koi8-r>café"', "a.json"],
  [{ "content-type": "text/plain; charset=utf-16le" }, Buffer.from("café", "utf16le"), "a.txt"],
  [{ "content-type": "text/plain; charset=nonsense" }, "\ufeffcafé", "a.txt"],
])("reads a page that is sent with %j", async (headers, body, name) => {
  const page = await (await siteWith({ "/a": [200, headers, body] })).get("/a");
  expect([page.name, textOf(page)]).toEqual([name, expect.stringContaining("café")]);
});

test("keeps a binary file's bytes, and each address on the way to it", async () => {
  const content = Buffer.from([0, 255, 1, 2]);
  const moved = redirect(Buffer.from("é/../ü.dat").toString("latin1"));
  const { get, url } = await siteWith({ "/a": moved, "/%C3%BC.dat": [200, {}, content] });
  const urls = [`${url}/a`, `${url}/%C3%BC.dat`];
  expect(await get("/a#top")).toEqual({ name: "ü.dat", file: { content, binary: true, urls } });
});

test("sends nothing to a private address that the config does not name, however it is written or reached", async () => {
  const other = await startSite({ "/": "secret" });
  const port = new URL(other.url).port;
  const { get, host } = await siteWith({ "/a": redirect(other.url) });
  await expect(get("/a")).rejects.toThrow(/redirects to .*127.0.0.1 is not a public address/);
  await expect(get("/a", { hosts: [host], private: [host, other.host] })).rejects.toThrow("not among the hosts");
  for (const name of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
    await expect(fetchPage(`http://${name}:${port}/`, { network: {}, private: [host] })).rejects.toThrow(
      "not a public",
    );
  expect(other.seen).toEqual([]);
  expect(textOf(await fetchPage(`http://localhost:${port}/`, { network: {}, private: [other.host] }))).toBe("secret");
});

test("stops at each limit, and names a server's failure", async () => {
  const { get } = await siteWith({
    "/loop": redirect("/loop"),
    "/packed": [200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(21 * 2 ** 20))],
    "/stalls": (_, response) => response.write("a"),
    "/cut": (_, response) => response.writeHead(200, { "content-length": 9 }).write("a", () => response.destroy()),
  });
  await expect(get("/loop")).rejects.toThrow("more than 10 times");
  await expect(get("/packed")).rejects.toThrow("larger than 20 MB");
  await expect(get("/stalls", { limits: { timeMs: 50 } })).rejects.toThrow("longer than 0.05 s");
  await expect(get("/cut")).rejects.toThrow("the connection failed");
  await expect(get("/gone")).rejects.toThrow("the server answered 404 Not Found.");
});

test("goes through the proxy, trusts the network's certificates, and keeps the address rule", async () => {
  const [site, proxy, certificates] = [await startSite({ "/": "hello" }), await startProxy(), makeCertificates()];
  const secure = `127.0.0.1:${await withTls(site.url, certificates)}`;
  const network = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: certificates.ca };
  const options = { network, private: [site.host, secure] };
  await expect(fetchPage(site.url, { network })).rejects.toThrow("not a public address");
  for (const url of [site.url, `https://${secure}`]) expect(textOf(await fetchPage(url, options))).toBe("hello");
  expect(proxy.seen).toEqual([`GET ${site.url}/`, `CONNECT ${secure}`]);
  await expect(fetchPage(`https://${secure}`, { ...options, network: {} })).rejects.toThrow("NODE_EXTRA_CA_CERTS");
  for (const url of [site.url, `https://${secure}`]) {
    const unknown = { HTTP_PROXY: proxy.address, HTTPS_PROXY: proxy.address };
    await expect(fetchPage(url, { ...options, network: unknown })).rejects.toThrow(/proxy/i);
  }
});
