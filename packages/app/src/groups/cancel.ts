import { setTimeout as sleep } from "node:timers/promises";
import { SILENCE_MS } from "@errand/bus";
import { type BatchSummary, hasPassed, type ItemResult, isUnfinished, judged } from "@errand/protocol";
import pMap from "p-map";
import type { Group } from "../group-state/group.ts";
import { RunHandle } from "../run.ts";
import { readItems, summarizeGroup } from "./result.ts";

const CANCELS_AT_ONCE = 32;
const POLL_MS = 50;

/** Ends a group for good, whoever is driving it. Items that have passed or failed stay as they are. */
export async function cancelGroup(group: Group): Promise<{ summary: BatchSummary; obstacle?: string }> {
  const results = await cancelItems(group);
  const summary = summarizeGroup(group.record, results);
  if (summary.status === "cancelled") return { summary };
  return { summary, obstacle: `${group.id} was already over (${summary.status}), so it stays so.` };
}

async function cancelItems(group: Group): Promise<ItemResult[]> {
  const before = await readItems(group);
  if (judged(before).every(hasPassed)) return before;
  await group.halt({ reason: "cancelled", detail: "It was cancelled." });
  await cancelUnfinished(group, before);
  // A driver may start one more run before it hears of the cancel. The driver cancels that run itself, unless it dies
  // first.
  const deadline = Date.now() + SILENCE_MS;
  while (Date.now() < deadline && (await group.heartbeat.isAlive())) await sleep(POLL_MS);
  const after = await readItems(group);
  return (await cancelUnfinished(group, after)) ? readItems(group) : after;
}

/** @returns whether there were any */
async function cancelUnfinished({ bus }: Group, results: ItemResult[]): Promise<boolean> {
  const ids = results.filter(isUnfinished).flatMap(({ id }) => id ?? []);
  await pMap(ids, async (id) => (await RunHandle.open(bus, id))?.cancel(), { concurrency: CANCELS_AT_ONCE });
  return ids.length > 0;
}
