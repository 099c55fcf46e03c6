import {
  CELL_LENGTH_MAX,
  count,
  type FileData,
  isLongNumber,
  type JsonSchema,
  type Output,
  type Rows,
  UsageError,
} from "@errand/protocol";
import { place } from "../problems.ts";
import type { Shape } from "../schema/shape.ts";
import { isObject } from "../values.ts";
import { fieldNames } from "./fields.ts";
import type { RecordFormat } from "./format.ts";
import { guideFor } from "./guide.ts";
import type { Cell } from "./workbook.ts";

const SHEET_ROWS_MAX = 1_048_576;
const SHEET_COLUMNS_MAX = 16_384;

export interface TableOptions {
  /** Of one record, or of their list. Its fields come first, and its `format: date` fields are a workbook's dates. */
  schema?: JsonSchema;
  /** The columns that come before all others. */
  columns?: string[];
  /** The columns of a user's own table. They come first, under their own headers, and their cells are written as they are. */
  given?: Rows["columns"];
}

/** Records as a file of a format. Throws a `UsageError` if the format cannot hold them whole. */
export async function writeRecords(
  records: unknown[],
  format: RecordFormat,
  { schema, given = [], columns: first = given.map(({ name }) => name) }: TableOptions = {},
): Promise<Uint8Array> {
  if (format === "json") return Buffer.from(`${JSON.stringify(records, null, 2)}\n`);
  if (format === "jsonl") return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));

  const [problem] = format === "xlsx" ? sheetProblems(records) : rowProblems(records);
  if (problem) throw new UsageError(`The records cannot be written as ${format}. ${problem}`);
  const [shape] = (await guideFor({ file: "records.json", schema, checks: [] })).recordShapes.filter((one) =>
    describes(one, records),
  );
  const columns = [...new Set([...first, ...(shape?.names ?? []), ...fieldNames(records)])];
  const rows = records
    .filter(isObject)
    .map((record) => columns.map((name) => (Object.hasOwn(record, name) ? cellOf(record[name]) : null)));
  const header = columns.map((name, index) => given[index]?.header ?? name);
  if (format !== "xlsx")
    return Buffer.from(await delimited([header, ...rows], format === "tsv" ? "\t" : ",", given.length));
  const isDate = columns.map(
    (name, at) => given[at]?.isDate ?? shape?.property(name).formats.includes("date") ?? false,
  );
  return (await import("./workbook.ts")).writeWorkbook(header, rows, isDate);
}

/** The workbook of an output's records. Its text is those records as JSON, which is what every reader of the run gets. */
export async function workbookOf(records: unknown[], { schema }: Output): Promise<FileData> {
  const text = Buffer.from(await writeRecords(records, "json")).toString();
  return { content: await writeRecords(records, "xlsx", { schema }), text };
}

/** What keeps records from being the rows of a workbook. */
export function* sheetProblems(records: unknown[]): Generator<string> {
  yield* rowProblems(records);
  const most = (max: number, noun: string): string => `${count(max, noun)}, the most that a sheet holds`;
  if (records.length >= SHEET_ROWS_MAX) yield `There are more than ${most(SHEET_ROWS_MAX - 1, "record")}.`;
  if (fieldNames(records).size > SHEET_COLUMNS_MAX) yield `There are more than ${most(SHEET_COLUMNS_MAX, "field")}.`;
  for (const [index, record] of records.entries()) {
    for (const [name, value] of isObject(record) ? Object.entries(record) : []) {
      const length = Math.max(name.length, String(cellOf(value)).length);
      if (length <= CELL_LENGTH_MAX) continue;
      yield `${place(index, name)}: it has ${count(length, "character")}, and a cell holds ${count(CELL_LENGTH_MAX, "character")}.`;
    }
  }
}

function* rowProblems(records: unknown[]): Generator<string> {
  const index = records.findIndex((record) => !isObject(record) || isLongNumber(record));
  if (index !== -1) yield `${place(index)}: it is no object, so it cannot be a row.`;
}

/** A schema for an object that holds lists has several shapes that a record may have. */
function describes(shape: Shape, [record]: unknown[]): boolean {
  return !isObject(record) || shape.names.some((name) => Object.hasOwn(record, name));
}

/** A list or an object is written as JSON, which is how a table's cell is read. */
const cellOf = (value: unknown): Cell => (typeof value === "object" && value ? JSON.stringify(value) : (value as Cell));

/** Text that a spreadsheet would run gets an apostrophe before it. A signed number is left as it is, and so are the first `kept` columns. */
async function delimited(rows: Cell[][], delimiter: string, kept: number): Promise<string> {
  const { stringify } = await import("csv-stringify/sync");
  return stringify(rows, {
    delimiter,
    // A spreadsheet may split at any of these, and a reader may drop the spaces around a bare cell.
    quoted_match: /[\r\t,;]|^\s|\s$/,
    // A row with one empty cell would be a blank line.
    quoted_empty: rows[0]?.length === 1 || undefined,
    cast: {
      boolean: String,
      string: (value, { index }) => ({ value, escape_formulas: index >= kept && !/^-\d+(\.\d+)?$/.test(value) }),
    },
  });
}
