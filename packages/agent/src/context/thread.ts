// The program of a thread that runs one policy.
import { SourceMap } from "node:module";
import { workerData } from "node:worker_threads";
import { type Context, type ContextPolicy, messageOf } from "@errand/protocol";
import { serveCalls } from "@errand/threads";
import { state } from "../policies/state.ts";
import { NoSummary } from "./cut.ts";
import { contextFrom, type Facts } from "./size.ts";
import type { SummaryAnswer } from "./threads.ts";

async function load(code: string): Promise<ContextPolicy> {
  const exports: Record<string, unknown> = await import(
    `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`
  );
  const found = [exports.default, exports.policy].find((value) => typeof value === "function");
  if (!found) throw new Error("its module exports no function as `default` or `policy`.");
  return found as ContextPolicy;
}

/** The innermost line of the user's own code in an error's stack. */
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

/** The user's module loads within the first call, so that the deadline covers a module that hangs as it loads. */
let loading: Promise<ContextPolicy> | undefined;

serveCalls(async (facts: Facts, callBack) => {
  const summarize: Context["summarize"] = async (turns, instructions) => {
    const answer = (await callBack([turns, instructions])) as SummaryAnswer;
    if ("noSummary" in answer) throw new NoSummary(answer.noSummary);
    return answer.summary;
  };
  try {
    loading ??= workerData === undefined ? Promise.resolve(state) : load(workerData);
    return await (await loading)(contextFrom(facts, summarize));
  } catch (error) {
    // A policy that cannot have its summary cuts nothing.
    if (error instanceof NoSummary) return undefined;
    throw new Error(messageOf(error) + placeOf(error, workerData));
  }
});
