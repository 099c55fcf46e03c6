import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { askGuard, Blobs, type Bus, Catalog } from "@errand/bus";
import {
  type Command,
  type Config,
  digest,
  type InboxItem,
  inboxOf,
  type Membership,
  type ModelChoice,
  type Recording,
  RunId,
  type RunSummary,
  splitItemId,
  UsageError,
} from "@errand/protocol";
import pMap from "p-map";
import { forTheBus } from "./config.ts";
import { listRuns } from "./listing.ts";
import { describeLimits } from "./resuming.ts";
import { RunHandle } from "./run.ts";
import type { LoadedTask } from "./task.ts";

const WARNINGS_KEPT_MAX = 20;
const UPLOADS_AT_ONCE = 32;
const RUNS_AT_ONCE = 16;

export interface StartOptions {
  /** The same key gives the same run. */
  key?: string;
  labels: Record<string, string>;
  config: Config;
  /** Where the embedded guard finds the host code that the config names. */
  configFile?: string;
  choice: ModelChoice;
  recording?: Recording;
  batch?: Membership;
  stepwise?: boolean;
}

/** The id of the run that a key gives. */
export const idOf = (key: string): string => digest(key).slice(0, 12);

/** Starts and finds runs on one bus. */
export class Client {
  readonly bus: Bus;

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
    const [config, warnings] = [forTheBus(options.config), task.warnings.slice(0, WARNINGS_KEPT_MAX)];
    await askGuard(this.bus, id, "start", { job: task.job, ...options, config, replay, warnings });
    return this.get(id);
  }

  /** By its id, or by the key that it was started with. */
  async get(idOrKey: string): Promise<RunHandle> {
    const byId = RunId.safeParse(idOrKey).success ? await RunHandle.open(this.bus, idOrKey) : undefined;
    const run = byId ?? (await RunHandle.open(this.bus, idOf(idOrKey)));
    if (!run) throw new UsageError(`There is no run ${idOrKey}. \`errand runs\` lists them.`);
    return run;
  }

  /** @returns which limits stand, if another resume came first and set others */
  async resume(run: RunHandle, command: Command<"resume">): Promise<string | undefined> {
    await run.resume(command);
    const { limits } = (await this.get(run.id)).state;
    if (isDeepStrictEqual(limits, command.limits)) return undefined;
    return `Somebody else came first, so run ${run.id} keeps the limits ${describeLimits(limits)}.`;
  }

  /** @returns how the run ended, if it was over before the cancel came */
  async cancel(run: RunHandle): Promise<string | undefined> {
    await run.cancel();
    await run.settled();
    const status = run.state.ended?.ending.status;
    return status === "cancelled" ? undefined : `Run ${run.id} was already over (${status}), so it stays so.`;
  }

  /** Newest first. */
  list(): AsyncGenerator<RunSummary> {
    return listRuns(this.bus);
  }

  /** All that waits for a person, oldest first. */
  async inbox(): Promise<InboxItem[]> {
    const catalog = new Catalog(this.bus);
    // In this order, since a run that ends joins the second list before it leaves the first.
    const ids = new Set([...(await catalog.live()), ...(await catalog.asking())]);
    const runs = await pMap(ids, (id) => RunHandle.open(this.bus, id), { concurrency: RUNS_AT_ONCE });
    return runs.flatMap((run) => (run ? inboxOf(run.state) : [])).sort((a, b) => a.askedAt.localeCompare(b.askedAt));
  }

  /** The run that an inbox item belongs to. */
  async askerOf(item: string): Promise<RunHandle> {
    const id = splitItemId(item)?.run;
    const run = id === undefined ? undefined : await RunHandle.open(this.bus, id);
    if (run) return run;
    const named = await this.get(item).then(
      ({ state }) => inboxOf(state).map(({ id }) => id),
      () => [],
    );
    const hint =
      named.length > 0
        ? `That is a run, which waits for ${named.join(", ")}.`
        : "`errand inbox` lists those that wait.";
    throw new UsageError(`The item ${item} does not exist. ${hint}`);
  }
}
