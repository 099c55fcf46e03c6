// The figures of `compare` and `whatif`, for a front end that may not import the analysis itself.
import { summarizeComparison } from "@errand/analysis/compare/figures";
import { variantRows } from "@errand/analysis/compare/tables";
import { subjectOfRun, type WhatifRow, whatif } from "@errand/analysis/whatif";
import { inputTokens, type ModelChoice, UsageError } from "@errand/protocol";
import type { App } from "./app.ts";
import type { Group } from "./group-state/group.ts";
import { groupResult } from "./groups/result.ts";
import type { RunHandle } from "./run.ts";

export interface ComparisonView {
  /** The first row is the heading. */
  variants: string[][];
  verdict: string;
  notes: string[];
}

export async function comparisonOf(group: Group): Promise<ComparisonView> {
  const { work } = group.record;
  if (work.kind !== "compare") throw new UsageError(`${group.id} is not a comparison.`);
  const summary = summarizeComparison(work, await groupResult(group));
  return { variants: variantRows(summary), verdict: summary.verdict, notes: summary.notes };
}

export interface WhatifView {
  rows: (WhatifRow & { cacheHits: number })[];
  notes: string[];
}

export async function whatifOf(app: App, run: RunHandle, choice: ModelChoice): Promise<WhatifView> {
  const { rows, notes } = await whatif(await subjectOfRun(run), { loaded: await app.loadConfig(), choice });
  return {
    rows: rows.map((row) => ({ ...row, cacheHits: row.tokens.cacheRead / (inputTokens(row.tokens) || 1) })),
    notes,
  };
}
