import type { GroupIndex, GroupOverview } from "@errand/app/watch/group-index";
import type { RunRow } from "@errand/app/watch/run-index";
import type { PastSpend } from "@errand/protocol";
import { missing } from "../problems.ts";
import { type Selection, select } from "./filter.ts";
import { type Asked, type Page, pageOf } from "./paging.ts";
import { dayOf, type Split, split, type Totals, totalsOf } from "./totals.ts";

const ROWS_A_PAGE = 50;

export interface Listing {
  rows: RunRow[];
  isWhole: boolean;
}

/** A batch in the list of runs. The other figures cover the whole batch, whatever the filters. */
export interface BatchRow {
  id: string;
  /** The totals of those of its runs that the filters let through. */
  matching: Split<Totals>;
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

export interface RunsView extends Pick<Selection, "period" | "leftOut"> {
  lines: Page<{ run: RunRow } | { batch: BatchRow }>;
  isWhole: boolean;
  batch: GroupOverview | undefined;
  /** How many runs there are, or how many the batch has, whatever the filters. */
  unfiltered: number;
  /** The figures from here on follow the filters. The totals count removed runs too. */
  matching: number;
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
  labels: string[],
): Promise<RunsView> {
  const all = asked.batch ? rows.filter(({ batch }) => batch === asked.batch) : rows;
  const { runs: matching, expenses, period, leftOut } = select(all, asked.batch ? [] : past, asked, labels);
  const groups = Map.groupBy(matching, ({ id, batch }) => (asked.batch ? id : (batch ?? id)));
  const today = dayOf(Date.now());
  const byBatch = Map.groupBy(all, ({ batch }) => batch);
  const overview = (id: string): Promise<GroupOverview | undefined> => batches.look(id, byBatch.get(id) ?? [], isWhole);
  const batch = asked.batch ? await overview(asked.batch) : undefined;
  if (asked.batch && !batch && all.length === 0 && isWhole)
    missing(`There is no batch ${asked.batch}. It may have been removed.`);
  const page = pageOf([...groups], ROWS_A_PAGE, asked.page);
  const lines = page.items.map(async ([id, runs]) =>
    runs[0]?.id === id ? { run: runs[0] } : { batch: batchRow(id, byBatch.get(id) ?? [], runs, await overview(id)) },
  );
  return {
    lines: { ...page, items: await Promise.all(lines) },
    isWhole,
    batch,
    period,
    leftOut,
    unfiltered: all.length,
    matching: matching.length,
    running: matching.filter(({ status }) => status === "running").length,
    asking: inboxCountView({ rows: matching, isWhole }).asking,
    totals: split(expenses, totalsOf),
    today: totalsOf(expenses.filter(({ replayed, day }) => !replayed && day === today)),
  };
}

function batchRow(id: string, runs: RunRow[], matching: RunRow[], overview: GroupOverview | undefined): BatchRow {
  const { task = "", startedAt = "", labels = {} } = runs.at(-1) ?? {};
  const endedAt = runs.reduce((last, run) => Math.max(last, Date.parse(run.startedAt) + run.seconds * 1000), 0);
  const shared = Object.entries(labels).filter(([key, value]) => runs.every((run) => run.labels[key] === value));
  return {
    id,
    matching: split(matching, totalsOf),
    task: overview?.task ?? task,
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

/** The follow-ups and forks of a run, newest first. */
export type BranchesView = Pick<RunRow, "id" | "status" | "from">[];

export const branchesView = ({ rows }: Listing, run: string): BranchesView =>
  rows.filter(({ from }) => from?.run === run).map(({ id, status, from }) => ({ id, status, from }));

/** Every page polls the size of the inbox, and so also learns whether the console answers. */
export interface InboxCountView {
  asking: number;
}

export const inboxCountView = ({ rows }: Listing): InboxCountView => ({
  asking: rows.reduce((sum, { inbox }) => sum + inbox.length, 0),
});
