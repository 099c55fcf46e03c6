// An MCP server that speaks only revision 2026-07-28.
import { fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export function modernServer() {
  const server = new McpServer({ name: "modern", version: "1" });
  const inputSchema = fromJsonSchema({
    type: "object",
    properties: { region: { type: "string", "x-mcp-header": "Region" } },
  });
  server.registerTool("stock", { inputSchema, annotations: { readOnlyHint: true } }, ({ region }, { mcpReq }) => ({
    content: [{ type: "text", text: "In stock." }],
    structuredContent: { region, key: mcpReq._meta.idempotencyKey },
  }));
  server.registerTool("confirm", {}, () => inputRequired({ requestState: "unconfirmed" }));
  return server;
}

if (process.argv[2] === "stdio") serveStdio(modernServer, { legacy: "reject" });
