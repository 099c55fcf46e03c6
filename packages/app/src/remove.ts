import { rmSync } from "node:fs";
import { askGuard, type Bus, Catalog, COMPACTION_ROOM_BYTES, Journal } from "@errand/bus";
import { BatchHandle, idOf, splitPair } from "@errand/client";
import { count, RunId, UsageError } from "@errand/protocol";
import pMap from "p-map";
import { hasRuns, Session } from "../session.ts";
import { Home } from "../stack/home.ts";
import { oneLine, paint, print, printJson, tell } from "../view/terminal.ts";

const AT_ONCE = { concurrency: 16 };
const COMPACTION_MS_MAX = 30_000;

/** What a name or the labels stand for. */
interface Selection {
  runs: string[];
  batch?: string;
}

/** `errand rm`. It exits 1 if a run was left because it is running. */
export async function rm(names: string[], { label = [], json }: { label?: string[]; json?: boolean }): Promise<number> {
  const byLabel = label.length > 0;
  if (byLabel ? names.length > 0 : names.length === 0)
    throw new UsageError("Name the runs to remove, or else give --label KEY=VALUE. `errand runs` lists them.");
  const labels = label.map((pair) => splitPair("--label", "KEY=VALUE", pair));
  await using session = hasRuns() ? await Session.open({ freesSpace: true }) : undefined;
  // Every name is looked up first, so that a mistake in one removes none.
  const selections = byLabel
    ? [await labelled(session, labels)]
    : await pMap(names, (name) => find(session?.bus, name), AT_ONCE);

  const ids = [...new Set(selections.flatMap(({ runs }) => runs))];
  const gone = session ? await removeAll(session, ids) : [];
  const [removed, running] = [ids.filter((_, index) => gone[index]), ids.filter((_, index) => !gone[index])];
  for (const { runs, batch } of selections) if (batch && !runs.some((id) => running.includes(id))) removeOutputs(batch);

  for (const id of running)
    tell(`${paint("red", "error:", process.stderr)} Run ${id} is running, so it stays. End it: errand cancel ${id}`);
  if (json) printJson({ removed, running });
  else if (byLabel && ids.length === 0) print(`No run has ${oneLine(label.join(" and "))}.`);
  else print(`Removed ${removed.length === 1 ? `run ${removed[0]}` : count(removed.length, "run")}.`);
  return running.length > 0 ? 1 : 0;
}

async function labelled(session: Session | undefined, wanted: [string, string][]): Promise<Selection> {
  const runs = [];
  for await (const { id, labels } of session?.client.list() ?? [])
    if (wanted.every(([key, value]) => labels[key] === value)) runs.push(id);
  return { runs };
}

async function find(bus: Bus | undefined, name: string): Promise<Selection> {
  for (const id of [name, idOf(name)]) if (bus && (await exists(bus, id))) return { runs: [id] };
  const batch = bus && (await BatchHandle.find(bus, name));
  if (!batch) throw new UsageError(`There is no run ${name}, so nothing was removed. \`errand runs\` lists them.`);
  if (await batch.pulse.isAlive())
    throw new UsageError(`${batch.id} is running, so nothing was removed. End it: errand cancel ${batch.id}`);
  const runs = await pMap(batch.items, async ({ run }) => ((await exists(batch.bus, run)) ? [run] : []), AT_ONCE);
  return { runs: runs.flat(), batch: batch.id };
}

/** A removal that was cut off leaves a summary with no journal. */
async function exists(bus: Bus, id: string): Promise<boolean> {
  if (!RunId.safeParse(id).success) return false;
  return (await new Journal(bus, id).lastSequence()) > 0 || (await new Catalog(bus).summary(id)) !== undefined;
}

/** So that a resume of their batches does not pay for them again. It comes first: a note on a run that stays is idle. */
async function noteRemovals(bus: Bus, ids: string[]): Promise<void> {
  const summaries = await pMap(ids, (id) => new Catalog(bus).summary(id), AT_ONCE);
  const going = new Set(ids);
  for (const id of new Set(summaries.flatMap((summary) => summary?.batch ?? []))) {
    const batch = await BatchHandle.open(bus, id);
    const own = batch?.items.filter(({ run }) => going.has(run)).map(({ index }) => index) ?? [];
    await batch?.amendRemovals((indices) => [...indices, ...own]);
  }
}

/** @returns for each run, false if it is running */
async function removeAll({ bus, disk }: Session, ids: string[]): Promise<boolean[]> {
  const last = ids.at(-1);
  if (last === undefined) return [];
  await noteRemovals(bus, ids);
  const others = await pMap(ids.slice(0, -1), (id) => remove(bus, id, false), AT_ONCE);
  // A compaction copies the files that stay, so it is done once, and only with room for the copies.
  return [...others, await remove(bus, last, !disk || disk.freeBytes >= COMPACTION_ROOM_BYTES)];
}

async function remove(bus: Bus, id: string, compact: boolean): Promise<boolean> {
  const answer = await askGuard(bus, id, "remove", { compact }, compact ? COMPACTION_MS_MAX : undefined);
  if (answer === "running") return false;
  removeOutputs(id);
  return true;
}

const removeOutputs = (id: string): void => rmSync(new Home().file("outputs", id), { recursive: true, force: true });
