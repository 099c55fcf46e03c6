import { askGuard, type Bus, Catalog, Journal } from "@errand/bus";
import { RunId, UsageError } from "@errand/protocol";
import pMap from "p-map";
import type { App } from "./app.ts";
import { Group } from "./group-state/group.ts";
import { listRuns } from "./list.ts";
import { idOf } from "./run.ts";
import { Session } from "./session.ts";

const AT_ONCE = { concurrency: 16 };
const COMPACTION_MS_MAX = 30_000;

/** What a name or the labels stand for. */
interface Selection {
  runs: string[];
  batch?: string;
}

export interface Removal {
  removed: string[];
  /** Runs that stay, because they are running. */
  running: string[];
}

/** Deletes the runs that are named, by their own id or key or by their group's, or else those with all these labels. */
export async function removeRuns(app: App, names: string[], labels: [string, string][]): Promise<Removal> {
  await using session = app.hasRuns ? await Session.open(app, { freesSpace: true }) : undefined;
  // Every name is looked up first, so that a mistake in one removes none.
  const selections =
    labels.length > 0
      ? [await labelled(session?.bus, labels)]
      : await pMap(names, (name) => find(session?.bus, name), AT_ONCE);

  const ids = [...new Set(selections.flatMap(({ runs }) => runs))];
  const gone = session ? await removeAll(session, ids) : [];
  const [removed, running] = [ids.filter((_, index) => gone[index]), ids.filter((_, index) => !gone[index])];
  for (const { runs, batch } of selections)
    if (batch && !runs.some((id) => running.includes(id))) app.home.removeOutputs(batch);
  return { removed, running };
}

async function labelled(bus: Bus | undefined, wanted: [string, string][]): Promise<Selection> {
  const runs = [];
  for await (const { id, labels } of bus ? listRuns(bus) : [])
    if (wanted.every(([key, value]) => labels[key] === value)) runs.push(id);
  return { runs };
}

async function find(bus: Bus | undefined, name: string): Promise<Selection> {
  for (const id of [name, idOf(name)]) if (bus && (await exists(bus, id))) return { runs: [id] };
  const batch = bus && (await Group.find(bus, name));
  if (!batch) throw new UsageError(`There is no run ${name}, so nothing was removed. \`errand runs\` lists them.`);
  if (await batch.heartbeat.isAlive())
    throw new UsageError(`${batch.id} is running, so nothing was removed. End it: errand cancel ${batch.id}`);
  const runs = await pMap(batch.items, async ({ run }) => ((await exists(batch.bus, run)) ? [run] : []), AT_ONCE);
  return { runs: runs.flat(), batch: batch.id };
}

/** A removal that was cut off leaves a summary with no journal. */
async function exists(bus: Bus, id: string): Promise<boolean> {
  if (!RunId.safeParse(id).success) return false;
  return (await new Journal(bus, id).lastSequence()) > 0 || (await new Catalog(bus).summary(id)) !== undefined;
}

/** Notes the removals in the runs' groups. A note on a run that then stays is ignored. */
async function noteRemovals(bus: Bus, ids: string[]): Promise<void> {
  const summaries = await pMap(ids, (id) => new Catalog(bus).summary(id), AT_ONCE);
  const going = new Set(ids);
  for (const id of new Set(summaries.flatMap((summary) => summary?.batch ?? []))) {
    await (await Group.open(bus, id))?.noteRemovals(going);
  }
}

/** @returns for each run, false if it is running */
async function removeAll(session: Session, ids: string[]): Promise<boolean[]> {
  const { bus, disk } = session;
  const last = ids.at(-1);
  if (last === undefined) return [];
  await noteRemovals(bus, ids);
  const others = await pMap(ids.slice(0, -1), (id) => remove(session, id, false), AT_ONCE);
  // A compaction copies the files that stay, so it is done once, and only with room for the copies.
  return [...others, await remove(session, last, !disk || disk.hasRoomToCompact)];
}

async function remove({ app, bus }: Session, id: string, compact: boolean): Promise<boolean> {
  const answer = await askGuard(bus, id, "remove", { compact }, compact ? COMPACTION_MS_MAX : undefined);
  if (answer === "running") return false;
  app.home.removeOutputs(id);
  return true;
}
