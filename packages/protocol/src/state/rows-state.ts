import type { Event } from "../stored/events.ts";
import { withFallbacks } from "../stored/model.ts";
import type { RowsExamination, RowsSummary } from "../stored/rows.ts";
import { count } from "../text.ts";
import type { RowsState, Run } from "./state.ts";

/** The key under which the validator is asked to check a run's latest round. No real call has such a key. */
export const tallyKey = ({ tallies }: RowsState): string => `rows/${tallies}`;

export const newRowsState = (): RowsState => ({
  tallies: 0,
  isTallying: false,
  checked: [],
  round: undefined,
  started: 0,
  answered: 0,
  summary: undefined,
  records: undefined,
});

export function foldRows({ rows }: Run, event: Extract<Event, { type: `rows.${string}` }>): void {
  switch (event.type) {
    case "rows.queued":
      rows.isTallying = true;
      break;
    case "rows.checked":
      if (event.checked) rows.checked.push(event.checked);
      Object.assign(rows, { isTallying: false, round: undefined, started: 0, answered: 0 });
      rows.tallies++;
      rows.summary = event.summary;
      rows.records = event.records;
      break;
    case "rows.asked":
      rows.round = { ...event.round, results: [] };
      break;
    case "rows.answered":
      if (!rows.round) break;
      rows.round.results[event.chunk] = event.result;
      if ("file" in event.result && rows.round.purpose === "first")
        rows.answered += rows.round.chunks[event.chunk]?.rows.length ?? 0;
      break;
  }
}

/** Until the first round is checked, `done` counts the rows that have come back. */
export function summarizeRows({ plan, rows: { summary, answered } }: Run): RowsSummary | undefined {
  if (!plan.rows) return undefined;
  const known = summary ?? { total: plan.rows.total, done: 0, failed: 0, failures: [], byStrong: 0, audit: null };
  return { ...known, done: known.done + answered };
}

export function describeRows({ total, done, failed, byStrong }: RowsSummary): string {
  const figure = (number: number, what: string): string[] =>
    number > 0 ? [`${number.toLocaleString("en-US")} ${what}`] : [];
  return [
    `${done.toLocaleString("en-US")} of ${count(total, "row")} answered`,
    ...figure(byStrong, "by the strong model"),
    ...figure(failed, "failed"),
  ].join(", ");
}

/** "rows 26 to 50", or "25 rows" if they do not follow each other. */
export function nameRows(rows: number[]): string {
  const [first = 0] = rows;
  if (rows.length === 1) return `row ${first}`;
  return rows.every((row, index) => row === first + index) ? `rows ${first} to ${rows.at(-1)}` : `${rows.length} rows`;
}

export function rowsToExamine({ plan: { rows: plan, lineup }, rows }: Run): RowsExamination | undefined {
  const cheap = lineup.pools[0]?.model;
  const models = [lineup.parent, cheap ?? []].flat().flatMap(withFallbacks);
  const window = Math.min(...models.map(({ contextWindow }) => contextWindow));
  const { checked, round, records } = rows;
  return plan && { plan, progress: { checked, round, records }, window, hasCheapModel: cheap !== undefined };
}
