import { type ChildProcess, spawn } from "node:child_process";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type Process, parse } from "@errand/bus";
import { type Network, withNetwork } from "@errand/network";
import type { ServiceName } from "@errand/protocol";
import { bundleArgs } from "./build.ts";
import { Confirmation, mergeNeeds, type Needs, noNeeds, type Settings as Versioned } from "./control.ts";
import type { Home } from "./home.ts";
import { openLog, SupervisedProcess } from "./supervised.ts";

const POLL_MS = 10;

type Settings = Omit<Versioned, "version">;

/** One service's process, and the settings that it is to have. */
class ServiceProcess {
  private readonly supervised: SupervisedProcess;
  private settings: Settings;
  private version = 0;
  private confirmed: (Confirmation & { child: ChildProcess }) | undefined;
  private readonly service: ServiceName;
  private readonly pool: string | undefined;

  constructor(home: Home, service: ServiceName, pool: string | undefined, settings: Settings, recovery = "") {
    this.service = service;
    this.pool = pool;
    this.settings = settings;
    const name = pool ? `${service}-${pool}` : service;
    const log = openLog(home, name);
    this.supervised = new SupervisedProcess(name, () => {
      const args = bundleArgs("service", home.path, service, pool ?? "", this.confirmed ? "" : recovery);
      const child = spawn(process.execPath, args, { stdio: ["ignore", log, log, "ipc"] });
      child.on("message", (message) => {
        this.confirmed = { child, ...parse(Confirmation, message) };
      });
      this.send(child);
      return child;
    });
  }

  get isReady(): boolean {
    const { child } = this.supervised;
    return child.connected && this.confirmed?.child === child && this.confirmed.version === this.version;
  }

  /** Gives an empty list while the process is starting. */
  describe(): Process[] {
    const { child, metrics = null } = this.confirmed ?? {};
    if (!child?.pid || !child.connected) return [];
    return [{ service: this.service, pid: child.pid, host: hostname(), pool: this.pool ?? null, metrics }];
  }

  update(settings: Settings): void {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    this.version++;
    this.send(this.supervised.child);
  }

  stop(): Promise<void> {
    return this.supervised.stop();
  }

  private send(child: ChildProcess): void {
    // A process that has died gets its settings when it starts again.
    child.send({ version: this.version, ...this.settings }, () => {});
  }
}

/** The embedded services. Parents and workers start only when a command means to spend, so reading never does. */
export class ProcessGroup {
  workersEach = 1;
  private readonly home: Home;
  private readonly guard: ServiceProcess;
  private readonly others = new Map<string, ServiceProcess>();
  private needs = noNeeds();

  /** @param recovery what the guard is to do with the runs that the last stack left running */
  constructor(home: Home, recovery: "stop" | "resume") {
    this.home = home;
    this.guard = new ServiceProcess(
      home,
      "host-guard",
      undefined,
      { env: {}, concurrency: 0, providers: [] },
      recovery,
    );
  }

  get processes(): Process[] {
    return [this.guard, ...this.others.values()].flatMap((service) => service.describe());
  }

  /** Adds to what earlier commands asked for, since their runs may still be going. */
  provide(more: Needs, network: Network = {}): void {
    this.needs = mergeNeeds(this.needs, more);
    const { pools, providers, platforms = {}, databases, sites, retentionFile } = this.needs;
    const keys = Object.assign({}, ...Object.values(platforms), this.needs.keys);
    for (const [path, env] of Object.entries(sites)) sites[path] = withNetwork(env, network);
    this.guard.update({
      env: { ...network },
      concurrency: 0,
      providers: [],
      sites: structuredClone(sites),
      retentionFile,
    });

    const spare = new Set(this.others.keys());
    const ensure = (service: ServiceName, settings: Settings, pool?: string, index = 0): void => {
      const key = `${service} ${pool} ${index}`;
      const copy = structuredClone({ ...settings, env: { ...settings.env, ...network } });
      spare.delete(key);
      if (!this.others.has(key)) this.others.set(key, new ServiceProcess(this.home, service, pool, copy));
      this.others.get(key)?.update(copy);
    };
    ensure("parent", { env: keys, concurrency: 0, providers: providers.parent });
    ensure("validator", { env: databases, concurrency: 0, providers: [] });
    for (const [pool, concurrency] of Object.entries(pools)) {
      for (let index = 0; index < this.workersEach; index++)
        ensure("worker", { env: keys, concurrency, providers: providers.worker }, pool, index);
    }
    for (const key of spare) {
      void this.others.get(key)?.stop();
      this.others.delete(key);
    }
  }

  async ready(waitMs: number): Promise<void> {
    const deadline = Date.now() + waitMs;
    while (![this.guard, ...this.others.values()].every((service) => service.isReady)) {
      if (Date.now() > deadline) throw new Error(`Not every service has started. See ${this.home.file("logs")}.`);
      await sleep(POLL_MS);
    }
  }

  /** The guard goes last, as the others need it to hand back their work. */
  async stop(): Promise<void> {
    await Promise.all(this.others.values().map((service) => service.stop()));
    await this.guard.stop();
  }
}
