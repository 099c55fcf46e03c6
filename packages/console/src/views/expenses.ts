import type { RunRow } from "@errand/app/watch/run-index";
import { type PastSpend, type Spend, toUsd } from "@errand/protocol";
import { type Billed, dayOf } from "./totals.ts";

export type Expense = Billed & {
  day: string;
  task: string;
  replayed: boolean;
  labels: RunRow["labels"];
  models: (Billed & { model: string })[];
};

/** The costs of the runs that are there and of those that were removed, each once. */
export function expensesOf(rows: RunRow[], past: PastSpend[]): Expense[] {
  const counted = new Set(past.flatMap(({ counted }) => counted.map(({ id, startedAt }) => `${id} ${startedAt}`)));
  const present = rows.filter(({ id, startedAt }) => !counted.has(`${id} ${startedAt}`));
  return [
    ...present.map(({ startedAt, task, replayed, labels, status, usd, unconfirmedUsd, models }) => {
      const parts = models.map((part) => ({ status, ...part }));
      return { day: dayOf(startedAt), task, replayed, labels, status, usd, unconfirmedUsd, models: parts };
    }),
    ...past.map(({ day, task, replayed, total, models }) => {
      const parts = models.map(({ model, ...spend }) => ({ model, ...billOf(spend) }));
      return { day, task, replayed, labels: {}, ...billOf(total), models: parts };
    }),
  ];
}

const billOf = ({ spent, unconfirmed, ...counts }: Spend): Billed => ({
  ...counts,
  usd: toUsd(spent),
  unconfirmedUsd: toUsd(unconfirmed),
});
