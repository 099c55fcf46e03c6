// The rules of a shared budget, with no I/O. Applying any change twice is harmless.
import {
  accountOf,
  type BudgetLedger,
  type Event,
  type EventOf,
  type Model,
  type Nanos,
  type Stop,
  usd,
} from "@errand/protocol";
import type { Budget } from "./budgets.ts";

export type Limited = Budget & { limit: Nanos };

/** A model's `concurrency`. Its ledger holds a reservation for each call in flight, and limits only their number. */
export interface CallLimit {
  ledger: string;
  calls: number;
}

export const callLimitsOf = (model: Model): CallLimit[] =>
  model.concurrency ? [{ ledger: `calls-${accountOf(model)}`, calls: model.concurrency }] : [];

export function addCall(
  { holds }: BudgetLedger,
  calls: number,
  id: string,
  entry: BudgetLedger["holds"][string],
): void {
  if (Object.keys(holds).length < calls) holds[id] ??= entry;
}

/** Sets money aside, if it fits within the limit beside all that is spent and reserved. */
export function addReservation(
  { spent, holds }: BudgetLedger,
  limit: Nanos,
  id: string,
  entry: BudgetLedger["holds"][string],
): void {
  const committed = Object.values(holds).reduce((sum, other) => sum + other.nanos, spent);
  if (committed + entry.nanos <= limit) holds[id] ??= entry;
}

/**
 * What a run does when its reservation did not fit. Most of the other reservations' money comes back, so the run waits
 * if that could be enough.
 */
export function whenRefused(
  { spent }: BudgetLedger,
  { limit, owner, fix }: Limited,
  nanos: Nanos,
): { later: true } | { stop: Stop } {
  if (spent + nanos <= limit) return { later: true };
  const left = usd(Math.max(0, limit - spent));
  const detail = `Its next call could cost ${usd(nanos)}, and ${left} of ${owner} ${usd(limit)} is left. ${fix}`;
  return { stop: { reason: "budget", detail } };
}

/** Settles a reservation at what its request cost. */
export function settleReservation(ledger: BudgetLedger, id: string, nanos: Nanos): void {
  if (ledger.holds[id]) ledger.spent += nanos;
  delete ledger.holds[id];
}

/** Whether an event is the first to say what a request cost. A late settlement was charged as unconfirmed already. */
export const isCharge = (event: Event): event is EventOf<"attempt.settled" | "attempt.unconfirmed"> =>
  event.type === "attempt.unconfirmed" || (event.type === "attempt.settled" && !event.late);
