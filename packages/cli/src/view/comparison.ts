import { isFinished, summarizeComparison } from "@errand/analysis/compare/figures";
import type { ComparisonSummary } from "@errand/analysis/compare/summary";
import { variantRows } from "@errand/analysis/compare/tables";
import {
  type Batch,
  type BatchSummary,
  type Comparison,
  count,
  describeCost,
  hasBrokenDown,
  inert,
  judged,
  oneLine,
  stateOf,
} from "@errand/protocol";
import { shown } from "@errand/task";
import { type GroupView, nextSteps, renderItemResult } from "./batch.ts";
import { EXIT_WAITING, headedTable, paint, paragraphs, print, printJson, table } from "./terminal.ts";

export const comparisonView = (work: Comparison, isJson: boolean): GroupView => ({
  noun: "Comparison",

  itemLine: (result) => (isJson || !result.id ? undefined : renderItemResult(result)),

  /** Failed attempts are what a comparison counts, so they do not fail it, unless none says anything of a variant. */
  conclude({ record, summary: batch, report = "" }) {
    const summary = summarizeComparison(work, batch);
    if (isJson) printJson({ ...summary, report });
    else print(`\n${render(record, batch, summary, oneLine(shown(report)))}`);
    if (summary.status === "finished") return summary.runs.every(hasBrokenDown) ? 1 : 0;
    return judged(batch.runs).every((run) => isFinished(run) || run.status === "waiting") ? EXIT_WAITING : 1;
  },

  show(record, batch) {
    const summary = summarizeComparison(work, batch);
    if (isJson) printJson(summary);
    else print(render(record, batch, summary, summary.status === "finished" && `errand resume ${record.id} --out DIR`));
  },
});

function render(record: Batch, batch: BatchSummary, summary: ComparisonSummary, report: string | false): string {
  const { task, id, detail, runs, verdict, notes } = summary;
  const state = summary.status === "finished" ? summary.status : stateOf(batch);
  const cost = describeCost(summary);
  return paragraphs([
    [`${oneLine(task)} ${id} ${state}: ${count(runs.length, "run")}, ${cost}`, ...(detail ? [inert(detail)] : [])],
    headedTable(variantRows(summary), 1),
    [paint("bold", inert(verdict)), ...notes.map((note) => paint("yellow", inert(note)))],
    table([...(report ? [["Report", report]] : []), ...nextSteps(record, batch)]),
  ]);
}
