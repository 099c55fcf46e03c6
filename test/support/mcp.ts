import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { cleanEnv, ROOT } from "./project.ts";

/** A client of `errand mcp` in a project. */
export async function clientOf({ options }, folder) {
  const client = new Client({ name: "test", version: "1" });
  // Anything but the protocol on stdout would be one.
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const args = [join(ROOT, "bin/errand.js"), "mcp", folder];
  const env = { ...cleanEnv(), ...options.env };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: options.cwd, env, stderr: "ignore" }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  const use = (name, args, more) => client.callTool({ name, arguments: args }, more);
  return {
    client,
    use,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    outcome: async (...given) => (await use(...given)).structuredContent,
  };
}
