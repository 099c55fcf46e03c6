// What a judge's thread does for a task with `rows`.
import {
  count,
  type Disagreement,
  isForAudit,
  isForCheapModel,
  type Output,
  type RowsExamination,
  type RowsSummary,
} from "@errand/protocol";
import { Problems, place, show, Unreadable } from "../problems.ts";
import { type RecordFile, recordFormatOf, type TextFile } from "../records/format.ts";
import { guideFor } from "../records/guide.ts";
import { readFile } from "../records/read.ts";
import { isBlank, isObject } from "../values.ts";
import { answerChecker, cellsOf, outcomesOf, type Table } from "./answers.ts";
import { type Joined, join } from "./join.ts";
import { findOutliers, type RowAnswer } from "./outliers.ts";
import { type Next, planNext } from "./planning.ts";
import { answerOf, type CheckedRound, Standing } from "./standing.ts";

export interface TableJob {
  output: Output;
  plan: RowsExamination["plan"];
  /** The text of `plan.table`. */
  table: string;
  files: Map<string, TextFile>;
}

export interface RoundsJob extends TableJob, Omit<RowsExamination, "progress"> {
  /** The text of each round that has been checked. */
  checked: string[];
  /** The round that has not been checked, with the text that came back for each chunk. */
  round?: Omit<NonNullable<RowsExamination["progress"]["round"]>, "results"> & {
    results: ({ given: string } | { problem: string } | undefined)[];
  };
}

export interface Tallied {
  checked?: string;
  summary: RowsSummary;
  next: Exclude<Next, { lowerBound: unknown }> | Joined;
}

const tableOf = ({ output, plan, table, files }: TableJob): Table => ({
  output,
  plan,
  files,
  lines: table.split("\n"),
});

/** Checks the latest round, and plans what follows it. */
export async function tally(job: RoundsJob): Promise<Tallied> {
  const { table, rounds, standing } = await checkRounds(job);
  const checked = job.round && JSON.stringify(rounds.at(-1));
  // Once an audit has begun, only the audit may change the table that it samples.
  const isComparing = job.hasCheapModel && !rounds.some(({ purpose }) => isForAudit(purpose));
  const answers = answersIn(standing);
  const outliers = await findOutliers(table, isComparing && answers.length === table.plan.total ? answers : []);
  const next = planNext({
    ...job,
    table,
    standing,
    outliers: new Set(outliers.map(({ row }) => row)),
    last: job.round?.purpose,
    rounds: rounds.length,
  });
  if (!("lowerBound" in next)) return { checked, summary: standing.summary(), next };
  return { checked, summary: standing.summary(next.lowerBound), next: await join(table, answers) };
}

/** The table of the rows that have a valid answer so far. */
export async function partial(job: RoundsJob): Promise<Joined & { rows: number }> {
  const { table, standing } = await checkRounds(job);
  return { ...(await join(table, answersIn(standing))), rows: standing.summary().done };
}

export async function disagreements(job: RoundsJob): Promise<Disagreement[]> {
  return (await checkRounds(job)).standing.disagreements();
}

async function checkRounds(job: RoundsJob): Promise<{ table: Table; rounds: CheckedRound[]; standing: Standing }> {
  const table = tableOf(job);
  const rounds = job.checked.map((text): CheckedRound => JSON.parse(text));
  if (job.round) {
    const { purpose, sample, chunks, results } = job.round;
    const check = await answerChecker(table);
    const outcomes = chunks.flatMap(({ rows }, index) => {
      const result = results[index];
      if (!result) return [];
      return "given" in result ? outcomesOf(table, rows, result.given, check) : rows.map((row) => ({ row, ...result }));
    });
    rounds.push({ purpose, sample, byStrong: !job.hasCheapModel || !isForCheapModel(purpose), outcomes });
  }
  return { table, rounds, standing: new Standing(table, rounds) };
}

const answersIn = ({ rows }: Standing): RowAnswer[] =>
  rows.flatMap((standing) => {
    const answer = answerOf(standing);
    return answer ? { row: standing.row, answer, byStrong: standing.strong !== undefined } : [];
  });

/** Checks a table that no run joined. Each record needs its input row's cells and a valid answer. */
export async function verify(job: TableJob & { candidate: RecordFile }): Promise<{ problems: string[] } | Joined> {
  const { output, plan, candidate } = job;
  const table = tableOf(job);
  const content = await readFile(candidate, recordFormatOf(output.file), await guideFor(output)).catch((error) => {
    if (error instanceof Unreadable) return error;
    throw error;
  });
  if (content instanceof Unreadable) return { problems: [`${candidate.path}: ${content.message}`] };
  const records = (content.records ?? []).filter(isObject);
  if (records.length !== plan.total)
    return {
      problems: [`It has ${count(records.length, "record")}, and ${plan.from} has ${count(plan.total, "row")}.`],
    };

  const [problems, check] = [new Problems(), await answerChecker(table)];
  const textOf = (cell: unknown): string =>
    isBlank(cell) ? "" : (typeof cell === "string" ? cell : JSON.stringify(cell)).replace(/\s+/g, " ").trim();
  const answers = records.map((record, index) => {
    const row = index + 1;
    for (const [name, cell] of Object.entries(cellsOf(table, row))) {
      if (textOf(record[name]) === textOf(cell)) continue;
      problems.add(name, () => `${place(index, name)}: it is ${show(record[name])}, and the input has ${show(cell)}.`);
    }
    const given = plan.fields.flatMap(([field, column]) => (column in record ? [[field, record[column]]] : []));
    const answer = Object.fromEntries(given);
    const problem = check(row, answer);
    if (problem) problems.add(problem.split(":")[0] ?? "", () => `${place(index)}, ${problem}`);
    return { row, answer };
  });
  for (const { row, problem } of await findOutliers(table, problems.empty ? answers : []))
    if (problem) problems.add(problem.split(":")[0] ?? "", () => `${place(row - 1)}, ${problem}`);
  return problems.empty ? join(table, answers) : { problems: problems.lines() };
}
