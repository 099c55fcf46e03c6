import { once } from "node:events";
import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { App } from "@errand/app";
import { openJudge } from "@errand/app/load";
import { count, oneLine, UsageError } from "@errand/protocol";
import { packageVersion } from "@errand/stack/build";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Tools } from "./tools.ts";

/** TaskFolder a folder's tasks over stdio, until stdin ends or stdout fails. The runs go on after that. */
export async function serveMcp(app: App, path: string, tell: (news: string) => void): Promise<void> {
  const { warn } = app;
  if (!statSync(app.resolve(path), { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${path} is not a folder. Name one that holds tasks, or make one with \`errand init\`.`);
  const folder = realpathSync(app.resolve(path));
  // A folder of tasks may have come from anybody, so its config is never taken unasked.
  if (!(await app.loadConfig()) && existsSync(join(folder, "errand.yaml")))
    warn(
      `There is no config in the working folder. To use the one in ${path}, add --config ${join(folder, "errand.yaml")}`,
    );

  await using judge = openJudge();
  const tools = new Tools(app, judge, folder);
  const { length } = await tools.tasks();
  if (length === 0) warn(`There is no task under ${folder} yet. \`errand init NAME\` makes one.`);
  else tell(`Offering ${count(length, "task")} under ${oneLine(folder)}, over stdio.`);

  const serving = serveStdio(
    () => {
      // McpServer wants its tools registered ahead, and these are whatever the folder holds at each request.
      const server = new Server({ name: "errand", version: packageVersion() }, { capabilities: { tools: {} } });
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
}
