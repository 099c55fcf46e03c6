// The host, as a thread of the user's program. ../thread.js loads this file's bundle.
import { parentPort, workerData } from "node:worker_threads";
import { App } from "@errand/app";
import { inert } from "@errand/protocol";
import { serveLibrary } from "./index.ts";

const warn = (warning: string): void => console.error(`warning: ${inert(warning)}`);

await serveLibrary(new App({ cwd: workerData.cwd, env: process.env, warn }), {
  listen: (onLine) =>
    new Promise<void>((end) => parentPort?.on("message", (line) => (line === null ? end() : onLine(line)))),
  send: (line) => parentPort?.postMessage(line),
});
// In a thread, this ends only the thread.
process.exit();
