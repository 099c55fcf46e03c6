import { groupIdOf } from "@errand/app/group-state/group";
import type { RunRow } from "@errand/app/watch/run-index";
import { idOf, type PastSpend } from "@errand/protocol";
import { type Expense, expensesOf } from "./expenses.ts";
import type { Asked } from "./paging.ts";
import { searched } from "./search.ts";
import { dayOf } from "./totals.ts";

const DAY_MS = 24 * 3600_000;
const DAYS_MAX = 10_000;
const LABELS_MAX = 1000;

/** What a link's filters let through. A run must fit them all. */
export interface Selection {
  runs: RunRow[];
  /** The costs of those runs, and of the removed runs that fit. */
  expenses: Expense[];
  /** The period in words, as in "last 7 days". */
  period: string;
  /** How many removed runs may fit, but cannot be tested: only their day, task and cost were kept. */
  leftOut: number;
}

export function select(rows: RunRow[], past: PastSpend[], asked: Asked, labels: string[]): Selection {
  const { status, task, search } = asked;
  const { from, to, name } = periodOf(asked);
  const fits = (one: { task: string }, day: string): boolean =>
    (!task || one.task === task) && day >= from && (!to || day <= to);
  const hasAll = (own: string[]): boolean => labels.every((label) => own.includes(label));
  // A key is not stored, but the id of a run or a batch follows from its key.
  const key = search?.trim() ?? "";
  const [runId, batchId] = [idOf(key), groupIdOf(key)];
  const keyOf = ({ id, batch }: RunRow): string => (id === runId || batch === batchId ? key : "");
  const runs = searched(
    rows.filter(
      (row) => fits(row, dayOf(row.startedAt)) && (!status || row.status === status) && hasAll(labelsOf(row)),
    ),
    search,
    (row) =>
      [row.id, keyOf(row), row.batch, row.from?.run, row.task, row.status, row.reason, ...labelsOf(row)].join(" "),
  );
  const removed = past.filter((spend) => fits(spend, spend.day));
  const needsRun = status || search?.trim() || labels.length > 0;
  return {
    runs,
    expenses: expensesOf(runs, needsRun ? [] : removed),
    period: name,
    leftOut: needsRun ? removed.reduce((sum, { total }) => sum + total.runs, 0) : 0,
  };
}

const labelsOf = ({ labels }: RunRow): string[] => Object.entries(labels).map((pair) => pair.join("="));

/** Both ends are UTC days, and count. An open end is empty. */
function periodOf(asked: Asked): { from: string; to: string; name: string } {
  const days = Math.trunc(Number(asked.days));
  if (days >= 1 && days <= DAYS_MAX)
    return { from: dayOf(Date.now() - (days - 1) * DAY_MS), to: "", name: days === 1 ? "today" : `last ${days} days` };
  const [from = "", to = ""] = [asked.from, asked.to].map((day) => day?.match(/^\d{4}-\d\d-\d\d$/)?.[0]);
  if (from && to) return { from, to, name: from === to ? from : `${from} to ${to}` };
  return { from, to, name: from ? `since ${from}` : to ? `up to ${to}` : "all time" };
}

/** What the filters offer. */
export interface ChoicesView {
  tasks: string[];
  /** The labels that the most runs have. */
  labels: string[];
  /** The key whose values most runs share comes first, so `customer` comes before a batch's `item`. */
  keys: string[];
}

export function choicesView(rows: RunRow[], past: PastSpend[]): ChoicesView {
  const uses = Map.groupBy(rows.flatMap(labelsOf), (label) => label);
  const byKey = Map.groupBy(
    rows.flatMap(({ labels }) => Object.entries(labels)),
    ([key]) => key,
  );
  const shared = Array.from(byKey, ([key, pairs]) => ({
    key,
    repeats: pairs.length - new Set(pairs.map(([, value]) => value)).size,
  }));
  return {
    tasks: [...new Set([...rows, ...past].map(({ task }) => task))].sort(),
    labels: [...uses]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, LABELS_MAX)
      .map(([label]) => label)
      .sort(),
    keys: shared.sort((a, b) => b.repeats - a.repeats || a.key.localeCompare(b.key)).map(({ key }) => key),
  };
}
