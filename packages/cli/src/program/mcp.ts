import type { Command } from "commander";
import { tell } from "../view/terminal.ts";
import { type Add, appFor, subject } from "./adding.ts";

/** The commands that serve other programs. */
export function addMcp(add: Add): void {
  const mcp = add(
    "mcp [DIR]",
    "offer a folder's tasks to an MCP client, over stdio",
    "mcp tasks",
    [],
    async (c, app) => {
      await (await import("@errand/mcp")).serveMcp(app, subject(c), tell);
      return 0;
    },
  );
  mcp.parent?.command("library", { hidden: true }).action(async (_, c: Command) => {
    await (await import("@errand/sdk/host")).serveLibrary(await appFor(c));
  });
}
