import { setTimeout as sleep } from "node:timers/promises";
import { type Bus, Catalog, detachedGroups, Group, Journal, type ServiceContext } from "@errand/bus";
import { messageOf, millisecondsOf, type RunSummary } from "@errand/protocol";
import pMap from "p-map";
import { type RemoveRun, summaryOf } from "./removal.ts";

const LOOK_EVERY_MS = 2000;
const HOUR_MS = 3600_000;
/** So many sweeps are made in one period of retention, and at least one an hour. */
const SWEEPS_A_PERIOD = 10;
const AT_ONCE = { concurrency: 4 };

/** What retention needs of the guard's machine. */
export interface RetentionHost {
  /** The config's `retention`, as the file has it now. */
  read(): Promise<string | undefined>;
  /** @param id of a run or a group */
  removeOutputs(id: string): void;
  hasRoomToCompact(): boolean;
}

interface Parts {
  host: RetentionHost;
  remove: RemoveRun;
  /** Whether a run or a group falls to this guard. */
  isOwn(id: string): boolean;
}

/** Removes the runs that have outlived the config's `retention`, until the guard drains. */
export async function enforceRetention(context: ServiceContext, parts: Parts): Promise<void> {
  const { log, draining } = context;
  let [sweptAt, problem] = [0, ""];
  while (await sleep(LOOK_EVERY_MS, true, { signal: draining }).catch(() => false)) {
    try {
      const retention = await parts.host.read();
      const keepMs = retention === undefined ? undefined : millisecondsOf(retention);
      if (keepMs === undefined || Date.now() - sweptAt < Math.min(keepMs / SWEEPS_A_PERIOD, HOUR_MS)) continue;
      sweptAt = Date.now();
      await sweep(context, parts, sweptAt - keepMs);
      problem = "";
    } catch (error) {
      if (messageOf(error) !== problem) log.error({ err: error }, "retention could not be applied");
      problem = messageOf(error);
    }
  }
}

async function sweep({ bus, log, draining }: ServiceContext, parts: Parts, before: number): Promise<void> {
  const { host, remove, isOwn } = parts;
  const catalog = new Catalog(bus);
  const groups = new Set<string>();
  let lastRemoved: string | undefined;

  async function expire(run: string): Promise<boolean> {
    if (draining.aborted || (await remove(run, { compact: false, before })) === "running") return false;
    host.removeOutputs(run);
    log.info({ run }, "run expired");
    lastRemoved = run;
    return true;
  }

  async function expireGroup(group: Group): Promise<void> {
    const runs = await expiredRunsOf(group, before);
    if (!runs) return;
    await group.noteRemovals(new Set(runs));
    if ((await pMap(runs, expire, AT_ONCE)).every(Boolean)) host.removeOutputs(group.id);
  }

  async function consider(run: string): Promise<void> {
    const summary = await summaryOf(bus, run);
    if (!summary || waits(summary) || !isOwn(summary.batch ?? run)) return;
    if (summary.batch === null) return void (await expire(run));
    if (groups.has(summary.batch)) return;
    groups.add(summary.batch);
    const group = await Group.open(bus, summary.batch);
    if (group) await expireGroup(group);
  }

  for await (const run of catalog.endedBefore(before)) {
    if (draining.aborted) return;
    await consider(run).catch((error: unknown) => log.error({ err: error, run }, "a run could not be removed"));
  }
  // Removing a run that has gone only compacts the files.
  if (lastRemoved && host.hasRoomToCompact()) await remove(lastRemoved, { compact: true, before });
  // A run's id is listed a moment before the run exists.
  await catalog.trim(Math.min(before, Date.now() - HOUR_MS));
}

const waits = ({ status, inbox }: RunSummary): boolean => status === "waiting" || inbox.length > 0;

/**
 * A group's runs expire together, since a group that goes on reads the outputs and the costs of its earlier runs.
 * @returns undefined if the group is being driven, will go on by itself, or has a run that must stay
 */
async function expiredRunsOf(group: Group, before: number): Promise<string[] | undefined> {
  const { bus, id, items, heartbeat } = group;
  const runs = [];
  for (const { run } of items) {
    const age = await ageOf(bus, run, before);
    if (age === "current") return undefined;
    if (age === "expired") runs.push(run);
  }
  return (await heartbeat.isAlive()) || id in (await detachedGroups(bus)) ? undefined : runs;
}

async function ageOf(bus: Bus, run: string, before: number): Promise<"absent" | "current" | "expired"> {
  const catalog = new Catalog(bus);
  if (await catalog.isLive(run)) return "current";
  const endedAt = await catalog.endedAt(run);
  if (endedAt === undefined) return (await new Journal(bus, run).lastSequence()) > 0 ? "current" : "absent";
  const summary = endedAt < before ? await summaryOf(bus, run) : undefined;
  return summary && !waits(summary) ? "expired" : "current";
}
