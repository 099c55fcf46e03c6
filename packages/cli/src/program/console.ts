import { type Add, whole } from "./adding.ts";

export function addConsole(add: Add): void {
  add(
    "console",
    "serve a local page that shows every run, its cost and what waits for you",
    "console --port 7070",
    [whole("--port <N>", "on 127.0.0.1 (default: a free one)", 0, 65_535)],
    async (c, app) => (await import("../commands/console.ts")).serve(app, c.optsWithGlobals()),
  );
}
