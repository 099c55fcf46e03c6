import type { ContextPolicy, ContextSetting, FileRef } from "@errand/protocol";
import { auto } from "../policies/auto.ts";
import { imagesFirst } from "../policies/images-first.ts";
import { mask } from "../policies/mask.ts";
import { summary } from "../policies/summary.ts";
import { contextFrom, type Policy } from "./size.ts";
import { inThread } from "./threads.ts";

/** `full` is not here, because it never cuts. */
const QUICK: Record<string, ContextPolicy> = {
  auto: imagesFirst(auto),
  mask: imagesFirst(mask),
  summary: imagesFirst(summary),
};

/**
 * A user's policy runs in a thread, where it can be ended if it hangs. So does `state`, because a task's schema may be
 * slow. The agents of one run share that thread.
 */
export function policyOf(
  { policy, module }: ContextSetting,
  run: string,
  read: (module: FileRef) => Promise<string>,
): Policy {
  if (module) return inThread(`${run} ${module.hash}`, () => read(module));
  if (policy === "state") return inThread(`${run} state`, async () => undefined);
  const quick = QUICK[policy];
  return async (facts, summarize) => quick?.(contextFrom(facts, summarize));
}
