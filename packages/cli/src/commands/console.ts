import { once } from "node:events";
import type { App } from "@errand/app";
import { serveConsole } from "@errand/console";
import { BUILD } from "@errand/stack/build";
import { type JsonFlag, print, tell } from "../view/terminal.ts";

/** `errand console` */
export async function serve(app: App, { json, port = 0 }: JsonFlag & { port?: number }): Promise<number> {
  const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
  await using server = await serveConsole(app, { port, bundles: BUILD });
  if (json) print(JSON.stringify({ url: server.url }));
  else print(`The console is at ${server.url}`);
  tell("Whoever has this link on this machine can read and steer your runs. Ctrl-C ends it, and leaves them running.");
  await stopped;
  return 0;
}
