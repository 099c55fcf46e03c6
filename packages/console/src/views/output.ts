import { clip, isLongNumber, parseExactly, type Trace } from "@errand/client";
import { parse as parseCsv } from "csv-parse/sync";
import { excerptOf, type FileView } from "./files.ts";
import { type NamedFile, named } from "./notes.ts";
import { type Asked, mapPage, type Page, pageOf } from "./paging.ts";

const RECORDS_A_PAGE = 100;
const LINES_A_PAGE = 2000;
const COLUMNS_MAX = 50;
const CELL_MAX = 500;

export type OutputView = { file?: NamedFile } & (
  | { kind: "none" }
  | { kind: "table"; columns: string[]; rows: Page<string[]> }
  | { kind: "diff"; lines: Page<string> }
  | ({ kind: "text" } & FileView)
);

export async function outputView(trace: Trace, { page }: Asked): Promise<OutputView> {
  const { ended, plan } = trace.state;
  if (ended?.ending.status === "unchecked") return { kind: "text", ...excerptOf(ended.ending.answer, page) };
  if (ended?.ending.status !== "accepted" || !plan.output) return { kind: "none" };

  const file = named(plan.output.file, ended.ending.file);
  const text = await trace.read(ended.ending.file);
  if (plan.output.changes) return { kind: "diff", file, lines: pageOf(linesOf(text), LINES_A_PAGE, page) };

  const rows = pageOf(recordsIn(file.path, text), RECORDS_A_PAGE, page);
  const columns = [...new Set(rows.items.flatMap(Object.keys))];
  if (columns.length === 0 || columns.length > COLUMNS_MAX) return { kind: "text", file, ...excerptOf(text, page) };
  const cells = (record: object): string[] => {
    const values = new Map(Object.entries(record));
    return columns.map((column) => cellOf(values.get(column)));
  };
  return { kind: "table", file, columns, rows: mapPage(rows, cells) };
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

const cellOf = (value: unknown): string =>
  clip(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), CELL_MAX);

const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isLongNumber(value);

/** None, unless the whole file is a list of records. */
function recordsIn(path: string, text: string): object[] {
  try {
    const values = valuesIn(path.toLowerCase(), text.replace(/^\uFEFF/, ""));
    return Array.isArray(values) && values.every(isRecord) ? values : [];
  } catch {
    return [];
  }
}

function valuesIn(path: string, text: string): unknown {
  if (path.endsWith(".csv")) return parseCsv(text, { columns: true, skip_empty_lines: true });
  if (path.endsWith(".jsonl")) return linesOf(text).flatMap((line) => (line.trim() ? [parseExactly(line)] : []));
  return path.endsWith(".json") ? parseExactly(text) : undefined;
}
