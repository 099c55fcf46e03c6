import type { RunRow } from "@errand/app/watch/run-index";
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

/** A run counts on the day that it started. With no `days`, all runs count. */
export function spendView({ rows, isWhole }: Listing, asked: Asked): SpendView {
  const days = Number(asked.days);
  const since = days >= 1 && days <= 10_000 ? dayOf(Date.now() - (days - 1) * DAY_MS) : "";
  const recent = rows.filter(({ startedAt }) => startedAt >= since);
  return { ...split(recent, spendingOf), isWhole };
}

function spendingOf(rows: RunRow[]): Spending {
  const parts = rows.flatMap(({ status, models }) => models.map((part) => ({ status, ...part })));
  return {
    totals: totalsOf(rows),
    byDay: shares(rows, ({ startedAt }) => dayOf(startedAt)),
    byTask: shares(rows, ({ task }) => task).sort((a, b) => b.usd - a.usd),
    byModel: shares(parts, ({ model }) => model).sort((a, b) => b.usd - a.usd),
  };
}

function shares<T extends Billed>(runs: T[], nameOf: (run: T) => string): Share[] {
  return Array.from(Map.groupBy(runs, nameOf), ([name, its]) => ({ name, ...totalsOf(its) }));
}
