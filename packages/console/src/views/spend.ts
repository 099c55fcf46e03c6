import type { PastSpend } from "@errand/protocol";
import { type Expense, expensesOf } from "./expenses.ts";
import type { Asked } from "./paging.ts";
import type { Listing } from "./runs.ts";
import { type Billed, dayOf, type Split, split, type Totals, totalsOf } from "./totals.ts";

const DAY_MS = 24 * 3600_000;

export type Share = Totals & { name: string };

export interface Spending {
  totals: Totals;
  /** The latest first, and the others the dearest first. */
  byDay: Share[];
  byTask: Share[];
  byModel: Share[];
}

export interface SpendView extends Split<Spending> {
  isWhole: boolean;
}

/** A run counts on the day that it started, even once it has been removed. With no `days`, all runs count. */
export function spendView({ rows, isWhole }: Listing, past: PastSpend[], asked: Asked): SpendView {
  const days = Number(asked.days);
  const since = days >= 1 && days <= 10_000 ? dayOf(Date.now() - (days - 1) * DAY_MS) : "";
  const recent = expensesOf(rows, past).filter(({ day }) => day >= since);
  return { ...split(recent, spendingOf), isWhole };
}

function spendingOf(rows: Expense[]): Spending {
  const parts = rows.flatMap(({ models }) => models);
  return {
    totals: totalsOf(rows),
    byDay: shares(rows, ({ day }) => day).sort((a, b) => b.name.localeCompare(a.name)),
    byTask: shares(rows, ({ task }) => task).sort((a, b) => b.usd - a.usd),
    byModel: shares(parts, ({ model }) => model).sort((a, b) => b.usd - a.usd),
  };
}

function shares<T extends Billed>(runs: T[], nameOf: (run: T) => string): Share[] {
  return Array.from(Map.groupBy(runs, nameOf), ([name, its]) => ({ name, ...totalsOf(its) }));
}
