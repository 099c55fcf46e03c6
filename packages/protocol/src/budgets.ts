import { z } from "zod";
import { Nanos } from "./money.ts";

/** The batch that a run is one of. With `nanos`, all its runs together may spend no more. */
export const Membership = z.object({ id: z.string(), nanos: Nanos.optional() });
export type Membership = z.infer<typeof Membership>;

/** The operator's limits, as a run pins them when it starts or is resumed. */
export const Budgets = z.object({ dayNanos: Nanos.optional(), runNanos: Nanos.optional() });
export type Budgets = z.infer<typeof Budgets>;

/** Money set aside for one request, in each purse that has a limit. */
export const Hold = z.object({ id: z.string(), purses: z.array(z.string()) });
export type Hold = z.infer<typeof Hold>;

/** What a batch or a day has spent, and has set aside for requests in flight. */
export const Purse = z.object({
  version: z.literal(1),
  spent: Nanos,
  holds: z.record(z.string(), z.object({ run: z.string(), guard: z.string(), nanos: Nanos, at: z.number() })),
  /** By guard, the id of the last sum that it added to `spent`. A write that is repeated adds that sum only once. */
  counted: z.record(z.string(), z.string()).optional(),
});
export type Purse = z.infer<typeof Purse>;
