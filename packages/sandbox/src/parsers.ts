import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { buffer, text } from "node:stream/consumers";
import { clip } from "@errand/protocol";
import pLimit from "p-limit";
import { type Child, keepingAlive } from "./child.ts";
import { bareCommand, type Command, confined } from "./command.ts";
import { MEMORY_CRASH } from "./exchange.ts";
import { CHILDREN_MAX, ERROR_CHARS_MAX, MEMORY_MB, PARSE_MS } from "./limits.ts";
import { Pool } from "./pool.ts";

/** `limit` names the limit that stopped the job. `error` is what the parser threw. */
type Parsed = { json: string; bytes?: Buffer } | { error: string } | { limit: string };

const NEVER = new AbortController().signal;

/**
 * Runs errand's own parsers on untrusted bytes, contained as a model's JavaScript is. The bundle defines the global
 * `parse(request, bytes)`, which resolves to `{ json, bytes? }`. No process starts before the first job, and an idle
 * process ends by itself.
 */
export class Parsers {
  readonly #pool: Pool;
  readonly #timeMs: number;
  readonly #memoryMb: number;
  readonly #inTurn = pLimit(Math.min(availableParallelism(), CHILDREN_MAX));

  constructor(bundle: string, { timeMs = PARSE_MS, memoryMb = MEMORY_MB } = {}) {
    this.#pool = new Pool(() => bareCommand(memoryMb, bundle));
    this.#timeMs = timeMs;
    this.#memoryMb = memoryMb;
  }

  /** Rejects only if the sandbox cannot start. */
  parse(request: string, bytes: Uint8Array): Promise<Parsed> {
    return this.#inTurn(async () => {
      const child = await keepingAlive(this.#pool.acquire(NEVER));
      return this.#exchange(child, request, bytes).finally(() => this.#pool.release(child));
    });
  }

  /** Pipes bytes through a native parser under the same time limit, and in bubblewrap wherever that works. */
  pipe(command: Command, bytes: Uint8Array): Promise<{ output: Buffer } | { error: string }> {
    return this.#inTurn(async () => {
      if (!this.#pool.confinement) this.#pool.release(await keepingAlive(this.#pool.acquire(NEVER)));
      const { program, args } = this.#pool.confinement?.bubblewrap ? confined(command) : command;
      const child = spawn(program, args, { env: {}, cwd: "/", timeout: this.#timeMs, killSignal: "SIGKILL" });
      // A program that refuses its input may leave the rest unread.
      child.stdin.on("error", () => {}).end(bytes);
      const ended = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
      const [output, error, status] = await Promise.all([buffer(child.stdout), text(child.stderr), ended]);
      if (child.killed) return { error: `it reached the ${this.#timeLimit}` };
      return status === 0 ? { output } : { error: clip(error.trim(), ERROR_CHARS_MAX) };
    });
  }

  get #timeLimit(): string {
    return `time limit of ${this.#timeMs / 1000} s`;
  }

  #exchange(child: Child, request: string, bytes: Uint8Array): Promise<Parsed> {
    const { promise, resolve } = Promise.withResolvers<Parsed>();
    const deadline = setTimeout(() => {
      child.kill();
      resolve({ limit: this.#timeLimit });
    }, this.#timeMs);
    let parsed: Parsed = { json: "null" };
    child.listener = {
      message(subject, body) {
        if (subject === "value") parsed = { json: body.toString() };
        else if (subject === "content") parsed = { ...parsed, bytes: body };
        else if (subject === "error") parsed = { error: clip(body.toString(), ERROR_CHARS_MAX) };
        else {
          if (body.toString() === "retire") child.kill();
          resolve(parsed);
        }
      },
      ended: (how) =>
        resolve(MEMORY_CRASH.test(how) ? { limit: `memory limit of ${this.#memoryMb} MB` } : { error: clip(how, 300) }),
    };
    child.send(request);
    child.send(bytes);
    return promise.finally(() => clearTimeout(deadline));
  }
}
