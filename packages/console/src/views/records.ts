import { draftOf, isLongNumber, isObject, parseExactly } from "@errand/protocol";
import { parse as parseCsv } from "csv-parse/sync";
import { searched } from "./search.ts";

const COLUMNS_MAX = 200;
const COLLATOR = new Intl.Collator("en", { numeric: true });
/** As programs and people write numbers: -1.5e3, $1,200.50 or 15%. */
const NUMBER = /^[-+]?[$€£¥]?[-+]?(\d+|\d{1,3}(,\d{3})+|(?=\.\d))(\.\d+)?(e[-+]?\d+)?\s?[%€]?$/i;

/** `number` is the record's place in the file, from 1. */
export interface NumberedRecord {
  number: number;
  cells: string[];
}

export interface Table {
  /** A CSV may have two of one name. */
  columns: string[];
  /** Of the longest value in each column. */
  lengths: number[];
  /** The key under which the file holds the records, if the file is an object. */
  wrapper?: string;
  records: NumberedRecord[];
}

/** The records of a file, with each value as it was written. Undefined if the file holds no list. */
export function tableIn(path: string, source: string): Table | undefined {
  try {
    const { columns = [], rows = [], wrapper } = rowsIn(draftOf(path).toLowerCase(), source.replace(/^\uFEFF/, ""));
    if (columns.length === 0 || columns.length > COLUMNS_MAX) return undefined;
    const lengths = columns.map((_, index) =>
      rows.reduce((most, cells) => Math.max(most, cells[index]?.length ?? 0), 0),
    );
    return { columns, lengths, wrapper, records: rows.map((cells, index) => ({ number: index + 1, cells })) };
  } catch {
    return undefined;
  }
}

interface Rows {
  columns?: string[];
  rows?: string[][];
  wrapper?: string;
}

function rowsIn(name: string, text: string): Rows {
  if (/\.[ct]sv$/.test(name)) {
    const delimiter = name.endsWith(".tsv") ? "\t" : ",";
    const [columns, ...rows] = parseCsv(text, {
      delimiter,
      skip_empty_lines: true,
      relax_quotes: true,
      relax_column_count_less: true,
    });
    return { columns, rows };
  }
  if (/\.(jsonl|ndjson)$/.test(name))
    return rowsOf(text.split("\n").flatMap((line) => (line.trim() ? [parseExactly(line)] : [])));
  const value = name.endsWith(".json") ? parseExactly(text) : undefined;
  if (Array.isArray(value)) return rowsOf(value);
  const [only, other] = Object.entries(isRecord(value) ? value : {}).flatMap(([wrapper, list]) =>
    Array.isArray(list) && list.length > 0 && list.every(isRecord) ? { wrapper, list } : [],
  );
  return only && !other ? { ...rowsOf(only.list), wrapper: only.wrapper } : {};
}

function rowsOf(values: unknown[]): Rows {
  const records = values.map((value): Record<string, unknown> => (isRecord(value) ? value : { value }));
  const names = new Set<string>();
  for (const record of records) for (const name of Object.keys(record)) names.add(name);
  if (names.size > COLUMNS_MAX) return {};
  const columns = [...names];
  const cellsOf = (record: Record<string, unknown>): string[] =>
    columns.map((name) => (Object.hasOwn(record, name) ? textOf(record[name]) : ""));
  return { columns, rows: records.map(cellsOf) };
}

const isRecord = (value: unknown): value is Record<string, unknown> => isObject(value) && !isLongNumber(value);

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** The records that have every word of a search. A search such as `#12` also finds the record of that number. */
export function findRecords({ records }: Table, search = ""): NumberedRecord[] {
  const found = searched(records, search, ({ cells }) => cells.join("\n"));
  const numbered = records[Number(/^\s*#(\d+)\s*$/.exec(search)?.[1]) - 1];
  return numbered ? [numbered, ...found.filter((record) => record !== numbered)] : found;
}

/** Numbers come before text, and blanks come last in either order. Equal values keep the file's order. */
export function sortRecords(records: NumberedRecord[], column: number, isDescending: boolean): NumberedRecord[] {
  const keyed = records.map((record) => {
    const text = record.cells[column]?.trim() ?? "";
    const value = NUMBER.test(text) ? Number(text.replace(/[^-+.\de]/gi, "")) : Number.NaN;
    const rank = text === "" || text === "null" ? 2 : Number.isNaN(value) ? 1 : 0;
    return { record, text, value, rank };
  });
  type Keyed = (typeof keyed)[number];
  function compare(a: Keyed, b: Keyed): number {
    if (a.rank === 1) return a.text === b.text ? 0 : COLLATOR.compare(a.text, b.text);
    if (a.rank === 2) return 0;
    if (a.value !== b.value) return a.value - b.value;
    // Long numbers that differ in their last digits are the same double.
    return Math.abs(a.value) > Number.MAX_SAFE_INTEGER ? Math.sign(a.value) * COLLATOR.compare(a.text, b.text) : 0;
  }
  return keyed.sort((a, b) => a.rank - b.rank || (isDescending ? -1 : 1) * compare(a, b)).map(({ record }) => record);
}
