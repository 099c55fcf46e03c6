import type { GroupIndex, GroupOverview } from "@errand/app/watch/group-index";
import type { RunRow } from "@errand/app/watch/run-index";
import type { PastSpend } from "@errand/protocol";
import { missing } from "../problems.ts";
import { expensesOf } from "./expenses.ts";
import { type Asked, type Page, pageOf } from "./paging.ts";
import { dayOf, type Split, split, type Totals, totalsOf } from "./totals.ts";

const ROWS_A_PAGE = 50;

export interface Listing {
  rows: RunRow[];
  isWhole: boolean;
}

/** A batch in the list of runs. The figures cover the whole batch, whatever the filters. */
export interface BatchRow {
  id: string;
  /** How many of its runs the filters let through. */
  matching: number;
  task: string;
  startedAt: string;
  /** From the start of the batch's first run to the end of its last run. */
  seconds: number;
  /** The labels that all the batch's runs share. */
  labels: RunRow["labels"];
  statuses: [RunRow["status"], number][];
  totals: Split<Totals>;
  overview: GroupOverview | undefined;
}

export interface RunsView {
  lines: Page<{ run: RunRow } | { batch: BatchRow }>;
  isWhole: boolean;
  /** The fields from here on ignore the filters. They cover all runs, or the whole batch that was asked for. */
  tasks: string[];
  batch: GroupOverview | undefined;
  running: number;
  asking: number;
  totals: Split<Totals>;
  today: Totals;
}

export async function runsView(
  { rows, isWhole }: Listing,
  past: PastSpend[],
  batches: GroupIndex,
  asked: Asked,
): Promise<RunsView> {
  const all = asked.batch ? rows.filter(({ batch }) => batch === asked.batch) : rows;
  const groups = Map.groupBy(all.filter(filterOf(asked)), ({ id, batch }) => (asked.batch ? id : (batch ?? id)));
  const today = dayOf(Date.now());
  const byBatch = Map.groupBy(all, ({ batch }) => batch);
  const overview = (id: string): Promise<GroupOverview | undefined> => batches.look(id, byBatch.get(id) ?? [], isWhole);
  const batch = asked.batch ? await overview(asked.batch) : undefined;
  if (asked.batch && !batch && all.length === 0 && isWhole)
    missing(`There is no batch ${asked.batch}. It may have been removed.`);
  const page = pageOf([...groups], ROWS_A_PAGE, asked.page);
  const lines = page.items.map(async ([id, runs]) =>
    runs[0]?.id === id
      ? { run: runs[0] }
      : { batch: batchRow(id, byBatch.get(id) ?? [], runs.length, await overview(id)) },
  );
  return {
    lines: { ...page, items: await Promise.all(lines) },
    isWhole,
    batch,
    tasks: [...new Set(all.map(({ task }) => task))].sort(),
    running: all.filter(({ status }) => status === "running").length,
    asking: inboxCountView({ rows: all, isWhole }).asking,
    totals: split(all, totalsOf),
    today: totalsOf(expensesOf(all, asked.batch ? [] : past).filter(({ replayed, day }) => !replayed && day === today)),
  };
}

function filterOf({ status, task, label, search = "" }: Asked): (row: RunRow) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const labelsOf = (row: RunRow): string[] => Object.entries(row.labels).map((pair) => pair.join("="));
  const textOf = (row: RunRow): string =>
    [row.id, row.batch, row.task, row.status, row.reason, ...labelsOf(row)].join(" ").toLowerCase();
  return (row) =>
    (!status || row.status === status) &&
    (!task || row.task === task) &&
    (!label || labelsOf(row).includes(label)) &&
    words.every((word) => textOf(row).includes(word));
}

function batchRow(id: string, runs: RunRow[], matching: number, overview: GroupOverview | undefined): BatchRow {
  const { task = "", startedAt = "", labels = {} } = runs.at(-1) ?? {};
  const endedAt = runs.reduce((last, run) => Math.max(last, Date.parse(run.startedAt) + run.seconds * 1000), 0);
  const shared = Object.entries(labels).filter(([key, value]) => runs.every((run) => run.labels[key] === value));
  return {
    id,
    matching,
    task,
    startedAt,
    seconds: (endedAt - Date.parse(startedAt)) / 1000,
    labels: Object.fromEntries(shared),
    statuses: Array.from(
      Map.groupBy(runs, ({ status }) => status),
      ([status, its]): [RunRow["status"], number] => [status, its.length],
    ).sort(),
    totals: split(runs, totalsOf),
    overview,
  };
}

/** Every page polls the size of the inbox, and so also learns whether the console answers. */
export interface InboxCountView {
  asking: number;
}

export const inboxCountView = ({ rows }: Listing): InboxCountView => ({
  asking: rows.reduce((sum, { inbox }) => sum + inbox.length, 0),
});
