import { CsvError, type Options, parse } from "csv-parse/sync";
import { Unreadable } from "./unreadable.ts";

export interface Row {
  /** Where the row ends, from 1. */
  line: number;
  cells: string[];
}

interface Delimited {
  delimiter: string;
  /** Those above the header. */
  titles: Row[];
  /** The header, then the records. Blank rows are left out. */
  rows: Row[];
}

const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 50;
const SAMPLE_LENGTH = 1024 * 1024;
const TITLE_ROWS_MAX = 10;

/** Headers that differ only in letter case or spacing mean the same. */
export const fold = (name: string): string => name.normalize().toLowerCase().replace(/\s+/g, " ").trim();

interface Reading {
  /** Reading stops a little after this many records. */
  recordsMax?: number;
  /** Keeps the spaces around a cell, and its own kind of line break. */
  verbatim?: boolean;
}

/** Finds the delimiter and the header of a table as a spreadsheet may have saved it. Throws `Unreadable`. */
export function parseTable(
  written: string,
  tabs: boolean,
  known: string[],
  { recordsMax, verbatim }: Reading = {},
): Delimited {
  const declared = /^"?sep=(.)"?[,;\t]*(?=[\r\n]|$)/i.exec(written);
  const rest = written.slice(declared?.[0].length);
  const text = verbatim ? rest : rest.replace(/\r\n?/g, "\n");
  const delimiter = declared?.[1] ?? likeliestDelimiter(text, tabs, known);
  // In a file that was typed with a space after each delimiter, the spaces are no part of the cells.
  const trim = !verbatim || isSpaced(/^.*/.exec(text)?.[0] ?? "", delimiter);
  try {
    const rows = parseRows(text, { delimiter, trim, to: recordsMax && recordsMax + TITLE_ROWS_MAX + 2 });
    return { delimiter, titles: rows.splice(0, headerIndex(rows.slice(0, SAMPLE_ROWS), known)), rows };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Unreadable(`${error.message}. Put a cell in double quotes, and double each quote inside it.`);
  }
}

function isSpaced(header: string, delimiter: string): boolean {
  const [, ...rest] = header.replace(/"[^"]*"/g, "").split(delimiter);
  return rest.length > 0 && rest.every((cell) => cell.startsWith(" "));
}

function parseRows(text: string, options: Options): Row[] {
  const rows: Row[] = [];
  parse(text, {
    trim: true,
    ...options,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    on_record: (cells: string[], { lines }) => {
      rows.push({ line: lines, cells });
      return null;
    },
  });
  return rows;
}

/** The one that shows most known fields, then splits the header at all, then gives most rows the header's width. */
function likeliestDelimiter(text: string, tabs: boolean, known: string[]): string {
  const names = new Set(known.map(fold));
  const sample = text.slice(0, SAMPLE_LENGTH);
  const scored = DELIMITERS.map((delimiter) => {
    const all = parseRows(sample, { delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
    const rows = all.slice(headerIndex(all, known));
    const header = rows[0]?.cells ?? [];
    const regular = rows.filter(({ cells }) => cells.length === header.length).length / (rows.length || 1);
    const splits = Number(header.length !== 1);
    // The comma loses a tie, as in `Café;12,50`, since cells hold commas far more often than the others.
    const rank = splits ? Number(delimiter !== ",") : Number(delimiter === (tabs ? "\t" : ","));
    return { delimiter, known: knownIn(header, names), splits, regular, rank };
  });
  scored.sort((a, b) => b.known - a.known || b.splits - a.splits || b.regular - a.regular || b.rank - a.rank);
  return scored[0]?.delimiter ?? ",";
}

const knownIn = (cells: string[], names: Set<string>): number =>
  new Set(cells.map(fold).filter((cell) => names.has(cell))).size;

/** Finds the header among the rows of a workbook's sheet. */
export function sheetHeaderIndex<Cell>(
  rows: { cells: Cell[] }[],
  textOf: (cell: Cell) => string,
  known: string[],
): number {
  // A sheet leaves out the blank cells at a row's end, which a CSV file would have.
  const sample = rows.slice(0, SAMPLE_ROWS).map(({ cells }) => ({ cells: [...cells.map(textOf), ""] }));
  return headerIndex(sample, known);
}

/** The row that names most known fields. Failing that, the first, or the one after titles that fill a single cell. */
function headerIndex(rows: Pick<Row, "cells">[], known: string[]): number {
  const names = new Set(known.map(fold));
  const top = rows.slice(0, TITLE_ROWS_MAX + 1);
  const filled = ({ cells }: Pick<Row, "cells">): string[] => cells.filter(Boolean);
  const isWide = (row: Pick<Row, "cells">): boolean => filled(row).length > 1;
  const matches = top.map(({ cells }) => knownIn(cells, names));
  const most = Math.max(0, ...matches);
  if (most > 0) return matches.indexOf(most);

  const first = top.findIndex(isWide);
  // A data frame is saved with no name for its index, which is its first column.
  const [above = [], next = []] = [top[first - 1]?.cells, top[first]?.cells];
  if (above[0] === "" && above[1] && /^\d+$/.test(next[0] ?? "")) return first - 1;
  const header = top[first];
  if (!header || filled(header).every((cell) => /^[-\d.,]+$/.test(cell))) return 0;
  const below = rows.slice(first + 1);
  return below.filter(({ cells }) => cells.length > 1).length * 2 > below.length ? first : 0;
}
