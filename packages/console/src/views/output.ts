import { readDifference } from "@errand/app/difference";
import type { Trace } from "@errand/app/watch/trace";
import {
  type Assurance,
  assuranceOfRun,
  clip,
  draftOf,
  groundedFields,
  isLongNumber,
  parseExactly,
  rowGroundedFields,
} from "@errand/protocol";
import { parse as parseCsv } from "csv-parse/sync";
import { excerptOf, type FileView, fileView } from "./files.ts";
import { type NamedFile, named } from "./notes.ts";
import { type Asked, mapPage, type Page, pageOf } from "./paging.ts";
import { isInColumn } from "./sources.ts";

const RECORDS_A_PAGE = 100;
const LINES_A_PAGE = 2000;
const COLUMNS_MAX = 50;
const CELL_MAX = 500;

export type OutputView = { file?: NamedFile; assurance?: Assurance } & (
  | { kind: "none" }
  | { kind: "table"; columns: string[]; hasSources: boolean[]; first: number; rows: Page<string[]> }
  | { kind: "diff"; lines: Page<string> }
  | ({ kind: "text" } & FileView)
);

export async function outputView(trace: Trace, { page }: Asked): Promise<OutputView> {
  const { ended, plan } = trace.state;
  if (ended?.ending.status === "unchecked") return { kind: "text", ...excerptOf(ended.ending.answer, page) };
  if (ended?.ending.status !== "accepted" || !plan.output) return { kind: "none" };

  const file = named(plan.output.file, ended.ending.file);
  const assurance = assuranceOfRun(trace.state);
  const text = await trace.read(ended.ending.file);
  if (plan.output.changes) return { kind: "diff", file, assurance, lines: pageOf(linesOf(text), LINES_A_PAGE, page) };

  const table = tableIn(draftOf(file.path), text, page);
  if (!table?.columns.length || table.columns.length > COLUMNS_MAX)
    return { kind: "text", file, assurance, ...(await fileView(trace, ended.ending.file, { page })) };
  const { columns, rows } = table;
  const fields = [...groundedFields(plan.output.checks), ...rowGroundedFields(plan.output.checks)];
  return {
    kind: "table",
    file,
    assurance,
    columns,
    hasSources: columns.map((column) => fields.some((field) => isInColumn(field, column))),
    first: (rows.page - 1) * RECORDS_A_PAGE + 1,
    rows: mapPage(rows, (values) => values.map(cellOf)),
  };
}

/** How a follow-up's or a fork's output differs from the last. */
export interface DifferenceView {
  lines: string[];
  more: number;
}

export async function differenceView(trace: Trace): Promise<DifferenceView> {
  const lines = linesOf(await readDifference(trace));
  return { lines: lines.slice(0, LINES_A_PAGE), more: Math.max(0, lines.length - LINES_A_PAGE) };
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

const cellOf = (value: unknown): string =>
  clip(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), CELL_MAX);

const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isLongNumber(value);

interface Table {
  /** A CSV may have two of one name. */
  columns: string[];
  rows: Page<unknown[]>;
}

/** One page of a file that is a list of records, and nothing else. */
function tableIn(path: string, source: string, page: string | undefined): Table | undefined {
  const [name, text] = [path.toLowerCase(), source.replace(/^\uFEFF/, "")];
  try {
    if (name.endsWith(".csv")) {
      const [columns = [], ...rows] = parseCsv(text, { skip_empty_lines: true });
      return { columns, rows: pageOf(rows, RECORDS_A_PAGE, page) };
    }
    const values = valuesIn(name, text);
    if (!Array.isArray(values) || !values.every(isRecord)) return undefined;
    const records = mapPage(pageOf(values, RECORDS_A_PAGE, page), (record) => new Map(Object.entries(record)));
    const columns = [...new Set(records.items.flatMap((record) => [...record.keys()]))];
    return { columns, rows: mapPage(records, (record) => columns.map((column) => record.get(column))) };
  } catch {
    return undefined;
  }
}

function valuesIn(name: string, text: string): unknown {
  if (name.endsWith(".jsonl")) return linesOf(text).flatMap((line) => (line.trim() ? [parseExactly(line)] : []));
  return name.endsWith(".json") ? parseExactly(text) : undefined;
}
