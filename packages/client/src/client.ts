import { randomUUID } from "node:crypto";
import { askGuard, Blobs, type Bus, Catalog } from "@errand/bus";
import {
  type Config,
  digest,
  type ModelChoice,
  type Recording,
  RunId,
  type RunSummary,
  summarize,
  UsageError,
} from "@errand/protocol";
import pMap from "p-map";
import { forTheBus } from "./config.ts";
import { RunHandle } from "./run.ts";
import type { LoadedTask } from "./task.ts";

const UPLOADS_AT_ONCE = 32;

export interface StartOptions {
  /** The same key gives the same run. */
  key?: string;
  labels: Record<string, string>;
  config: Config;
  /** Where the embedded guard finds the host code that the config names. */
  configFile?: string;
  choice: ModelChoice;
  recording?: Recording;
}

const idOf = (key: string): string => digest(key).slice(0, 12);

/** Starts and finds runs on one bus. */
export class Client {
  private readonly bus: Bus;

  constructor(bus: Bus) {
    this.bus = bus;
  }

  async start(task: LoadedTask, { key = randomUUID(), recording, ...options }: StartOptions): Promise<RunHandle> {
    const id = idOf(key);
    const existing = await RunHandle.open(this.bus, id);
    if (existing) return existing;

    const [files, hidden] = [new Blobs(this.bus, id), new Blobs(this.bus, id, "hidden")];
    await pMap(task.files.values(), (text) => files.put(text), { concurrency: UPLOADS_AT_ONCE });
    await pMap(task.hidden.values(), (text) => hidden.put(text), { concurrency: UPLOADS_AT_ONCE });
    const replay = recording && {
      file: await files.put(JSON.stringify(recording)),
      note: recording.note,
      lineup: recording.lineup,
    };
    await askGuard(this.bus, id, "start", { job: task.job, ...options, config: forTheBus(options.config), replay });
    return this.get(id);
  }

  /** By its id, or by the key that it was started with. */
  async get(idOrKey: string): Promise<RunHandle> {
    const byId = RunId.safeParse(idOrKey).success ? await RunHandle.open(this.bus, idOrKey) : undefined;
    const run = byId ?? (await RunHandle.open(this.bus, idOf(idOrKey)));
    if (!run) throw new UsageError(`There is no run ${idOrKey}. \`errand runs\` lists them.`);
    return run;
  }

  /** Newest first. */
  async *list(): AsyncGenerator<RunSummary> {
    const catalog = new Catalog(this.bus);
    const live = new Set(await catalog.live());
    for await (const id of catalog.newestFirst()) {
      const stored = live.has(id) ? undefined : await catalog.summary(id);
      const run = stored ? undefined : await RunHandle.open(this.bus, id);
      if (stored) yield stored;
      else if (run) yield summarize(run.state, Date.now());
    }
  }
}
