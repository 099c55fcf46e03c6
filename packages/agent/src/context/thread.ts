// The program of a thread that runs one policy.
import { once } from "node:events";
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
    port.postMessage({ threw: messageOf(error), noSummary: error instanceof NoSummary } satisfies Said);
  }
});
