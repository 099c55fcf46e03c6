import type { PastSpend } from "@errand/protocol";
import type { Expense } from "./expenses.ts";
import { type Selection, select } from "./filter.ts";
import type { Asked } from "./paging.ts";
import type { Listing } from "./runs.ts";
import { type Billed, type Split, split, type Totals, totalsOf } from "./totals.ts";

export type Share = Totals & { name: string };

export interface Spending {
  totals: Totals;
  /** The latest first, and the others the dearest first. */
  byDay: Share[];
  byTask: Share[];
  byModel: Share[];
  /** By the value of the label that was asked for. The share with no name is of the runs that lack the label. */
  byLabel: Share[];
}

export interface SpendView extends Split<Spending>, Pick<Selection, "period" | "leftOut"> {
  isWhole: boolean;
}

/** A run counts on the day that it started, even once it has been removed. */
export function spendView(
  { rows, isWhole }: Listing,
  past: PastSpend[],
  asked: Asked,
  labels: string[] = [],
): SpendView {
  const { expenses, period, leftOut } = select(rows, past, asked, labels);
  return { ...split(expenses, (some) => spendingOf(some, asked.by)), period, leftOut, isWhole };
}

function spendingOf(rows: Expense[], key: string | undefined): Spending {
  const labelOf = ({ labels }: Expense): string => (key && Object.hasOwn(labels, key) ? `${key}=${labels[key]}` : "");
  const parts = rows.flatMap(({ models }) => models);
  return {
    totals: totalsOf(rows),
    byDay: shares(rows, ({ day }) => day).sort((a, b) => b.name.localeCompare(a.name)),
    byTask: shares(rows, ({ task }) => task).sort((a, b) => b.usd - a.usd),
    byModel: shares(parts, ({ model }) => model).sort((a, b) => b.usd - a.usd),
    byLabel: key ? shares(rows, labelOf).sort((a, b) => b.usd - a.usd) : [],
  };
}

function shares<T extends Billed>(runs: T[], nameOf: (run: T) => string): Share[] {
  return Array.from(Map.groupBy(runs, nameOf), ([name, its]) => ({ name, ...totalsOf(its) }));
}
