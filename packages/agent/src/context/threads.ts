import { type Context, clip, messageOf } from "@errand/protocol";
import { Thread } from "@errand/threads";
import { PolicyError } from "./cut.ts";
import type { Policy } from "./size.ts";

/** Not counting the wait for a summary. */
const DEADLINE_MS = 10_000;
const IDLE_MS = 10_000;
const HEAP_MB = 1024;
const MESSAGE_MAX = 500;
const ENDINGS = { timeout: `gave no answer in ${DEADLINE_MS / 1000} s.`, exit: "ended its thread." };

/** What a policy's thread is told when it has asked for a summary. */
export type SummaryAnswer = { summary: { role: "user"; text: string } } | { noSummary: string };

const threads = new Map<string, Thread>();

/** @param load gives the module's text, or undefined for `state` */
export const inThread =
  (key: string, load: () => Promise<string | undefined>): Policy =>
  async (facts, summarize) => {
    const code = await load();
    for (const [other, { alive }] of threads) if (!alive) threads.delete(other);
    const thread = threads.get(key) ?? new Thread("policy.mjs", { heapMb: HEAP_MB, idleMs: IDLE_MS, data: code });
    threads.set(key, thread);
    const result = await thread.call(facts, DEADLINE_MS, (request: Parameters<Context["summarize"]>) =>
      summarize(...request).then(
        (summary): SummaryAnswer => ({ summary }),
        (error: unknown): SummaryAnswer => ({ noSummary: messageOf(error) }),
      ),
    );
    if ("value" in result) return result.value;
    if ("ended" in result) throw new PolicyError(ENDINGS[result.ended]);
    throw new PolicyError(`threw: ${clip("threw" in result ? result.threw : result.crashed, MESSAGE_MAX)}`);
  };
