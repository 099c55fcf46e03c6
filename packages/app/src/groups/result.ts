import { Catalog } from "@errand/bus";
import {
  type Batch,
  type BatchSummary,
  type Halt,
  type ItemResult,
  type RunSummary,
  summarize,
  toNanos,
  toUsd,
} from "@errand/protocol";
import pMap from "p-map";
import { RunHandle } from "../run.ts";
import type { BatchHandle, Item } from "./batch.ts";

const READS_AT_ONCE = 64;
const OWN_LIMITS = ["usd", "steps", "time"];
const BATCH_STOPS = ["budget", "interrupted"];
const QUEUED: Standing = { status: "queued", reason: null, detail: null };
const REMOVED: Standing = { status: "cancelled", reason: "removed", detail: "Its run was removed." };
const ABANDONED: Halt = { reason: "interrupted", detail: "The command that drove it has gone. Its work is kept." };

/** The batch has the first of these that any item has. */
const PRECEDENCE = ["running", "stopped", "waiting", "rejected", "failed", "cancelled", "unchecked"] as const;

type Outcome = Pick<ItemResult, "status" | "reason">;
type Standing = Outcome & Pick<ItemResult, "detail">;
/** As much of an item as its batch's status depends on. */
export type ItemStanding = Standing & Pick<ItemResult, "id">;

export const hasPassed = ({ status }: Outcome): boolean => status === "accepted" || status === "unchecked";

export const isRemoved = ({ reason }: Outcome): boolean => reason === REMOVED.reason;

/** The items that a batch is judged by: those that were not removed, if there are any. */
export const judged = <T extends Outcome>(runs: T[]): T[] =>
  runs.every(isRemoved) ? runs : runs.filter((run) => !isRemoved(run));

/** The word that an item is counted under. */
export function tallyOf({ id, ...outcome }: ItemStanding): string {
  if (isRemoved(outcome)) return "removed";
  return id || outcome.status === "failed" ? outcome.status : "not started";
}

/** It has neither passed nor failed: it was not begun, or was cut short through no fault of its own. */
export const isUnfinished = ({ id, status, reason }: ItemStanding): boolean =>
  ["queued", "running", "waiting"].includes(status) ||
  (status === "stopped" && (id === null || BATCH_STOPS.includes(reason ?? "")));

/** It was stopped by something that all the items share. */
export const hasBrokenDown = ({ status, reason }: Outcome): boolean =>
  status === "stopped" && (reason === "provider" || reason === "validator");

export const isAtOwnLimit = ({ status, reason }: Outcome): boolean =>
  status === "rejected" || (status === "stopped" && OWN_LIMITS.includes(reason ?? ""));

/** Whether a driver has anything to do for it. */
export function goesOn({ halt, limits }: Batch, result: ItemResult): boolean {
  if (halt?.reason === "cancelled") return result.status === "running";
  if (isRemoved(result)) return false;
  if (isAtOwnLimit(result)) return limits.length > 0;
  return result.id === null || result.status === "running" || result.status === "stopped";
}

export const resultOf = ({ name }: Item, { id, ...summary }: RunSummary): ItemResult => ({
  id,
  item: name,
  ...summary,
});

export const faulty = (detail: string): Standing => ({ status: "failed", reason: "input", detail });

export const heldBack = ({ reason }: Halt): Standing => ({
  status: reason === "cancelled" ? "cancelled" : "stopped",
  reason,
  detail: "It was not started.",
});

export function withoutRun({ id, task, recipe }: Batch, { name }: Item, standing: Standing): ItemResult {
  return {
    id: null,
    item: name,
    task,
    labels: recipe.labels,
    batch: id,
    ...standing,
    startedAt: null,
    seconds: 0,
    repairs: 0,
    usd: 0,
    unconfirmedUsd: 0,
    replayed: recipe.replay !== undefined,
    reused: false,
    output: null,
    answer: null,
    warnings: [],
    inbox: [],
    agents: [],
  };
}

/** What a survey would find of a batch that has just been made. */
export const unstarted = ({ record, items }: BatchHandle): ItemResult[] =>
  items.map((item) => withoutRun(record, item, QUEUED));

/** What has become of each item, in order. It starts nothing. */
export async function survey(batch: BatchHandle): Promise<ItemResult[]> {
  const { bus, record } = batch;
  const catalog = new Catalog(bus);
  const absent = await standingsWithoutRun(batch);
  const live = new Set(await catalog.live());

  async function look(item: Item): Promise<ItemResult> {
    const stored = live.has(item.run) ? undefined : await catalog.summary(item.run);
    if (stored) return resultOf(item, stored);
    const run = await RunHandle.open(bus, item.run);
    return run ? resultOf(item, summarize(run.state, Date.now())) : withoutRun(record, item, absent(item));
  }
  return pMap(batch.items, look, { concurrency: READS_AT_ONCE });
}

/** Gives how an item stands, should it have no run. */
export async function standingsWithoutRun(batch: BatchHandle): Promise<(item: Item) => Standing> {
  const halt = batch.record.halt ?? ((await batch.pulse.isAlive()) ? undefined : ABANDONED);
  const untouched = halt ? heldBack(halt) : QUEUED;
  const [faults, removals] = await Promise.all([batch.faults(), batch.removals()]);
  return ({ index }) => {
    if (removals.has(index)) return REMOVED;
    const fault = faults.get(index);
    return fault === undefined ? untouched : faulty(fault);
  };
}

export function summarizeBatch(record: Batch, runs: ItemResult[]): BatchSummary {
  const counts: BatchSummary["counts"] = {};
  for (const { status } of runs) counts[status] = (counts[status] ?? 0) + 1;
  const total = (key: "usd" | "unconfirmedUsd"): number => toUsd(runs.reduce((sum, run) => sum + toNanos(run[key]), 0));
  return {
    id: record.id,
    task: record.task,
    labels: record.recipe.labels,
    ...standingOf(record, judged(runs)),
    startedAt: new Date(record.startedAt).toISOString(),
    items: runs.length,
    counts,
    usd: total("usd"),
    unconfirmedUsd: total("unconfirmedUsd"),
    budgetUsd: record.nanos === undefined ? null : toUsd(record.nanos),
    replayed: record.recipe.replay !== undefined,
    runs,
  };
}

export function standingOf({ halt }: Batch, runs: ItemStanding[]): Pick<BatchSummary, "status" | "reason" | "detail"> {
  const statuses = new Set(runs.map((run) => run.status));
  const status = statuses.has("queued") ? "running" : (PRECEDENCE.find((one) => statuses.has(one)) ?? "accepted");
  if (halt?.reason === "cancelled" && !runs.every(hasPassed)) return { status: "cancelled", ...halt };
  const cut = status === "stopped" && runs.find((run) => run.status === status && isUnfinished(run));
  if (cut) return { status, ...(halt ?? (cut.id ? { reason: cut.reason, detail: cut.detail } : ABANDONED)) };
  return { status, reason: runs.find((run) => run.status === status)?.reason ?? null, detail: null };
}

/** The command that gets a batch past what stopped it. */
export function resumeCommand({ id, nanos }: Batch, reason: string | null): string {
  const raise = reason === "budget" && nanos !== undefined ? ` --budget ${Math.max(2 * toUsd(nanos), 1)}` : "";
  return `errand resume ${id}${raise}`;
}
