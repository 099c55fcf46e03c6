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

/** One run, or the sum of several that have been removed. */
export type Billed = Pick<RunRow, "usd" | "unconfirmedUsd"> &
  (Pick<RunRow, "status"> | Pick<Totals, "runs" | "accepted">);

export function totalsOf(bills: Billed[]): Totals {
  let [runs, accepted, usd, unconfirmedUsd] = [0, 0, 0, 0];
  for (const bill of bills) {
    runs += "runs" in bill ? bill.runs : 1;
    accepted += "runs" in bill ? bill.accepted : Number(bill.status === "accepted");
    usd += bill.usd;
    unconfirmedUsd += bill.unconfirmedUsd;
  }
  return { runs, accepted, usd, unconfirmedUsd, usdPerAccepted: accepted > 0 ? usd / accepted : null };
}

/** A replay spends nothing, so its cost is never added to a real one. */
export interface Split<T> {
  real: T;
  replayed: T;
}

export function split<Row extends { replayed: boolean }, T>(rows: Row[], measure: (rows: Row[]) => T): Split<T> {
  return { real: measure(rows.filter((row) => !row.replayed)), replayed: measure(rows.filter((row) => row.replayed)) };
}

/** In UTC, as a day's budget is. */
export const dayOf = (time: string | number): string =>
  (typeof time === "string" ? time : new Date(time).toISOString()).slice(0, 10);
