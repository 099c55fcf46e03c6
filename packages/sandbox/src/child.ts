import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Command } from "./command.ts";
import { START_MS, WRITTEN_BYTES_MAX } from "./limits.ts";
import { frame, HEADER_BYTES, readHeader, type Subject } from "./messages.ts";

const STDERR_CHARS_MAX = 4_000;

export interface Listener {
  message(subject: Subject, body: Buffer): void;
  /** `how` is the signal or exit code, then whatever the child wrote to stderr. */
  ended(how: string): void;
}

/** One sandbox process, as its owner sees it. It never keeps the owner's process alive. */
export class Child {
  listener: Listener | undefined;
  readonly ended: Promise<void>;
  readonly #process: ChildProcess;
  #alive = true;
  #stderr = "";
  readonly #info = Promise.withResolvers<string>();
  #chunks: Buffer[] = [];
  #buffered = 0;
  #header: ReturnType<typeof readHeader> | undefined;

  constructor({ program, args, filter }: Command) {
    // When the fourth pipe closes, the child knows that its owner is gone. Under a seccomp filter, bubblewrap uses that
    // pipe for `info` instead. The child is detached, so that a Ctrl-C meant for the owner does not look like a crash
    // of the script.
    this.#process = spawn(program, args, {
      env: {},
      cwd: "/",
      detached: true,
      stdio: Array(filter ? 5 : 4).fill("pipe"),
    });
    this.#process.on("error", (error) => this.#note(error.message));
    this.#process.stdout?.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#process.stderr?.on("data", (chunk: Buffer) => this.#note(chunk.toString()));
    this.#process.stdio?.[3]?.on("data", (chunk: Buffer) => this.#info.resolve(chunk.toString()));
    this.#process.unref();
    for (const pipe of this.#pipes()) pipe.on("error", () => this.kill()).unref();
    if (filter) this.#pipes()[4]?.end(filter);
    this.ended = new Promise((resolve) => {
      this.#process.on("close", (code, signal) => {
        this.#alive = false;
        this.#info.resolve("");
        this.listener?.ended(`${signal ?? `exit code ${code}`}${this.#stderr && `: ${this.#stderr.trim()}`}`);
        resolve();
      });
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** The first thing that bubblewrap writes to `--info-fd 3`. */
  get info(): Promise<string> {
    return this.#info.promise;
  }

  /** Settles once the child can take a job, or has failed to start. */
  ready(): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const deadline = setTimeout(() => {
      this.#note(`it was not ready after ${START_MS / 1000} s`);
      this.kill();
    }, START_MS).unref();
    this.listener = { message: () => resolve(), ended: (how) => reject(new Error(how)) };
    return promise.finally(() => clearTimeout(deadline));
  }

  send(content: string | Uint8Array): void {
    if (this.#alive) this.#process.stdin?.write(frame(content));
  }

  kill(): void {
    this.#alive = false;
    const { pid, exitCode, signalCode } = this.#process;
    try {
      // Kill the whole group. If bubblewrap's inner process is orphaned just after its fork, it waits for ever and
      // holds the pipes.
      if (pid && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
    } catch {
      // The group has just ended by itself.
    }
    // Closing the pipes also ends a child that bubblewrap had not yet tied to its own death.
    this.#process.stdin?.destroy();
    this.#process.stdio?.[3]?.destroy();
  }

  #pipes(): Socket[] {
    return (this.#process.stdio ?? []).filter(Boolean) as Socket[];
  }

  #note(text: string): void {
    this.#stderr = (this.#stderr + text).slice(0, STDERR_CHARS_MAX);
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    while (this.#buffered >= (this.#header?.length ?? HEADER_BYTES)) {
      if (this.#header) {
        const { subject, length } = this.#header;
        this.#header = undefined;
        const body = this.#take(length);
        if (subject) this.listener?.message(subject, body);
        continue;
      }
      this.#header = readHeader(this.#take(HEADER_BYTES));
      if (this.#header.length > WRITTEN_BYTES_MAX) {
        this.#note(`it sent more than the limit of ${WRITTEN_BYTES_MAX / 1e6} MB at once`);
        this.#process.stdout?.destroy();
        this.kill();
        return;
      }
    }
  }

  #take(length: number): Buffer {
    const [first] = this.#chunks;
    const all = first && this.#chunks.length === 1 ? first : Buffer.concat(this.#chunks);
    this.#buffered -= length;
    this.#chunks = this.#buffered > 0 ? [all.subarray(length)] : [];
    return all.subarray(0, length);
  }
}

/** Children do not keep the event loop alive, so a wait for a child must do that. */
export function keepingAlive<T>(promise: Promise<T>): Promise<T> {
  const timer = setInterval(() => {}, 60_000);
  return promise.finally(() => clearInterval(timer));
}
