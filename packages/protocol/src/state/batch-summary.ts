import type { Labels } from "../stored/labels.ts";
import type { RunSummary } from "./summary.ts";

/** The run of one item of a batch. If the item has no run, `id` and `startedAt` are null. These fields are public. */
export interface ItemResult extends Omit<RunSummary, "id" | "startedAt" | "status"> {
  id: string | null;
  item: string;
  status: RunSummary["status"] | "queued";
  startedAt: string | null;
}

/** A batch as users and their programs see it. Its fields are public. */
export interface BatchSummary {
  id: string;
  task: string;
  labels: Labels;
  status: RunSummary["status"];
  reason: string | null;
  detail: string | null;
  startedAt: string;
  items: number;
  /** How many items have each status. */
  counts: Partial<Record<ItemResult["status"], number>>;
  usd: number;
  unconfirmedUsd: number;
  budgetUsd: number | null;
  replayed: boolean;
  runs: ItemResult[];
}

export type ItemStatus = Pick<ItemResult, "status" | "reason">;

export const hasPassed = ({ status }: ItemStatus): boolean => status === "accepted" || status === "unchecked";

export const isRemoved = ({ reason }: ItemStatus): boolean => reason === "removed";

/** A stage that cannot start, because a stage that it needs has ended or is waiting without an accepted output. */
export const isBlocked = ({ reason }: ItemStatus): boolean => reason === "blocked";

/**
 * The items that a batch is judged by. A blocked stage is judged by what blocks it. A removed item counts only if it
 * blocks a stage, or if every item was removed.
 */
export function judged<T extends ItemStatus>(runs: T[]): T[] {
  if (runs.some(isBlocked)) return runs.filter((run) => !isBlocked(run));
  return runs.every(isRemoved) ? runs : runs.filter((run) => !isRemoved(run));
}

/** The item has neither passed nor failed: it was not begun, or was cut short through no fault of its own. */
export const isUnfinished = ({ id, status, reason }: Pick<ItemResult, "id" | "status" | "reason">): boolean =>
  ["queued", "running", "waiting"].includes(status) ||
  (status === "stopped" && (id === null || reason === "budget" || reason === "interrupted"));

/** The item was stopped by something that all the items share. */
export const hasBrokenDown = ({ status, reason }: ItemStatus): boolean =>
  status === "stopped" && (reason === "provider" || reason === "validator");
