import type { Context, ContextPolicy, ContextSetting, FileRef } from "@errand/protocol";
import { auto } from "../policies/auto.ts";
import { mask } from "../policies/mask.ts";
import { summary } from "../policies/summary.ts";
import { contextFrom, type Facts } from "./size.ts";
import { inThread } from "./threads.ts";

/** What it gives has not been checked yet. */
export type Policy = (facts: Facts, summarize: Context["summarize"]) => Promise<unknown>;

const QUICK: Record<string, ContextPolicy> = { auto, mask, summary };

/**
 * Undefined for `full`. A user's policy runs in a thread, where it can be ended, and so does `state`, as a task's
 * schema may be slow. One `run`'s agents share that thread.
 */
export function policyOf(
  { policy, module }: ContextSetting,
  run: string,
  read: (module: FileRef) => Promise<string>,
): Policy | undefined {
  if (module) return inThread(`${run} ${module.hash}`, () => read(module));
  if (policy === "state") return inThread(`${run} state`, async () => undefined);
  const quick = QUICK[policy];
  return quick && (async (facts, summarize) => quick(contextFrom(facts, summarize)));
}
