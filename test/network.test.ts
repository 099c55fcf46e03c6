import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "./support/model-server.ts";
import { ANSWER, ANSWER_TASK, call, DONE, gate, start, steps, useHome } from "./support/project.ts";
import {
  INNER_HOST,
  listen,
  makeCertificates,
  PROXY_CREDENTIALS,
  PROXY_PASSWORD,
  startProxy,
  withTls,
} from "./support/proxy.ts";

const { home, project } = useHome();
const runWith = ({ options }, env, args = ["run", ".", "--json"]) =>
  start(args, { ...options, env: { ...options.env, ...env } }).done;

/** An MCP server with one tool, which also answers a plain GET. */
const shop = () =>
  createServer(async (request, response) => {
    if (request.url === "/stock") return response.end("7 in stock");
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    const result = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "shop", version: "1" },
      },
      ping: {},
      "tools/list": {
        tools: [{ name: "price", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }],
      },
      "tools/call": { content: [{ type: "text", text: "12 euros" }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: "Not here" } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });

test("models, MCP servers and tools work behind a company's proxy and CA, and no secret is kept", async () => {
  const [proxy, certificates] = [await startProxy(), makeCertificates()];
  const inner = async (url) => `https://${INNER_HOST}:${await withTls(url, certificates)}`;
  const server = await startModelServer(
    steps({ strong: [[call("price"), call("stock"), call("delegate", { task: "Look." })], ANSWER], cheap: [DONE] }),
  );
  onTestFinished(() => server.close());
  const [baseUrl, shopUrl] = [`${await inner(server.url)}/v1`, await inner(`http://127.0.0.1:${await listen(shop())}`)];
  const model = { baseUrl, headersEnv: { "x-workspace": "WORKSPACE" }, headers: { "x-team": "search" } };
  const company = await project({
    task: { ...ANSWER_TASK, tools: ["shop", "own"] },
    models: { strong: model, cheap: model },
    config: { tools: { shop: { url: `${shopUrl}/mcp` }, own: { module: "tools.js" } } },
    files: {
      "tools.js": `export const stock = { description: "Counts.", needsApproval: false, inputSchema: { type: "object" },
        execute: async () => [await (await fetch("${shopUrl}/stock")).text(), process.env.HTTPS_PROXY].join() };`,
    },
  });
  const env = {
    HTTPS_PROXY: proxy.url,
    NODE_EXTRA_CA_CERTS: relative(company.folder, certificates.ca),
    WORKSPACE: "workspace-secret",
  };

  expect(await runWith(company, { ...env, WORKSPACE: "" })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/WORKSPACE is not set/),
  });
  // The stack is already running, with none of these variables.
  await company.errand("runs");
  const { json: run } = await runWith(company, env, ["run", ".", "--json", "--record", "recording.json"]);
  expect(run.status).toBe("accepted");
  expect(server.requests.map(({ headers }) => headers["x-workspace"])).toEqual(Array(3).fill(env.WORKSPACE));
  expect(server.requests.at(-1).results.slice(0, 2)).toEqual(["12 euros", expect.stringMatching(/^7 in stock/)]);

  const recording = readFileSync(join(company.folder, "recording.json"), "utf8");
  expect(recording).not.toContain("x-team");
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const kept = [
    recording,
    JSON.stringify(await company.events(run.id)),
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")),
  ];
  for (const secret of [env.WORKSPACE, PROXY_PASSWORD, encodeURIComponent(PROXY_PASSWORD), PROXY_CREDENTIALS])
    expect(kept.some((text) => text.includes(secret))).toBe(false);
});

test("each command brings its own proxy, a running run keeps its own, and that of `errand up` stays", async () => {
  const [first, second, held] = [await startProxy(), await startProxy(), gate()];
  const script = steps({ strong: [() => held.pass().then(() => [call("list_files")]), ANSWER] });
  const folder = await project({ task: ANSWER_TASK, script });
  const counts = () => [first.seen.length, second.seen.length];

  const running = runWith(folder, { HTTP_PROXY: first.url });
  await held.reached;
  expect(await runWith(folder, { HTTP_PROXY: second.url })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/another value of HTTP_PROXY/),
  });
  held.open();
  expect([(await running).code, counts()]).toEqual([0, [2, 0]]);
  expect([(await runWith(folder, { http_proxy: second.url })).code, counts()]).toEqual([0, [2, 2]]);
  expect([(await runWith(folder, { TEST_KEY: "" })).code, counts()]).toEqual([0, [2, 4]]);
  expect([(await runWith(folder, {})).code, counts()]).toEqual([0, [2, 4]]);
  await runWith(folder, { HTTP_PROXY: first.url }, ["up"]);
  expect([(await runWith(folder, {})).code, counts()]).toEqual([0, [4, 4]]);
  expect([(await runWith(folder, { HTTP_PROXY: "" })).code, counts()]).toEqual([0, [4, 4]]);
});
