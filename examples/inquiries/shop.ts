// A made-up shop. Its orders are below, and what it does goes into ledger.jsonl.
import { appendFileSync } from "node:fs";
import { tool } from "errand";
import { z } from "zod";

const APPROVAL_ABOVE_USD = 50;

const ORDERS = [
  { order: "5531", customer: "c2210@mail.example", usd: 25, daysAgo: 4, tracking: "delivered" },
  { order: "5498", customer: "office@dental.example", usd: 126, daysAgo: 22, tracking: "lost by the carrier" },
];

const book = (entry: object): void => appendFileSync("ledger.jsonl", `${JSON.stringify(entry)}\n`);

export const find_order = tool({
  description: "Looks up an order.",
  inputSchema: z.object({ order: z.string() }),
  needsApproval: false,
  idempotent: true,
  execute: ({ order }) => ORDERS.find((known) => known.order === order) ?? "There is no such order.",
});

export const save_lead = tool({
  description: "Passes a lead, or news of one, on to sales.",
  inputSchema: z.object({ email: z.string(), grade: z.enum(["hot", "warm"]), need: z.string() }),
  needsApproval: false,
  execute: (lead) => book({ lead }),
});

export const refund = tool({
  description: "Pays money back for an order.",
  inputSchema: z.object({ order: z.string(), usd: z.number().positive(), reason: z.string() }),
  // The run's total counts, so a large refund cannot pass as several small ones.
  needsApproval: ({ usd }, { calls }) => calls.reduce((sum, call) => sum + call.usd, usd) > APPROVAL_ABOVE_USD,
  execute(refund) {
    const paid = ORDERS.find(({ order }) => order === refund.order)?.usd ?? 0;
    if (refund.usd > paid) throw new Error(`Only $${paid} was paid for that order.`);
    book({ refund });
    return `Refunded $${refund.usd}.`;
  },
});
