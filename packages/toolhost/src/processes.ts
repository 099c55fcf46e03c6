import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { clip } from "@errand/protocol";
import type { Secrets } from "./secrets.ts";

/** A shell script that kills a process group once its own input closes. The input closes however the guard ends. */
const WATCHDOG = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';
const LAST_OUTPUT_MS = 200;
const LINE_LENGTH_MAX = 16_384;
const SHOWN_LENGTH_MAX = 300;
const LAST_LINES = 8;
const LOGGED_LINES_MAX = 1000;
const FLOOD_PAUSE_MS = 20;

/** Where the output of a source's processes is logged, and the secrets to hide in it. */
export interface ProcessLog {
  secrets: Secrets;
  log(line: string): void;
}

/** A user's program, in a process group of its own. The group outlives neither the program nor the guard. */
export class SupervisedProcess {
  readonly child: ChildProcess;
  /** Says how the process ended, as in "exited with code 1". */
  readonly ended: Promise<string>;
  readonly #watchdog: ChildProcess | undefined;
  readonly #processLog: ProcessLog;
  readonly #last: string[] = [];
  #lines = 0;

  constructor(command: string, args: string[], options: SpawnOptions, processLog: ProcessLog) {
    const child = spawn(command, args, { ...options, detached: true });
    this.child = child;
    this.#processLog = processLog;
    const { promise, resolve } = Promise.withResolvers<string>();
    this.ended = promise;
    child.on("error", (error: NodeJS.ErrnoException) => {
      if (!child.pid) resolve(error.code === "ENOENT" ? "was not found" : `could not be started (${error.code})`);
    });
    child.stdin?.on("error", () => {});
    if (!child.pid) return;

    this.#watchdog = spawn("/bin/sh", ["-c", WATCHDOG, `${child.pid}`], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    this.#watchdog.on("error", () => child.kill("SIGKILL")).unref();
    child.on("exit", (code, signal) => {
      void this.stop();
      const end = (): void => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
      child.on("close", end);
      // A process that the program started may hold the pipes open.
      setTimeout(end, LAST_OUTPUT_MS).unref();
    });
  }

  /** The last lines that the program printed, in a form that can follow a sentence. */
  get lastOutput(): string {
    return this.#last.length > 0 ? `. It printed:\n${this.#last.join("\n")}` : "";
  }

  async stop(): Promise<void> {
    this.child.stdin?.destroy();
    this.#watchdog?.stdin?.destroy();
    await this.ended;
  }

  /** Logs whole lines, since a part of a line may hold only a part of a secret, which would not be hidden. */
  logOutput(stream: Readable | null): void {
    let rest = "";
    stream?.setEncoding("utf8").on("data", (text: string) => {
      const lines = (rest + text).split("\n").map((line) => line.slice(0, LINE_LENGTH_MAX));
      rest = lines.pop() ?? "";
      const isFlood = this.#lines > LOGGED_LINES_MAX || text.length > LINE_LENGTH_MAX;
      for (const line of this.#lines > LOGGED_LINES_MAX ? lines.slice(-LAST_LINES) : lines) this.#note(line);
      if (!isFlood) return;
      stream.pause();
      setTimeout(() => stream.resume(), FLOOD_PAUSE_MS).unref();
    });
    stream?.on("end", () => this.#note(rest));
  }

  #note(line: string): void {
    if (/^\s*$|^\s+at /.test(line)) return;
    const { secrets, log } = this.#processLog;
    const hidden = line.length < LINE_LENGTH_MAX ? secrets.hide(line) : secrets.hideInStart(line);
    if (++this.#lines <= LOGGED_LINES_MAX) log(hidden);
    if (this.#last.push(clip(hidden, SHOWN_LENGTH_MAX)) > LAST_LINES) this.#last.shift();
  }
}
