import type { RunRow } from "@errand/app/watch/run-index";

/** The totals of runs that are either all real or all replayed. */
export interface Totals {
  runs: number;
  accepted: number;
  usd: number;
  unconfirmedUsd: number;
  /** All that was spent, failures included, for each accepted run. Null if there is none. */
  usdPerAccepted: number | null;
}

export type Billed = Pick<RunRow, "status" | "usd" | "unconfirmedUsd">;

export function totalsOf(runs: Billed[]): Totals {
  let [accepted, usd, unconfirmedUsd] = [0, 0, 0];
  for (const run of runs) {
    if (run.status === "accepted") accepted++;
    usd += run.usd;
    unconfirmedUsd += run.unconfirmedUsd;
  }
  return { runs: runs.length, accepted, usd, unconfirmedUsd, usdPerAccepted: accepted > 0 ? usd / accepted : null };
}

/** A replay spends nothing, so its cost is never added to a real one. */
export interface Split<T> {
  real: T;
  replayed: T;
}

export function split<T>(rows: RunRow[], measure: (rows: RunRow[]) => T): Split<T> {
  return { real: measure(rows.filter((row) => !row.replayed)), replayed: measure(rows.filter((row) => row.replayed)) };
}

/** In UTC, as a day's budget is. */
export const dayOf = (time: string | number): string =>
  (typeof time === "string" ? time : new Date(time).toISOString()).slice(0, 10);
