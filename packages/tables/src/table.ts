import { clip, count, isObject, isRawJSON, messageOf, rawJSON } from "@errand/protocol";
import { parseTable, type Row, sheetHeaderIndex } from "./delimited.ts";
import { Unreadable } from "./unreadable.ts";

/** A user's table, with every value as it was saved. */
export interface Table {
  /** A name for each column. No name is blank, and no two are alike. */
  columns: string[];
  /** The columns' names as the file has them. */
  header: string[];
  /** The cells of a CSV file are all text. A JSON number that a double would respell is raw JSON. */
  rows: Record<string, unknown>[];
  /** Describes each part of the file that is not in the table. */
  skipped: string[];
}

const GIST_MAX = 60;

/**
 * Reads CSV, TSV, JSON or JSONL. Throws `Unreadable`.
 * @param known names that the header is expected to have, which help to find it
 */
export function readTable(path: string, written: string, known: string[] = []): Table {
  const text = written.replace(/^\ufeff+/, "");
  if (/\.json$/i.test(path)) return tableOfJson(parseJson(text, "it"));
  if (!/\.[ct]sv$/i.test(path)) {
    const lines = text.split(/\r\n?|\n/);
    return tableOfJson(lines.flatMap((line, index) => (line.trim() ? [parseJson(line, `line ${index + 1}`)] : [])));
  }
  const { titles, rows, delimiter } = parseTable(text, /\.tsv$/i.test(path), known, { verbatim: true });
  const [header, ...body] = rows;
  const width = header?.cells.length ?? 0;
  const wide = body.find(({ cells }) => cells.slice(width).some(isFilled));
  if (wide) {
    throw new Unreadable(
      `line ${wide.line} has ${count(wide.cells.length, "cell")}, but the header has ${width}. ` +
        `Put a cell that holds ${JSON.stringify(delimiter)} in double quotes, and give every column a name.`,
    );
  }
  return tableOf(titles, rows);
}

/** The table on a sheet, whose cells are text, numbers, booleans or null. */
export function tableOfCells(sheet: unknown[][], known: string[] = []): Table {
  const rows = sheet.map((cells, index) => ({ line: index + 1, cells })).filter(({ cells }) => cells.some(isFilled));
  return tableOf(rows.splice(0, sheetHeaderIndex(rows, textOf, known)), rows);
}

/** The name itself or, if that is taken, the name with the lowest number that makes it new. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let unused = name;
  for (let number = 2; isTaken(unused); number++) unused = `${name}_${number}`;
  return unused;
}

type Cells = Omit<Row, "cells"> & { cells: unknown[] };

const textOf = (cell: unknown): string => (isRawJSON(cell) ? JSON.stringify(cell) : String(cell ?? ""));
const isFilled = (cell: unknown): boolean => textOf(cell).trim() !== "";

function tableOf(titles: Cells[], rows: Cells[]): Table {
  const width = rows.reduce((widest, { cells }) => Math.max(widest, cells.findLastIndex(isFilled) + 1), 0);
  const header = Array.from({ length: width }, (_, index) => textOf(rows[0]?.cells[index]));
  const written = new Set(header.map((name) => name.trim()));
  const names = new Set<string>();
  for (const [index, cell] of header.entries()) {
    const name = cell.trim();
    const isTaken = (other: string): boolean => names.has(other) || (other !== name && written.has(other));
    names.add(unusedName(name || `column_${index + 1}`, isTaken));
  }
  const columns = [...names];
  return {
    columns,
    header,
    rows: rows.slice(1).map(({ cells }) => Object.fromEntries(columns.map((name, at) => [name, cells[at] ?? ""]))),
    skipped: titles.map(({ line, cells }) => {
      const gist = clip(cells.filter(isFilled).map(textOf).join(" "), GIST_MAX);
      return `line ${line}, ${JSON.stringify(gist)}, is taken for a title above the header`;
    }),
  };
}

const isRecord = (value: unknown): value is Record<string, unknown> => isObject(value) && !isRawJSON(value);

/** An object that wraps one list stands for that list. A value that is no object is a row with the column `value`. */
function tableOfJson(value: unknown): Table {
  const lists = Object.entries(isRecord(value) ? value : { value }).filter(([, list]) => Array.isArray(list));
  const ofRecords = lists.filter(([, list]) => (list as unknown[]).some(isRecord));
  const [only, other] = ofRecords.length > 0 ? ofRecords : lists;
  if (!only || other) {
    const found = only && other ? `has lists in "${only[0]}" and "${other[0]}"` : "holds no list";
    throw new Unreadable(`it ${found}. Save the rows as one list of objects.`);
  }
  const rows = (only[1] as unknown[]).map((row) => (isRecord(row) ? row : { value: row }));
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const beside = isRecord(value) && Object.keys(value).length > 1;
  return { columns, header: columns, rows, skipped: beside ? [`the rows are those in "${only[0]}"`] : [] };
}

function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text, (_, value, { source = "" }: { source?: string } = {}) =>
      typeof value === "number" && `${value}` !== source ? rawJSON(source) : value,
    );
  } catch (cause) {
    throw new Unreadable(`${subject} is not valid JSON: ${messageOf(cause)}.`, { cause });
  }
}
