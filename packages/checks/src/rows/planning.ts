// Decides what is asked next. A row that fails is asked again alone, and then of the strong model. Outliers go to
// the strong model next, and the audit comes last.
import { createHash } from "node:crypto";
import { auditOf, count, type Purpose, type Round, shownCells } from "@errand/protocol";
import { inChunks } from "@errand/tables";
import { nextAuditStep } from "../audit/audit.ts";
import { cellsOf, type Table } from "./answers.ts";
import { answerOf, type RowStanding, type Standing } from "./standing.ts";

/** A chunk's rows may take this many characters, or as many as the models' window has tokens if that is fewer. */
const CHUNK_LENGTH_MAX = 24_000;
const FAILURES_NAMED_MAX = 10;
const ROWS_NAMED_MAX = 100;

export interface Situation {
  table: Table;
  standing: Standing;
  /** The rows whose answers are in doubt, by comparison with the other files' answers. */
  outliers: Set<number>;
  /** The round that has just been checked. After a resume there is none. */
  last: Purpose | undefined;
  rounds: number;
  window: number;
  hasCheapModel: boolean;
}

export type Next = { round: Round } | { refusal: string } | { lowerBound: number | null };

export function planNext(situation: Situation): Next {
  const { table, standing, outliers, last, rounds, hasCheapModel } = situation;
  const alone = (purpose: Purpose, rows: RowStanding[]): Next => {
    const chunks = rows.map(({ row, problem }) => ({ rows: [row], file: standing.fileOf(row), note: problem }));
    return { round: { purpose, chunks } };
  };

  const failed = standing.rows.filter((row) => !answerOf(row));
  if (failed.length > 0) {
    const rows = failed.map(({ row }) => row);
    if (rounds === 0) return { round: { purpose: "first", chunks: chunksOf(situation, rows) } };
    if (last === undefined || last === "first") return alone("again", failed);
    if (last === "again" && hasCheapModel) return alone("strong", failed);
    return { refusal: describeFailures(standing, failed, "no valid answer") };
  }

  // An outlier may be right, in a file that is unlike the others. So the strong model is given no hint, and its answer stands.
  const doubted = standing.rows.filter(({ row, strong }) => !strong && outliers.has(row));
  const toAsk = doubted.filter(({ wasAskedOfStrong }) => !wasAskedOfStrong || last === undefined);
  if (toAsk.length > 0) return alone("strong", toAsk);
  if (doubted.length > 0)
    return {
      refusal: describeFailures(standing, doubted, "an answer unlike the others, and none from the strong model"),
    };

  const audit = auditOf(table.output);
  if (!audit) return { lowerBound: null };
  const { unanswered } = standing;
  const toRetry = unanswered.filter(({ lastRound }) => last === undefined || lastRound === rounds);
  if (last !== "strong" && toRetry.length > 0) return alone("strong", toRetry);

  const { total, chunk, seed } = table.plan;
  const step = nextAuditStep({ ...audit, total, chunk, ...standing.evidence }, seeded(`${seed} ${rounds}`));
  if (step.kind === "proven") return { lowerBound: step.lowerBound };
  if (step.kind === "impossible")
    return {
      refusal: describeFailures(standing, unanswered, "no valid answer from the strong model, so the audit fails"),
    };
  const sample = step.kind === "sample" ? step.sample : undefined;
  return { round: { purpose: step.kind, chunks: chunksOf(situation, step.rows), sample } };
}

function chunksOf({ table, standing, window }: Situation, rows: number[]): Round["chunks"] {
  const max = { items: table.plan.chunk, length: Math.min(CHUNK_LENGTH_MAX, window) };
  const lengthOf = (row: number): number => JSON.stringify(shownCells(table.plan, cellsOf(table, row))).length;
  return inChunks(rows, max, lengthOf).map((chunk) => ({ rows: chunk, file: standing.fileOf(chunk[0]) }));
}

function describeFailures(standing: Standing, rows: RowStanding[], lack: string): string {
  const lines = rows.slice(0, FAILURES_NAMED_MAX).map(({ row, problem }) => {
    const file = standing.fileOf(row);
    return `row ${row}${file ? ` (${file})` : ""}: ${problem}`;
  });
  const others = rows.slice(FAILURES_NAMED_MAX, ROWS_NAMED_MAX).map(({ row }) => row);
  const more = rows.length > ROWS_NAMED_MAX ? ` and ${rows.length - ROWS_NAMED_MAX} more` : "";
  return [
    `${count(rows.length, "row has", "rows have")} ${lack}:`,
    ...lines,
    ...(others.length > 0 ? [`Also rows ${others.join(", ")}${more}.`] : []),
  ].join("\n");
}

/** The same seed gives the same draws, so that a second validator, or a replay, plans the same sample. */
function seeded(seed: string): () => number {
  let draws = 0;
  return () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUIntBE(0, 6) / 2 ** 48;
}
