import { z } from "zod";
import { Nanos } from "./money.ts";

/** The batch that a run belongs to. `nanos` is the most that all the batch's runs together may spend. */
export const Membership = z.object({ id: z.string(), nanos: Nanos.optional() });
export type Membership = z.infer<typeof Membership>;

/** The operator's limits, as a run pins them when it starts or is resumed. */
export const Budgets = z.object({ dayNanos: Nanos.optional(), runNanos: Nanos.optional() });
export type Budgets = z.infer<typeof Budgets>;

/** Money set aside for one request. `purses` names the ledgers in which it is set aside. */
export const BudgetReservation = z.object({ id: z.string(), purses: z.array(z.string()) });
export type BudgetReservation = z.infer<typeof BudgetReservation>;

/** What a batch or a day has spent. `holds` are the reservations for requests in flight, by id. */
export const BudgetLedger = z.object({
  version: z.literal(1),
  spent: Nanos,
  holds: z.record(z.string(), z.object({ run: z.string(), guard: z.string(), nanos: Nanos, at: z.number() })),
  /** For each guard, the id of the last sum that it added to `spent`. A repeated write then adds that sum only once. */
  counted: z.record(z.string(), z.string()).optional(),
});
export type BudgetLedger = z.infer<typeof BudgetLedger>;
