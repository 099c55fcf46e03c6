// The program of a thread that runs one policy.
import { once } from "node:events";
import { SourceMap } from "node:module";
import { MessageChannel, parentPort, workerData } from "node:worker_threads";
import { type Context, type ContextPolicy, messageOf } from "@errand/protocol";
import { state } from "../policies/state.ts";
import { NoSummary } from "./cut.ts";
import { contextFrom } from "./size.ts";
import type { Heard, Job, Said } from "./threads.ts";

async function load(code: string): Promise<ContextPolicy> {
  const exports: Record<string, unknown> = await import(
    `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`
  );
  const found = [exports.default, exports.policy].find((value) => typeof value === "function");
  if (!found) throw new Error("its module exports no function as `default` or `policy`.");
  return found as ContextPolicy;
}

/** The innermost line of the user's own that led to an error. */
function placeOf(error: unknown, code = ""): string {
  const [, map] = /\/\/# sourceMappingURL=data:application\/json;base64,(.*)\s*$/.exec(code) ?? [];
  if (!map) return "";
  const origins = new SourceMap(JSON.parse(Buffer.from(map, "base64").toString()));
  for (const [, line, column] of String(Object(error).stack).matchAll(/errand:policy:(\d+):(\d+)/g)) {
    const origin = origins.findOrigin(Number(line), Number(column));
    if ("fileName" in origin && !origin.fileName.includes("node_modules"))
      return ` (at ${origin.fileName}:${origin.lineNumber})`;
  }
  return "";
}

const policy: ContextPolicy = workerData === undefined ? state : await load(workerData);

parentPort?.on("message", async ({ facts, port }: Job) => {
  const summarize: Context["summarize"] = async (turns, instructions) => {
    const { port1: mine, port2: theirs } = new MessageChannel();
    port.postMessage({ summarize: [turns, instructions], port: theirs } satisfies Said, [theirs]);
    const [heard] = (await once(mine, "message")) as [Heard];
    mine.close();
    if ("noSummary" in heard) throw new NoSummary(heard.noSummary);
    return heard.summary;
  };
  try {
    port.postMessage({ returned: await policy(contextFrom(facts, summarize)) } satisfies Said);
  } catch (error) {
    port.postMessage({
      threw: messageOf(error) + placeOf(error, workerData),
      noSummary: error instanceof NoSummary,
    } satisfies Said);
  }
});
