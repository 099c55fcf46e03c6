import { messageOf } from "@errand/protocol";
import { Thread } from "@errand/threads";
import pLimit from "p-limit";
import { LARGE_JOB_BYTES, THREAD_HEAP_MB, THREAD_IDLE_MS, THREAD_YOUNG_MB, THREADS_MAX } from "./limits.ts";
import type { CheckOutcome } from "./outcome.ts";
import type { Jobs } from "./thread.ts";

const CLOSED = { error: "The checks were shut down before they finished." };

export type Job<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];
type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;
export type Done<Name extends keyof Jobs> = Promise<CheckOutcome<Result<Name>>>;

/** Warm worker threads, each with one job at a time, so that a slow job can be ended alone. */
export class Threads {
  readonly #inTurn = pLimit(THREADS_MAX);
  readonly #busy = new Set<Thread>();
  #idle: Thread[] = [];
  #closed = false;

  /** @param size the bytes of text that the job works on */
  run<Name extends keyof Jobs>(name: Name, job: Job<Name>, size: number, deadlineMs: number): Done<Name> {
    return this.#inTurn(() => this.#call<Result<Name>>({ name, job }, size, deadlineMs)).catch((error) => ({
      error: `The checks could not run: ${messageOf(error)}`,
    }));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#busy, ...this.#idle].map((thread) => thread.end()));
  }

  async #call<Value>(input: unknown, size: number, deadlineMs: number): Promise<CheckOutcome<Value>> {
    if (this.#closed) return CLOSED;
    this.#idle = this.#idle.filter(({ alive }) => alive);
    const idleMs = this.#busy.size > 0 ? THREAD_IDLE_MS : undefined;
    const thread =
      this.#idle.pop() ?? new Thread("judge.mjs", { heapMb: THREAD_HEAP_MB, youngMb: THREAD_YOUNG_MB, idleMs });
    this.#busy.add(thread);
    // An idle thread collects no garbage, so a large job's memory would stay.
    const call = size < LARGE_JOB_BYTES ? "call" : "callLast";
    const result = await thread[call]<Value>(input, deadlineMs).finally(() => {
      this.#busy.delete(thread);
      this.#idle.push(thread);
    });
    if ("value" in result) return result;
    if ("threw" in result) return { error: result.threw };
    if ("crashed" in result) return { error: `The checks could not finish: ${result.crashed}` };
    return result.ended === "timeout" ? { error: overdue(deadlineMs) } : CLOSED;
  }
}

function overdue(deadlineMs: number): string {
  return (
    `The checks did not finish in ${Math.ceil(deadlineMs / 1000)} s. Simplify any \`pattern\` in the schema that ` +
    "repeats a repetition, such as (a+)+, any `$ref` that leads back to itself, or the selector."
  );
}
