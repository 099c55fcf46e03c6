// The rules of a shared budget, with no I/O. Each change may be applied twice.
import { type Event, type EventOf, type Nanos, type Purse, type Stop, usd } from "@errand/protocol";
import type { Budget } from "./budgets.ts";

export type Limited = Budget & { limit: Nanos };

/** Sets money aside, if the limit allows that beside all that is spent and held. */
export function takeHold({ spent, holds }: Purse, limit: Nanos, id: string, hold: Purse["holds"][string]): void {
  const committed = Object.values(holds).reduce((sum, other) => sum + other.nanos, spent);
  if (committed + hold.nanos <= limit) holds[id] ??= hold;
}

/** What follows when a hold was not given. Other holds mostly come back, so they are worth waiting for. */
export function withoutHold(
  { spent }: Purse,
  { limit, owner, fix }: Limited,
  nanos: Nanos,
): { later: true } | { stop: Stop } {
  if (spent + nanos <= limit) return { later: true };
  const left = usd(Math.max(0, limit - spent));
  const detail = `Its next call could cost ${usd(nanos)}, and ${left} of ${owner} ${usd(limit)} is left. ${fix}`;
  return { stop: { reason: "budget", detail } };
}

/** Ends a hold at what its request cost. */
export function closeHold(purse: Purse, id: string, nanos: Nanos): void {
  if (purse.holds[id]) purse.spent += nanos;
  delete purse.holds[id];
}

/** Whether an event is the first to say what a request cost. A late settlement was charged as unconfirmed already. */
export const isCharge = (event: Event): event is EventOf<"attempt.settled" | "attempt.unconfirmed"> =>
  event.type === "attempt.unconfirmed" || (event.type === "attempt.settled" && !event.late);
