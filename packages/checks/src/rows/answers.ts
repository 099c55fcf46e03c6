// Finds each row's answer in what a model gave for its chunk, and holds that answer to the schema and to its own row.
import {
  clip,
  isWorkbook,
  type Output,
  parseExactly,
  type Rows,
  rowGroundedFields,
  shownCells,
} from "@errand/protocol";
import { claimsOf, Grounding } from "../grounding/grounded.ts";
import { Problems, Unreadable } from "../problems.ts";
import type { TextFile } from "../records/format.ts";
import { parseJson } from "../records/json.ts";
import { sheetProblems } from "../records/write.ts";
import { loadSchema } from "../schema/schema.ts";
import { isObject } from "../values.ts";

const PROBLEM_MAX = 400;

export type Answer = Record<string, unknown>;

/** What became of one row in one round. */
export type Outcome = { row: number } & ({ answer: Answer; unsure?: true } | { problem: string });

/** A task's table, with the texts of the rows that are files, as far as a check needs them. */
export interface Table {
  output: Output;
  plan: Rows;
  lines: string[];
  files: Map<string, TextFile>;
}

export const cellsOf = ({ lines }: Table, row: number): Record<string, unknown> =>
  parseExactly(lines[row - 1] ?? "{}") as Record<string, unknown>;

/** @returns a function that says what is wrong with a row's answer, if anything is */
export async function answerChecker(table: Table): Promise<(row: number, answer: Answer) => string | undefined> {
  const schema = await loadSchema(table.plan.schema);
  const grounded = rowGroundedFields(table.output.checks);
  return (row, answer) => {
    const problems = new Problems();
    schema.check({ value: [answer], records: [answer] }, true, problems);
    if (grounded.length > 0) new Grounding(claimsOf([answer], grounded), [sourceOf(table, row)]).report(problems);
    for (const problem of isWorkbook(table.output.file) ? sheetProblems([answer]) : []) problems.add(problem);
    if (problems.empty) return undefined;
    const own = table.plan.shared ? "the file" : "the row";
    const lines = problems
      .lines()
      .map((line) => line.replace(/^record 1[,:] /, "").replace("in the inputs", `in ${own}`));
    return clip(lines.join(" "), PROBLEM_MAX);
  };
}

export function sourceOf(table: Table, row: number): TextFile {
  const cells = cellsOf(table, row);
  if (table.plan.shared) return table.files.get(`${cells.file}`) ?? { path: "", text: "" };
  return { path: "row.json", text: JSON.stringify(shownCells(table.plan, cells).map(([, value]) => value)) };
}

/**
 * Joins by row number. An entry for a row outside the chunk is dropped, and so are fields that the schema does not name.
 * @param given the JSON list that the model gave
 */
export function outcomesOf(
  { plan }: Table,
  rows: number[],
  given: string,
  check: (row: number, answer: Answer) => string | undefined,
): Outcome[] {
  const entries = Map.groupBy((parseExactly(given) as unknown[]).filter(isObject), ({ row }) => row);
  return rows.map((row) => {
    const [entry, second] = entries.get(row) ?? [];
    if (!entry) return { row, problem: "It got no answer." };
    if (second) return { row, problem: "It got more than one answer." };
    const fields = plan.fields.flatMap(([field]) => (Object.hasOwn(entry, field) ? [[field, entry[field]]] : []));
    try {
      const answer = parseJson(JSON.stringify(Object.fromEntries(fields)), { exact: true }) as Answer;
      const problem = check(row, answer);
      return problem ? { row, problem } : { row, answer, ...(entry.unsure === true && { unsure: true }) };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { row, problem: error.message.replace(/^line \d+, column \d+: /, "") };
    }
  });
}
