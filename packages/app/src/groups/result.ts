import { Catalog } from "@errand/bus";
import {
  type Batch,
  type BatchSummary,
  type Halt,
  hasPassed,
  type ItemResult,
  type ItemStatus,
  isBlocked,
  isRemoved,
  isUnfinished,
  judged,
  type RunSummary,
  toNanos,
  toUsd,
} from "@errand/protocol";
import pMap from "p-map";
import type { Group, GroupItem } from "../group-state/group.ts";
import { RunHandle } from "../run.ts";

const READS_AT_ONCE = 64;
const OWN_LIMITS = ["usd", "steps", "time"];
const QUEUED: State = { status: "queued", reason: null, detail: null };
const REMOVED: State = { status: "cancelled", reason: "removed", detail: "Its run was removed." };
const ABANDONED: Halt = { reason: "interrupted", detail: "The command that drove it has gone. Its work is kept." };

/** A group's status is the first of these statuses that any of its items has. */
const PRECEDENCE = ["running", "stopped", "waiting", "rejected", "failed", "cancelled", "unchecked"] as const;

type State = Pick<ItemResult, "status" | "reason" | "detail">;
/** As much of an item as its group's status depends on. */
export type ItemState = State & Pick<ItemResult, "id">;

/** The word that an item is counted under. */
export function tallyOf({ id, ...outcome }: ItemState): string {
  if (isRemoved(outcome)) return "removed";
  if (isBlocked(outcome)) return "blocked";
  return id || outcome.status === "failed" ? outcome.status : "not started";
}

/** A run whose rows failed has met no limit, and a plain resume asks for those rows again. */
export const isAtOwnLimit = ({ status, reason }: ItemStatus): boolean =>
  (status === "rejected" && reason !== "rows") || (status === "stopped" && OWN_LIMITS.includes(reason ?? ""));

/** Whether a driver has anything to do for this item. */
export function goesOn({ halt, limits, work }: Batch, result: ItemState): boolean {
  if (halt?.reason === "cancelled") return result.status === "running";
  if (isRemoved(result)) return false;
  // A stage's limits may also have been raised in its own task, or by the pipeline's budget.
  if (isAtOwnLimit(result)) return limits.length > 0 || work.kind === "pipeline";
  return result.id === null || ["running", "stopped", "rejected"].includes(result.status);
}

export const resultOf = ({ name }: GroupItem, { id, ...summary }: RunSummary): ItemResult => ({
  id,
  item: name,
  ...summary,
});

export const unreadable = (detail: string): State => ({ status: "failed", reason: "input", detail });

export const notStarted = ({ reason }: Halt): State => ({
  status: reason === "cancelled" ? "cancelled" : "stopped",
  reason,
  detail: "It was not started.",
});

/** The indices of the items whose outputs an item reads. All of them come before the item. */
export const needsOf = ({ work }: Batch, index: number): number[] =>
  (work.kind === "pipeline" && work.needs[index]) || [];

/** @returns the state of an item that has no run, if an item that it needs has come to rest without being accepted */
export function blockOf({ record, items }: Group, index: number, states: ItemState[]): State | undefined {
  if (record.halt?.reason === "cancelled") return undefined;
  const blocks = (state: ItemState | undefined): boolean =>
    !!state && !hasPassed(state) && (isBlocked(state) || state.status === "waiting" || !isUnfinished(state));
  const needed = needsOf(record, index).find((other) => blocks(states[other]));
  if (needed === undefined) return undefined;
  return { status: "queued", reason: "blocked", detail: `It needs an accepted output from ${items[needed]?.name}.` };
}

/** Marks the items that are blocked, in place. */
export function markBlocked<T extends ItemState>(group: Group, states: T[]): T[] {
  for (const [index, state] of states.entries()) {
    const block = state.id === null && !isRemoved(state) && blockOf(group, index, states);
    if (block) states[index] = { ...state, ...block };
  }
  return states;
}

export function withoutRun({ id, task, recipe }: Batch, { name }: GroupItem, state: State): ItemResult {
  return {
    id: null,
    item: name,
    task,
    labels: recipe.labels,
    batch: id,
    ...state,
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
    assurance: { proven: [], unproven: [] },
    inbox: [],
    agents: [],
  };
}

/** The items of a group that has just been made, with no need to read the bus. */
export const unstarted = ({ record, items }: Group): ItemResult[] =>
  items.map((item) => withoutRun(record, item, QUEUED));

/**
 * Reads what has become of each item, in order, and starts nothing.
 * @param earlier from the last reading. Items that had passed by then are not read again
 */
export async function readItems(group: Group, earlier: ItemResult[] = []): Promise<ItemResult[]> {
  const { bus, record } = group;
  const catalog = new Catalog(bus);
  const absent = await statesWithoutRun(group);
  const live = new Set(await catalog.live());

  async function look(item: GroupItem): Promise<ItemResult> {
    const known = earlier[item.index];
    if (known && hasPassed(known)) return known;
    const stored = live.has(item.run) ? undefined : await catalog.summary(item.run);
    if (stored) return resultOf(item, stored);
    const run = await RunHandle.open(bus, item.run);
    return run ? resultOf(item, run.summary()) : withoutRun(record, item, absent(item));
  }
  return markBlocked(group, await pMap(group.items, look, { concurrency: READS_AT_ONCE }));
}

/** Gives a function that says how an item stands if the item has no run. */
export async function statesWithoutRun(group: Group): Promise<(item: GroupItem) => State> {
  const halt = group.record.halt ?? ((await group.heartbeat.isAlive()) ? undefined : ABANDONED);
  const untouched = halt ? notStarted(halt) : QUEUED;
  const [faults, removals] = await Promise.all([group.faults(), group.removals()]);
  return ({ index }) => {
    if (removals.has(index)) return REMOVED;
    const fault = faults.get(index);
    return fault === undefined ? untouched : unreadable(fault);
  };
}

export function summarizeGroup(record: Batch, runs: ItemResult[]): BatchSummary {
  const counts: BatchSummary["counts"] = {};
  for (const { status } of runs) counts[status] = (counts[status] ?? 0) + 1;
  const total = (key: "usd" | "unconfirmedUsd"): number => toUsd(runs.reduce((sum, run) => sum + toNanos(run[key]), 0));
  return {
    id: record.id,
    task: record.task,
    labels: record.recipe.labels,
    ...groupStateOf(record, judged(runs)),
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

export function groupStateOf({ halt }: Batch, runs: ItemState[]): Pick<BatchSummary, "status" | "reason" | "detail"> {
  const statuses = new Set(runs.map((run) => run.status));
  const status = statuses.has("queued") ? "running" : (PRECEDENCE.find((one) => statuses.has(one)) ?? "accepted");
  if (halt?.reason === "cancelled" && !runs.every(hasPassed)) return { status: "cancelled", ...halt };
  const cut = status === "stopped" && runs.find((run) => run.status === status && isUnfinished(run));
  if (cut) return { status, ...(halt ?? (cut.id ? { reason: cut.reason, detail: cut.detail } : ABANDONED)) };
  return { status, reason: runs.find((run) => run.status === status)?.reason ?? null, detail: null };
}

/** How a group stands now, with each of its items. */
export const groupResult = async (group: Group): Promise<BatchSummary> =>
  summarizeGroup(group.record, await readItems(group));
