// An MCP server over stdio that does what no SDK would let one do.
import { appendFileSync, existsSync } from "node:fs";
import { createInterface } from "node:readline";

if (existsSync("down")) {
  console.error(`cannot log in with ${process.env.SHOP_LOGIN}`);
  process.exit(3);
}

const tool = (name, rest) => ({ name, inputSchema: { type: "object" }, ...rest });
const tools = [
  tool(`shop.${"orders.".repeat(11)}list.all`),
  tool("word", { inputSchema: { type: "string" } }),
  tool("env", { annotations: { readOnlyHint: true } }),
  tool("put", { annotations: { idempotentHint: true } }),
  tool("match", { inputSchema: { properties: { text: { pattern: "^(a+)+$" } } } }),
  ...["search", "hang", "exit", "refuse"].map((name) => tool(name)),
  null,
];
if (existsSync("reversed")) tools.reverse();

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
console.log('Listening.\n{"level":"info"}');
setInterval(() => {}, 1000);

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "odd", version: "1" };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === "tools/list") {
    send({ id, result: params.cursor ? { tools: tools.slice(4) } : { tools: tools.slice(0, 4), nextCursor: "4" } });
  } else if (method === "tools/call" && params.name !== "refuse") {
    appendFileSync("calls", `${params.name}\n`);
    appendFileSync("lines", `${line}\n`);
    if (params.name === "exit") process.exit(1);
    const structuredContent = { ...params, pid: process.pid, env: process.env };
    if (params.name !== "hang") send({ id, result: { content: [], structuredContent } });
  } else if (id !== undefined) send({ id, error: { code: -32601, message: "Not here" } });
}
