import { setTimeout as sleep } from "node:timers/promises";
import { type BatchSummary, stateOf } from "@errand/protocol";
import type { Group } from "./group.ts";
import { readItems, summarizeGroup } from "./result.ts";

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

const fingerprintOf = ({ status, usd, unconfirmedUsd, runs }: BatchSummary): string =>
  [status, usd, unconfirmedUsd, ...runs.map(stateOf)].join();
