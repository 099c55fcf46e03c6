// Reads the run that a follow-up or a fork goes on from, and gives the new run its own copy of what it needs.
import { Blobs, type Bus, Journal, markBranch, storedMounts, storeMount } from "@errand/bus";
import { type Event, FileList, FileRef, type Origin, type Plan, UsageError } from "@errand/protocol";
import pMap from "p-map";
import { z } from "zod";
import { type EarlierRun, earlierRun } from "../core/branch-point.ts";

const COPIES_AT_ONCE = 16;
/** Under these keys are a model's or a user's own data, which may look like references to files. */
const FREE_FORM = new Set(["arguments", "data", "native", "options", "parameters", "schema"]);
/** The part of a cell's record that names files. */
const CellRounds = z.object({ rounds: z.array(z.object({ files: FileList })) });

/** @param step undefined for a follow-up */
export async function readEarlierRun(bus: Bus, id: string, step: number | undefined): Promise<EarlierRun> {
  return earlierRun(id, await Array.fromAsync(new Journal(bus, id).read(), ({ commit }) => commit), step);
}

/** Copies every file that the new run's first events name, so that removing the old run takes nothing from it. */
export async function adoptFiles(
  bus: Bus,
  id: string,
  { from, mounts }: Plan & { from: Origin },
  events: Event[],
): Promise<void> {
  await markBranch(bus, id, from);
  for (const mount of storedMounts(bus, mounts)) await storeMount(bus, id, mount);
  const [own, old] = [new Blobs(bus, id), new Blobs(bus, from.run)];
  const refs = new Map(refsIn(events).map((ref) => [ref.hash, ref]));
  const copyAll = async (): Promise<void> => {
    for await (const ref of refsInCells(events, old)) refs.set(ref.hash, ref);
    await pMap(refs.values(), (ref) => own.copy(ref, old), { concurrency: COPIES_AT_ONCE });
  };
  await copyAll().finally(async () => {
    // A removal deletes the journal first, so while the journal is there no file has been missed.
    if ((await new Journal(bus, from.run).lastSequence()) === 0)
      throw new UsageError(`Run ${from.run} was removed while its files were being copied.`);
  });
}

/** A code session is rebuilt on the files that its cells had, which the new run may have replaced. */
async function* refsInCells(events: Event[], blobs: Blobs): AsyncGenerator<FileRef> {
  for (const event of events) {
    const cell = event.type === "tool.answered" && event.session?.cell;
    if (!cell) continue;
    yield* refsIn(JSON.parse(await blobs.get(cell.files)));
    yield* refsIn(CellRounds.parse(JSON.parse(await blobs.get(cell.record))));
  }
}

function* refsIn(value: unknown): Generator<FileRef> {
  if (typeof value !== "object" || value === null) return;
  const ref = "hash" in value && FileRef.safeParse(value).data;
  if (ref) yield ref;
  for (const [key, inner] of Object.entries(value)) if (!FREE_FORM.has(key)) yield* refsIn(inner);
}
