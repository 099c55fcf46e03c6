import { builtFile } from "@errand/protocol";
import type { Answer, Requests } from "./host/main.ts";
import { CHILD_HEAP_MB, GRACE_MS } from "./limits.ts";
import { type ProcessLog, SupervisedProcess } from "./processes.ts";
import { CANCELLED } from "./source.ts";

/** One version of a module, and how to run it. */
export interface Program {
  code: string;
  file: string;
  source: string;
  folder: string;
  env: NodeJS.ProcessEnv;
  processLog: ProcessLog;
}

/** `error` is what the user's code threw. `cutOff` says why no answer came. */
export type Reply<Value> = { value: Value } | { error: string } | { cutOff: string };

/** The guard's end of a process that holds a module. */
export class Child {
  readonly program: Program;
  readonly process: SupervisedProcess;
  /** False once the process should take no further call. */
  usable = true;
  #settle: ((reply: Reply<unknown>) => void) | undefined;
  #ending: string | undefined;

  constructor(program: Program) {
    const { folder, env, processLog } = program;
    const args = [`--max-old-space-size=${CHILD_HEAP_MB}`, builtFile("tool-host.mjs")];
    this.program = program;
    this.process = new SupervisedProcess(
      process.execPath,
      args,
      { cwd: folder, env, stdio: ["ignore", "pipe", "pipe", "ipc"] },
      processLog,
    );
    const { child, ended } = this.process;
    for (const stream of [child.stdout, child.stderr]) this.process.logOutput(stream);
    child.on("message", (answer: Answer | null) => {
      if (typeof answer?.spent !== "boolean") return;
      if (answer.spent) this.usable = false;
      this.#settle?.(answer);
    });
    void ended.then((how) => {
      this.usable = false;
      this.#ending = `its process ${how}`;
      this.#settle?.({ cutOff: this.#ending });
    });
  }

  /**
   * Sends one request. When time is up or `signal` aborts, the process is told to abort and is killed soon after. An
   * answer that comes after the abort is ignored.
   */
  ask<Name extends keyof Requests>(
    name: Name,
    input: Parameters<Requests[Name]>[0],
    {
      ms,
      late = `it did not answer within ${ms / 1000} s`,
      signal,
    }: { ms: number; late?: string; signal?: AbortSignal },
  ): Promise<Reply<Awaited<ReturnType<Requests[Name]>>>> {
    return new Promise((resolve) => {
      if (this.#ending) return resolve({ cutOff: this.#ending });
      const { child } = this.process;
      // A send fails only when the process is ending, which settles the request.
      child.send({ name, input }, () => {});
      let cutOff: string | undefined;
      const cut = (why: string): void => {
        cutOff ??= why;
        this.usable = false;
        child.send("abort", () => {});
        clearTimeout(timer);
        timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
      };
      const cancel = (): void => cut(CANCELLED);
      let timer = setTimeout(cut, ms, late);
      signal?.addEventListener("abort", cancel);
      this.#settle = (reply): void => {
        this.#settle = undefined;
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        resolve(cutOff ? { cutOff } : (reply as Reply<never>));
      };
    });
  }
}
