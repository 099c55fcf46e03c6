import type { Summary } from "./run.js";
import type { Limits } from "./task.js";

/** One run for each of many files, all under one budget. */
export interface Batch<Value = unknown> {
  readonly id: string;
  /** Waits until no item can get further, and gives every item in order. The signal ends only the waiting. */
  result(options?: { signal?: AbortSignal | undefined }): Promise<BatchSummary<BatchItem<Value>>>;
  /** Gives each item once, as it ends. Items that are waiting or were cut short come last. */
  items(options?: { signal?: AbortSignal | undefined }): AsyncIterableIterator<BatchItem<Value>>;
  /** How the batch stands now, without the outputs. */
  show(): Promise<BatchSummary>;
  /** Goes on with the unfinished items. `budget` is the new total, and `limits` apply to each item's run. */
  resume(options?: {
    parentModel?: string | undefined;
    workerModel?: string | undefined;
    budget?: number | undefined;
    concurrency?: number | undefined;
    limits?: Limits | undefined;
  }): Promise<void>;
  /** Ends the batch for good. Items that are over stay as they are. */
  cancel(): Promise<BatchSummary>;
}

/** What `errand show BATCH --json` gives. Fields may be added. */
export interface BatchSummary<Item = ItemSummary> {
  id: string;
  task: string;
  labels: Record<string, string>;
  status: Summary["status"];
  reason: string | null;
  detail: string | null;
  startedAt: string;
  /** How many items the batch has. */
  items: number;
  /** How many items have each status. */
  counts: Partial<Record<ItemSummary["status"], number>>;
  usd: number;
  unconfirmedUsd: number;
  budgetUsd: number | null;
  replayed: boolean;
  runs: Item[];
}

export type BatchItem<Value = unknown> = ItemSummary &
  (
    | { status: "accepted"; id: string; value: Value }
    | { status: Exclude<ItemSummary["status"], "accepted">; value?: undefined }
  );

/** The summary of an item's run. If the item has no run, `id` and `startedAt` are null. */
interface ItemSummary extends Omit<Summary, "id" | "status" | "startedAt"> {
  /** The path of the item's file. */
  item: string;
  id: string | null;
  status: Summary["status"] | "queued";
  startedAt: string | null;
}
