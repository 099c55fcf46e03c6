// What the programs of a job and of a session have in common: their limits, their output and their end.
import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { constants, openSync, readSync } from "node:fs";
import { Socket } from "node:net";
import { StringDecoder } from "node:string_decoder";
import { MEMORY_MB, OPEN_FILES_MAX, OUTPUT_CHARS_MAX, PROCESSES_MAX } from "../limits.ts";
import { SUPPORT } from "../messages.ts";
import { die, send } from "./channel.ts";

const PIPE_BYTES_MAX = 2 ** 20;

/** The kernel's limits lie just past the limits that the owner watches for, and apply if the owner is slow. */
const CEILINGS = [
  `--nproc=${PROCESSES_MAX + 16}`,
  `--data=${4 * MEMORY_MB * 2 ** 20}`,
  `--nofile=${OPEN_FILES_MAX}`,
  "--core=0",
];

export const spawnLimited = (commandLine: string[], options: SpawnOptions): ChildProcess =>
  spawn("prlimit", [...CEILINGS, "nice", ...commandLine], { ...options, detached: true });

/** A real pipe, whose text goes to the owner. Node's own pipes are sockets, which `> /dev/stderr` cannot open. */
export class Output {
  readonly writer: number;
  readonly drained: Promise<unknown>;
  room = OUTPUT_CHARS_MAX;
  readonly #reader: number;
  readonly #decoder = new StringDecoder();

  constructor() {
    const path = `${SUPPORT}/output`;
    execFileSync("mkfifo", [path]);
    this.#reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const socket = new Socket({ fd: this.#reader, writable: false });
    socket.on("data", (bytes: Buffer) => this.#print(this.#decoder.write(bytes)));
    socket.on("end", () => this.#print(this.#decoder.end()));
    this.writer = openSync(path, "w");
    this.drained = once(socket, "close");
  }

  /** Sends what is in the pipe now. */
  flush(): void {
    const bytes = Buffer.allocUnsafe(PIPE_BYTES_MAX);
    try {
      this.#print(this.#decoder.write(bytes.subarray(0, readSync(this.#reader, bytes))));
    } catch {
      // The pipe is empty.
    }
  }

  #print(text: string): void {
    if (this.room < 0) return;
    send("print", text.slice(0, this.room));
    this.room -= text.length;
    if (this.room < 0)
      send("print", `\n[Output was cut at the limit of ${OUTPUT_CHARS_MAX.toLocaleString("en-US")} characters.]\n`);
  }
}

/** Signals all that the program runs. In a PID namespace, -1 means every process but the namespace's first and the caller. */
export function signalOthers(signal: NodeJS.Signals): void {
  if (process.ppid !== 1 || process.pid !== 2) die("this is not a sandbox of its own");
  try {
    process.kill(-1, signal);
  } catch {
    // No process was left.
  }
}
