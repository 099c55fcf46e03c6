import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, renameSync, statSync } from "node:fs";
import type { Home } from "./home.ts";

const RESTART_FIRST_MS = 50;
const RESTART_MAX_MS = 5000;
/** A process that has lived this long was not caught in a loop of crashes. */
const HEALTHY_MS = 2000;
const STOP_WAIT_MS = 10_000;
const LOG_BYTES_MAX = 10 * 2 ** 20;

/** A process that is started again whenever it dies, until it is stopped or its work is done. */
export class SupervisedProcess {
  child: ChildProcess;
  isOver = false;
  private restart: NodeJS.Timeout | undefined;
  private pauseMs = RESTART_FIRST_MS;
  private readonly mayExit: boolean;
  private readonly name: string;
  private readonly spawn: () => ChildProcess;

  /** @param mayExit whether the process ends by itself, so that only a death by a signal starts it again */
  constructor(name: string, spawn: () => ChildProcess, { mayExit = false } = {}) {
    this.mayExit = mayExit;
    this.name = name;
    this.spawn = spawn;
    this.child = this.start();
  }

  /** Lets the process drain, and kills it if that takes too long. */
  async stop(): Promise<void> {
    const { child } = this;
    this.isOver = true;
    clearTimeout(this.restart);
    if (!child.kill("SIGTERM")) return;
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_WAIT_MS);
    await once(child, "exit");
    clearTimeout(timer);
  }

  private start(): ChildProcess {
    const began = Date.now();
    const child = this.spawn();
    child.on("error", (error) => console.error(`${this.name}: ${error.message}`));
    return child.on("close", (code, signal) => {
      this.isOver ||= this.mayExit && !signal;
      if (this.isOver) return;
      this.pauseMs = Date.now() - began > HEALTHY_MS ? RESTART_FIRST_MS : Math.min(2 * this.pauseMs, RESTART_MAX_MS);
      console.error(`${new Date().toISOString()} ${this.name} ended (${signal ?? code}), and starts again`);
      this.restart = setTimeout(() => {
        this.child = this.start();
      }, this.pauseMs);
    });
  }
}

/** Opens a log for appending. A log that has grown large is first renamed to NAME.log.old. */
export function openLog(home: Home, name: string): number {
  const path = home.file("logs", `${name}.log`);
  if (existsSync(path) && statSync(path).size > LOG_BYTES_MAX) renameSync(path, `${path}.old`);
  return openSync(path, "a", 0o600);
}
