import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../../../test/support/ports.ts";
import { modernServer } from "../../test/modern-server.js";
import { eventually, withTools } from "../../test/tools.ts";

const EVERYTHING = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
const ODD = readFileSync(join(import.meta.dirname, "../../test/odd-server.js"), "utf8");
/** The reference server has no setting for its interface. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from "node:net"; const { listen } = Server.prototype;
  Server.prototype.listen = function (port, then) { return listen.call(this, port, "127.0.0.1", then); };`;

const odd = (options = {}, env = {}) =>
  withTools({ odd: { command: process.execPath, args: ["server.mjs"], ...options } }, { "server.mjs": ODD }, env);
const failure = (text) => ({ result: { text: expect.stringMatching(text), isError: true } });
const dataOf = ({ result }) => JSON.parse(result.text);

async function serveEverything(port) {
  const server = spawn(process.execPath, ["--import", ON_LOOPBACK, EVERYTHING, "streamableHttp"], {
    env: { PORT: port },
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  let printed = "";
  server.stderr.on("data", (text) => (printed += text));
  await eventually(() => printed).toContain("listening");
  return () => server.kill("SIGKILL") && once(server, "exit");
}

test("the reference server works over stdio and HTTP, and may drop out and return", async () => {
  const port = await freePort();
  const stop = await serveEverything(port);
  const { list, review, call } = withTools({
    near: { command: process.execPath, args: [EVERYTHING, "stdio"] },
    far: { url: `http://127.0.0.1:${port}/mcp` },
  });
  const { tools } = await list();
  for (const { parameters } of tools) expect([parameters.type, parameters.$schema]).toEqual(["object", undefined]);
  for (const source of ["near", "far"]) {
    expect(await review(`${source}_get-sum`, { a: 1, b: 2 })).toEqual({
      arguments: { a: 1, b: 2 },
      needsApproval: false,
    });
    expect(await review(`${source}_get-sum`, { a: 1 })).toEqual({ problem: expect.stringContaining('property "b"') });
    expect(await call(`${source}_echo`, { message: "é" })).toEqual({ result: { text: "Echo: é" } });
    expect(await call(`${source}_echo`, {})).toEqual(failure(/message/));
    expect((await call(`${source}_get-tiny-image`)).result.attachments).toEqual([
      { base64: expect.stringMatching(/^iVBORw0KGgo/), mediaType: "image/png" },
    ]);
  }

  await stop();
  expect(await call("far_echo", { message: "gap" })).toEqual(failure(/did not run: .*ECONNREFUSED/));
  await serveEverything(port);
  expect(await call("far_echo", { message: "back" })).toEqual({ result: { text: "Echo: back" } });
});

test("a server that speaks only revision 2026-07-28 works over stdio and HTTP", async () => {
  const handler = createMcpHandler(modernServer, { legacy: "reject" });
  const server = createServer(getRequestListener(handler.fetch, { overrideGlobalObjects: false })).listen(
    0,
    "127.0.0.1",
  );
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { list, review, call } = withTools({
    near: { command: process.execPath, args: [join(import.meta.dirname, "../../test/modern-server.js"), "stdio"] },
    far: { url: `http://127.0.0.1:${server.address().port}/mcp` },
  });
  await list();
  for (const source of ["near", "far"]) {
    expect(await review(`${source}_stock`, { region: "eu" })).toMatchObject({ needsApproval: false });
    expect(await call(`${source}_stock`, { region: "eu" })).toEqual({
      result: { text: 'In stock.\n{"region":"eu","key":"key-1"}' },
    });
    expect(await call(`${source}_confirm`)).toEqual(failure(/asks for further input/));
  }
});

test("odd entries get an alias or a warning, in an order that the server cannot change", async () => {
  const { list, call, review, tools, write } = odd();
  const first = await list(["search"]);
  const names = first.tools.map(({ name }) => name);
  const alias = names.at(-1);
  expect(names).toEqual(["env", "exit", "hang", "match", "odd_search", "put", "refuse", alias]);
  expect([alias, tools[alias].original.length]).toEqual([expect.stringMatching(/^shop_orders_\w{52}$/), 90]);
  expect(first.warnings).toEqual([
    'The tools of "odd": an entry is left out: it has no name.',
    'The tools of "odd": word is left out: its schema is not of an object.',
  ]);
  const before = dataOf(await call(alias, { n: 1 }));
  expect(before).toMatchObject({
    name: tools[alias].original,
    arguments: { n: 1 },
    _meta: { idempotencyKey: "key-1" },
  });
  for (const [name, needsApproval, idempotent] of [
    ["env", false, true],
    ["put", true, true],
    ["exit", true, false],
  ]) {
    expect({ ...tools[name], ...(await review(name)) }).toMatchObject({ needsApproval, idempotent });
  }
  expect(await review("match", { text: `${"a".repeat(60)}!` })).toHaveProperty("arguments");

  write("reversed", "");
  write("server.mjs", `${ODD}// edited`);
  expect(await list(["search"])).toEqual(first);
  expect(dataOf(await call("env")).pid).not.toBe(before.pid);
});

test("the config overrules the server, and a misspelt name waives nothing", async () => {
  const { list, review, config } = odd({ needsApproval: ["env"] });
  await list();
  expect([await review("env"), await review("put")]).toMatchObject([{ needsApproval: true }, { needsApproval: false }]);
  config.sources.odd = { ...config.sources.odd, needsApproval: ["putt"] };
  await expect(list()).rejects.toThrow('Did you mean "put"?');
});

test("a server sees only its own variables, and one that exits is half-done once", async () => {
  const env = { LOGIN: "correct horse", OTHER: "private", HOME: "/home/me" };
  const { list, call, read, write, config } = odd({ env: { SHOP_LOGIN: `\${LOGIN}` } }, env);
  await list();
  expect(dataOf(await call("env")).env).toEqual({ PATH: process.env.PATH, HOME: "/home/me", SHOP_LOGIN: "[LOGIN]" });
  expect(await call("refuse")).toEqual(failure(/Not here/));
  write("down", "");
  expect(await call("exit")).toEqual({ halfDone: expect.stringContaining("exited with code 1") });
  expect(await call("put")).toEqual(failure(/did not run: .*code 3. It printed:\ncannot log in with \[LOGIN\]/));
  rmSync(join(config.folder, "down"));
  expect(dataOf(await call("put")).name).toBe("put");
  expect(read("calls")).toBe("env\nexit\nput\n");
});

test.each([
  [{ command: "sleep", args: ["600"], timeout: "200ms" }, "handshake: it gave no answer in 0.2 s"],
  [{ command: "./absent" }, "its command was not found"],
  [{ command: "sleep", env: { KEY: `\${ABSENT}` } }, "KEY needs the variable ABSENT, which is not set"],
])("%j is refused at the start", async (source, words) => {
  const error = await withTools({ shop: source })
    .list()
    .catch((error) => error);
  expect(error).toMatchObject({ at: ["tools", "shop"], message: expect.stringContaining(words) });
  expect(error.message).toContain('"shop"');
});

test("over HTTP, a session may expire, and only a call that may have begun is half-done", async () => {
  const calls = [];
  let session = 1;
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const headers = { "content-type": "application/json", "mcp-session-id": `${session}` };
    const answer = (result) => response.writeHead(200, headers).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    const serverInfo = { name: "shop", version: "1" };
    if (method === "initialize") return answer({ ...params, capabilities: { tools: {} }, serverInfo });
    if (request.headers["mcp-session-id"] !== `${session}`) return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method !== "tools/call") return answer(method === "ping" ? {} : { tools: [{ name: "act" }] });
    const { how } = params.arguments;
    calls.push(how);
    if (typeof how === "number") response.writeHead(how).end();
    if (how === "reset") request.socket.destroy();
    if (how === "cut") response.writeHead(200, { "content-type": "text/event-stream" }).end();
    if (how === "tell")
      answer({ content: [{ type: "text", text: `${request.headers.authorization} ${request.url}` }] });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://me:password1@127.0.0.1:${server.address().port}/mcp?token=abcdefgh`;
  const { list, call } = withTools({ shop: { url, timeout: "2s" } });
  await list();

  session++;
  expect(await call("act", { how: "tell" })).toEqual({ result: { text: "Basic [credentials] /mcp?token=[token]" } });
  expect(await call("act", { how: 429 })).toEqual(failure(/did not run: .*HTTP 429/));
  for (const [how, why] of [
    [502, "HTTP 502"],
    ["reset", "connection failed"],
    ["cut", "ended before"],
    ["hang", "timeout of 2s"],
  ]) {
    expect(await call("act", { how })).toEqual({ halfDone: expect.stringContaining(why) });
  }
  expect(calls).toEqual(["tell", 429, 502, "reset", "cut", "hang"]);
});
