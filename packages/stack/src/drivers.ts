import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Process } from "@errand/bus";
import { BUILD, bundleArgs } from "./build.ts";
import type { Home } from "./home.ts";
import { openLog, SupervisedProcess } from "./supervised.ts";

/** The surroundings of the command that detached a group, in which the group's driver runs. */
export interface DriverOptions {
  group: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/**
 * Starts the process that drives one detached group, with its output in the home's logs.
 * @param isSupervised gives the driver an IPC channel, whose closing tells it that the supervisor has died
 */
export function spawnDriver(home: Home, { group, cwd, env }: DriverOptions, isSupervised: boolean): ChildProcess {
  home.create("logs");
  const log = openLog(home, group);
  const child = spawn(process.execPath, bundleArgs("driver", group), {
    cwd: existsSync(cwd) ? cwd : home.path,
    env: { ...env, ERRAND_HOME: home.path, ERRAND_BUILD: BUILD },
    detached: true,
    stdio: isSupervised ? ["ignore", log, log, "ipc"] : ["ignore", log, log],
  });
  closeSync(log);
  return child;
}

/** The supervisor's drivers. A driver that is killed starts again, and finds its group where it was. */
export class Drivers {
  private readonly home: Home;
  private all: SupervisedProcess[] = [];

  constructor(home: Home) {
    this.home = home;
  }

  /** Oldest first. */
  get processes(): Process[] {
    this.all = this.all.filter(({ isOver }) => !isOver);
    return this.all.map(({ child }) => ({
      service: "driver",
      pid: child.pid ?? 0,
      host: hostname(),
      pool: null,
      metrics: null,
    }));
  }

  start(options: DriverOptions): void {
    this.all.push(new SupervisedProcess(options.group, () => spawnDriver(this.home, options, true), { mayExit: true }));
  }

  async stop(): Promise<void> {
    await Promise.all(this.all.map((driver) => driver.stop()));
  }
}
