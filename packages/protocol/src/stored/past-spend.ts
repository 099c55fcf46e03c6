import { z } from "zod";
import { Nanos } from "./money.ts";

const Spend = z.object({ runs: z.int(), accepted: z.int(), spent: Nanos, unconfirmed: Nanos });
export type Spend = z.infer<typeof Spend>;

/** What the removed runs of one task cost, among those that started on one UTC day. */
export const PastSpend = z.object({
  version: z.literal(1),
  day: z.string(),
  task: z.string(),
  replayed: z.boolean(),
  total: Spend,
  models: z.array(Spend.extend({ model: z.string() })),
  /** The counted runs whose removal may not have finished. A repeated removal then counts a run only once. */
  counted: z.array(z.object({ id: z.string(), startedAt: z.string() })),
});
export type PastSpend = z.infer<typeof PastSpend>;
