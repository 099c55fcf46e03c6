import { setTimeout as sleep } from "node:timers/promises";
import { type BatchSummary, type ItemResult, stateOf } from "@errand/protocol";
import type { Group } from "../group-state/group.ts";
import { goesOn, readItems, summarizeGroup } from "./result.ts";

const PAUSE_MS_MIN = 250;
/** A large group is slow to read, so the pause between two readings grows with the time that a reading takes. */
const PAUSE_FACTOR = 4;

/**
 * Follows a group that any process drives, and gives its summary now and after each change. It ends when the group has
 * no driver and no running item. By then a driver that finished has written the group's outputs.
 */
export async function* watchGroup(group: Group, signal?: AbortSignal): AsyncGenerator<BatchSummary> {
  let last: BatchSummary | undefined;
  for (;;) {
    const began = Date.now();
    const isDriven = await group.heartbeat.isAlive();
    const summary = summarizeGroup(await group.refresh(), await readItems(group, last?.runs));
    const pauseMs = Math.max(PAUSE_MS_MIN, PAUSE_FACTOR * (Date.now() - began));
    if (!last || fingerprintOf(summary) !== fingerprintOf(last)) yield summary;
    if (!isDriven && summary.status !== "running") return;
    last = summary;
    await sleep(pauseMs, undefined, { signal });
  }
}

/** Waits until no item of a group can get further. */
export async function settledGroup(group: Group, signal?: AbortSignal): Promise<BatchSummary> {
  let last!: BatchSummary;
  for await (last of watchGroup(group, signal));
  return last;
}

/** Gives each item once: when the item ends or, if it is waiting or was cut short, when the whole group settles. */
export async function* watchItems(group: Group, signal?: AbortSignal): AsyncGenerator<ItemResult> {
  const given = new Set<number>();
  let runs: ItemResult[] = [];
  for await ({ runs } of watchGroup(group, signal)) {
    for (const [index, item] of runs.entries()) {
      if (given.has(index) || ["running", "waiting"].includes(item.status) || goesOn(group.record, item)) continue;
      given.add(index);
      yield item;
    }
  }
  yield* runs.filter((_, index) => !given.has(index));
}

const fingerprintOf = ({ status, usd, unconfirmedUsd, runs }: BatchSummary): string =>
  [status, usd, unconfirmedUsd, ...runs.map(stateOf)].join();
