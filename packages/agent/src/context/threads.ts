import { join } from "node:path";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { type ContextTurn, clip, messageOf } from "@errand/protocol";
import { NoSummary, PolicyError } from "./cut.ts";
import type { Policy } from "./policies.ts";
import type { Facts } from "./size.ts";

/** Not counting the wait for a summary. */
const DEADLINE_MS = 10_000;
const IDLE_MS = 10_000;
const HEAP_MB = 1024;
const MESSAGE_MAX = 500;

export interface Job {
  facts: Facts;
  port: MessagePort;
}
export type Said =
  | { summarize: [readonly ContextTurn[], string | undefined]; port: MessagePort }
  | { returned: unknown }
  | { threw: string; noSummary: boolean };
export type Heard = { summary: { role: "user"; text: string } } | { noSummary: string };

const threads = new Map<string, Thread>();

/** @param load gives the module's text, or undefined for `state` */
export const inThread =
  (key: string, load: () => Promise<string | undefined>): Policy =>
  async (facts, summarize) => {
    const code = await load();
    const thread: Thread =
      threads.get(key) ?? new Thread(code, () => threads.get(key) === thread && threads.delete(key));
    threads.set(key, thread);
    return thread.call(facts, summarize);
  };

class Thread {
  private readonly worker: Worker;
  private readonly calls = new Set<(error: Error) => void>();
  private readonly forget: () => unknown;
  private idle: NodeJS.Timeout | undefined;

  constructor(code: string | undefined, forget: () => unknown) {
    this.forget = forget;
    this.worker = new Worker(join(process.env.ERRAND_BUILD ?? "", "policy.mjs"), {
      workerData: code,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    this.worker.on("error", (error) => this.end(`threw: ${clip(messageOf(error), MESSAGE_MAX)}`));
    this.worker.on("exit", () => this.end("ended its thread."));
    this.worker.unref();
  }

  async call(...[facts, summarize]: Parameters<Policy>): Promise<unknown> {
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const { port1: port, port2: theirs } = new MessageChannel();
    let summaries = 0;
    const deadline = setTimeout(
      () => summaries === 0 && this.end(`gave no answer in ${DEADLINE_MS / 1000} s.`),
      DEADLINE_MS,
    );

    port.on("message", async (said: Said) => {
      if ("returned" in said) return resolve(said.returned);
      if ("threw" in said)
        return reject(said.noSummary ? new NoSummary() : new PolicyError(`threw: ${clip(said.threw, MESSAGE_MAX)}`));
      summaries++;
      const heard = await summarize(...said.summarize).then(
        (summary): Heard => ({ summary }),
        (error: unknown): Heard => ({ noSummary: messageOf(error) }),
      );
      summaries--;
      if (this.calls.has(reject)) deadline.refresh();
      said.port.postMessage(heard);
    });
    clearTimeout(this.idle);
    this.calls.add(reject);
    this.worker.postMessage({ facts, port: theirs } satisfies Job, [theirs]);
    try {
      return await promise;
    } finally {
      clearTimeout(deadline);
      port.close();
      this.calls.delete(reject);
      if (this.calls.size === 0) this.idle = setTimeout(() => this.end(""), IDLE_MS).unref();
    }
  }

  private end(why: string): void {
    this.forget();
    for (const reject of this.calls) reject(new PolicyError(why));
    void this.worker.terminate();
  }
}
