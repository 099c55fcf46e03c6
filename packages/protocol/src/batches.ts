import { z } from "zod";
import { ModelChoice } from "./config.ts";
import { Labels } from "./labels.ts";
import { Nanos } from "./money.ts";
import type { RunSummary } from "./summary.ts";

export const BATCH_PREFIX = "batch-";

/** The most that a batch may be given to spend. */
export const BUDGET_USD_MAX = 1e6;

export const BatchId = z.string().regex(/^batch-[0-9a-z]{1,32}$/);

/** What every run of a batch is made from: the flags that it was started with. Its paths are absolute. */
export const GroupSettings = z.object({
  task: z.string(),
  set: z.array(z.string()),
  input: z.array(z.string()),
  labels: Labels,
  choice: ModelChoice,
  config: z.string().optional(),
  replay: z.string().optional(),
});
export type GroupSettings = z.infer<typeof GroupSettings>;

/** A run for each file. An item is a path from `folder`, and all of them lie under `base`. */
export const Each = z.object({
  kind: z.literal("each"),
  input: z.string(),
  glob: z.string(),
  folder: z.string(),
  base: z.string(),
});
export type Each = z.infer<typeof Each>;

/** One value for each key that is varied. */
export const Variant = z.array(z.tuple([z.string(), z.string()]));
export type Variant = z.infer<typeof Variant>;

/** A run for each variant, round after round. */
export const Comparison = z.object({
  kind: z.literal("compare"),
  variants: z.array(Variant),
  repeat: z.int(),
  record: z.string().optional(),
  /** In a replay, how many recordings each variant has, and what they say of themselves. */
  recordings: z.object({ counts: z.array(z.int()), notes: z.array(z.string()) }).optional(),
});
export type Comparison = z.infer<typeof Comparison>;

/** Why no more items are started. A resume lifts any but "cancelled". */
export const Halt = z.object({
  reason: z.enum(["budget", "provider", "validator", "interrupted", "cancelled"]),
  detail: z.string(),
});
export type Halt = z.infer<typeof Halt>;

/** A batch's record. What became of each item is not here, but in the journal of its run. */
export const Batch = z.object({
  version: z.literal(1),
  id: BatchId,
  task: z.string(),
  startedAt: z.number(),
  recipe: GroupSettings,
  work: z.discriminatedUnion("kind", [Each, Comparison]),
  /** The hashes of the pages that list its items. */
  pages: z.array(z.string()),
  /** A hash of the task as it was first read, which shows a later edit. */
  gist: z.string(),
  concurrency: z.int(),
  nanos: Nanos.optional(),
  out: z.string().optional(),
  /** What resumes have `--set`, for every item that is not finished. */
  limits: z.array(z.string()),
  halt: Halt.optional(),
});
export type Batch = z.infer<typeof Batch>;

/** An item's run. Where there is none, `id` and `startedAt` are null. Its fields are public. */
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

/** The items that a batch is judged by: those that were not removed, if there are any. */
export const judged = <T extends ItemStatus>(runs: T[]): T[] =>
  runs.every(isRemoved) ? runs : runs.filter((run) => !isRemoved(run));

/** The item has neither passed nor failed: it was not begun, or was cut short through no fault of its own. */
export const isUnfinished = ({ id, status, reason }: Pick<ItemResult, "id" | "status" | "reason">): boolean =>
  ["queued", "running", "waiting"].includes(status) ||
  (status === "stopped" && (id === null || reason === "budget" || reason === "interrupted"));

/** The item was stopped by something that all the items share. */
export const hasBrokenDown = ({ status, reason }: ItemStatus): boolean =>
  status === "stopped" && (reason === "provider" || reason === "validator");
