import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@errand/client";
import { count, UsageError } from "@errand/protocol";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { packageFile } from "../build.ts";
import { Runs } from "../library/runs.ts";
import { Tools } from "../mcp/tools.ts";
import { oneLine, tell, warn } from "../view/terminal.ts";

/** `errand mcp`. It serves until stdin ends or stdout fails, and its runs go on after that. */
export async function mcp(path: string, { config }: { config?: string }): Promise<number> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${path} is not a folder. Name one that holds tasks, or make one with \`errand init\`.`);
  const folder = realpathSync(path);
  // A folder of tasks may have come from anybody, so its config is never taken unasked.
  if (!(await loadConfig(config)) && existsSync(join(folder, "errand.yaml")))
    warn(
      `There is no config in the working folder. To use the one in ${path}, add --config ${join(folder, "errand.yaml")}`,
    );

  await using runs = new Runs(config);
  const tools = new Tools(runs, folder, config);
  const { length } = await tools.tasks();
  if (length === 0) warn(`There is no task under ${folder} yet. \`errand init NAME\` makes one.`);
  else tell(`Offering ${count(length, "task")} under ${oneLine(folder)}, over stdio.`);

  const { version }: { version: string } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const serving = serveStdio(
    () => {
      // McpServer wants its tools registered ahead, and these are whatever the folder holds at each request.
      const server = new Server({ name: "errand", version }, { capabilities: { tools: {} } });
      server.setRequestHandler("tools/list", async () => ({ tools: await tools.list() }));
      server.setRequestHandler("tools/call", ({ params }, context) =>
        tools.call(params.name, params.arguments, context),
      );
      return server;
    },
    { onerror: ({ message }) => warn(message) },
  );
  await Promise.race([once(process.stdin, "end"), once(process.stdout, "error")]);
  await serving.close();
  return 0;
}
