import type { Draft, Item, RunHandle } from "@errand/client";
import type { Batch, BatchSummary, ItemResult } from "@errand/protocol";
import { Home } from "../stack/home.ts";
import type { Prepared } from "../starting.ts";

/** All that says what a batch's runs are. */
export type Spec = Pick<Draft, "id" | "recipe" | "limits" | "out">;

/** A batch's task, read and found sound. */
export interface Supply {
  /** One for each different thing that its runs are started with. */
  prepared: Prepared[];
  /** Changes when the task is edited. */
  gist: string;
  of(item: Item): Prepared;
  /** Adds what is the item's own. It throws a `UsageError` where that cannot be had. */
  complete(item: Item): Promise<Prepared>;
}

/** What differs between `run --each` and `compare`. */
export interface Kind {
  supply(spec: Spec, names: string[]): Promise<Supply>;
  /** Finds out before anything is spent whether the results can be written. */
  checkDestinations(spec: Spec, supply: Supply, names: string[]): void;
  /** Keeps what is wanted of an item. @returns its line on stdout, if it has one */
  deliver(record: Batch, item: Item, result: ItemResult, run: RunHandle | undefined): Promise<string | undefined>;
  /** Reports the end of a drive. @returns the exit code */
  conclude(record: Batch, summary: BatchSummary): Promise<number>;
  /** Reports a batch as it stands, and writes no file. */
  show(record: Batch, summary: BatchSummary): void;
}

export async function kindOf(work: Batch["work"], isJson: boolean): Promise<Kind> {
  if (work.kind === "each") return new (await import("./each.ts")).EachKind(work, isJson);
  return new (await import("../compare/kind.ts")).CompareKind(work, isJson);
}

export const outOf = ({ id, out }: Pick<Batch, "id" | "out">): string => out ?? new Home().file("outputs", id);
