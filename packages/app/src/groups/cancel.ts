import { setTimeout as sleep } from "node:timers/promises";
import type { ItemResult } from "@errand/protocol";
import pMap from "p-map";
import { RunHandle } from "../run.ts";
import type { BatchHandle } from "./batch.ts";
import { SILENCE_MS } from "./pulse.ts";
import { hasPassed, isUnfinished, judged, survey } from "./results.ts";

const CANCELS_AT_ONCE = 32;
const POLL_MS = 50;

/** Ends a batch for good, whoever is driving it. Items that have passed or failed stay as they are. */
export async function cancelBatch(batch: BatchHandle): Promise<ItemResult[]> {
  const before = await survey(batch);
  if (judged(before).every(hasPassed)) return before;
  await batch.halt({ reason: "cancelled", detail: "It was cancelled." });
  await cancelUnfinished(batch, before);
  // A driver may start one more run before it hears. It cancels that itself, unless it dies first.
  const deadline = Date.now() + SILENCE_MS;
  while (Date.now() < deadline && (await batch.pulse.isAlive())) await sleep(POLL_MS);
  const after = await survey(batch);
  return (await cancelUnfinished(batch, after)) ? survey(batch) : after;
}

/** @returns whether there were any */
async function cancelUnfinished({ bus }: BatchHandle, results: ItemResult[]): Promise<boolean> {
  const ids = results.filter(isUnfinished).flatMap(({ id }) => id ?? []);
  await pMap(ids, async (id) => (await RunHandle.open(bus, id))?.cancel(), { concurrency: CANCELS_AT_ONCE });
  return ids.length > 0;
}
