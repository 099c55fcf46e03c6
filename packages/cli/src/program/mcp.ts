import { type Add, subject } from "./adding.ts";

/** The commands that serve other programs. */
export function addMcp(add: Add): void {
  const mcp = add("mcp [DIR]", "offer a folder's tasks to an MCP client, over stdio", "mcp tasks", [], async (c) =>
    (await import("../commands/mcp.ts")).mcp(subject(c), c.optsWithGlobals()),
  );
  mcp.parent?.command("library", { hidden: true }).action(async () => {
    process.exitCode = await (await import("../commands/library.ts")).library();
  });
}
