import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "@errand/protocol";
import { THREAD_HEAP_MB, THREAD_IDLE_MS, THREADS_MAX } from "./limits.ts";
import type { Jobs } from "./thread.ts";

export type Outcome<Value> = { value: Value } | { error: string };

const CLOSED = { error: "The checks were shut down before they finished." };

/** Warm worker threads, each with one job at a time, so that a slow job can be ended alone. */
export class Threads {
  readonly #all = new Set<Worker>();
  readonly #idle: Worker[] = [];
  readonly #waiting: (() => void)[] = [];
  #busy = 0;
  #closed = false;
  #trimming: NodeJS.Timeout | undefined;

  async run<Name extends keyof Jobs>(
    name: Name,
    job: Parameters<Jobs[Name]>[0],
    deadlineMs: number,
  ): Promise<Outcome<Awaited<ReturnType<Jobs[Name]>>>> {
    if (this.#busy < THREADS_MAX) this.#busy++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return this.#closed ? CLOSED : await this.#ask({ name, job }, deadlineMs);
    } catch (error) {
      return { error: `The checks could not run: ${messageOf(error)}` };
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#busy--;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#trimming);
    await Promise.all(Array.from(this.#all, (thread) => thread.terminate()));
  }

  async #ask<Value>(request: unknown, deadlineMs: number): Promise<Outcome<Value>> {
    const thread = this.#idle.pop() ?? (await this.#start());
    if (!thread) return CLOSED;
    return new Promise((resolve) => {
      thread.postMessage(request);
      const settle = (outcome: Outcome<Value>): void => {
        clearTimeout(deadline);
        thread.off("message", answered).off("error", crashed).off("exit", ended);
        resolve(outcome);
      };
      const answered = (outcome: Outcome<Value>): void => {
        settle(outcome);
        this.#rest(thread);
      };
      const crashed = (error: Error): void => settle({ error: `The checks could not finish: ${error.message}` });
      const ended = (): void => settle(CLOSED);
      // This timer, not the thread, keeps the process alive while a job runs.
      const deadline = setTimeout(() => {
        void thread.terminate();
        settle({ error: overdue(deadlineMs) });
      }, deadlineMs);
      thread.on("message", answered).on("error", crashed).on("exit", ended);
    });
  }

  /** On a busy machine its code takes long to load, which is no part of a job's time. */
  async #start(): Promise<Worker | undefined> {
    const build = process.env.ERRAND_BUILD;
    if (!build) throw new Error("ERRAND_BUILD is not set. Start errand through bin/errand.js.");
    const thread = new Worker(join(build, "judge.mjs"), {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: THREAD_HEAP_MB },
    });
    const forget = (): void => {
      this.#all.delete(thread);
      if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
    };
    this.#all.add(thread.on("error", forget).on("exit", forget));
    return Promise.race([once(thread, "message").then(() => thread), once(thread, "exit").then(() => undefined)]);
  }

  #rest(thread: Worker): void {
    if (this.#closed) return;
    thread.unref();
    this.#idle.push(thread);
    clearTimeout(this.#trimming);
    this.#trimming = setTimeout(() => {
      for (const spare of this.#idle.splice(0, this.#idle.length - 1)) void spare.terminate();
    }, THREAD_IDLE_MS).unref();
  }
}

function overdue(deadlineMs: number): string {
  return (
    `The checks did not finish in ${Math.ceil(deadlineMs / 1000)} s. Simplify any \`pattern\` in the schema that ` +
    "repeats a repetition, such as (a+)+, any `$ref` that leads back to itself, or the selector."
  );
}
