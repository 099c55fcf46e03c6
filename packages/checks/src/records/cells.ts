import type { Row } from "@errand/tables";
import { losesDigits, type Mark, readingsOf } from "../numbers.ts";
import { show, Unreadable } from "../problems.ts";
import { typeOf } from "../values.ts";
import { parseJson } from "./json.ts";

export interface Column {
  name: string;
  index: number;
  /** JSON Schema types. */
  types: ReadonlySet<string>;
  required: boolean;
}

/** A sheet's row also has the value that each cell was saved with, of which `cells` is how the sheet shows it. */
export interface TableRow extends Row {
  values?: (string | number | boolean | undefined)[];
}

export const placeOf = ({ line, values }: TableRow): string => `${values ? "row" : "line"} ${line}`;

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

/** A reader for each column. It gives undefined for a field that the record should not have. */
export function typeColumns(
  columns: Column[],
  rows: TableRow[],
  delimiter: string,
): { name: string; read(row: TableRow): unknown }[] {
  const marks = columns.map((column) => marksIn(column, rows));
  // Spreadsheets use semicolons where the decimal mark is a comma, so there 1.234 may well mean a thousand.
  const usual = delimiter === ";" || marks.some((found) => found.has("comma")) ? undefined : "point";
  return columns.map((column, at) => {
    const [mark, other] = marks[at] ?? [];
    const read = (row: TableRow): unknown => {
      const [cell = "", saved] = [row.cells[column.index], row.values?.[column.index]];
      if (saved !== undefined && fits(saved, column)) return saved;
      try {
        return typeCell(cell, column, other ? undefined : (mark ?? (cell.includes(",") ? undefined : usual)));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        throw new Unreadable(`${placeOf(row)}, ${column.name}: ${show(cell)} ${error.message}`);
      }
    };
    return { name: column.name, read };
  });
}

const isNumeric = ({ types }: Column): boolean => types.has("number") || types.has("integer");

/** Whether a sheet's value already has a type of its column. Text may still be a list or an object, written as JSON. */
function fits(value: string | number | boolean, column: Column): boolean {
  const { types } = column;
  if (types.size === Number(types.has("null"))) return true;
  if (typeof value === "number") return isNumeric(column);
  return types.has(typeof value) && !types.has("array") && !types.has("object");
}

/** The decimal marks that a column's unambiguous cells use. */
function marksIn(column: Column, rows: TableRow[]): Set<Mark> {
  const marks = new Set<Mark>();
  if (!isNumeric(column) || column.types.has("string")) return marks;
  for (const { cells, values } of rows) {
    if (typeof values?.[column.index] === "number") continue;
    const { point, comma } = readingsOf(cells[column.index]?.trim() ?? "");
    if ((point === undefined) !== (comma === undefined)) marks.add(point === undefined ? "comma" : "point");
  }
  return marks;
}

/** A cell that fits none of its types stays text, for the schema to refuse. */
function typeCell(cell: string, column: Column, mark: Mark | undefined): unknown {
  const { types } = column;
  const bare = cell.trim();
  if (bare === "") return blank(column);
  if ((types.has("array") && bare.startsWith("[")) || (types.has("object") && bare.startsWith("{"))) {
    const value = jsonIn(bare);
    if (types.has(typeOf(value))) return value;
  }
  if (types.has("string")) {
    // Where text is allowed too, only the plain spelling is taken for anything else: 007 stays text.
    if (isNumeric(column) && Number.isFinite(+bare) && String(+bare) === bare) return +bare;
    return types.has("boolean") && /^(?:true|false)$/i.test(bare) ? BOOLEANS.get(bare.toLowerCase()) : cell;
  }
  const number = isNumeric(column) ? numberIn(bare, column, mark) : undefined;
  const typed = number ?? (types.has("boolean") ? BOOLEANS.get(bare.toLowerCase()) : undefined);
  if (typed !== undefined) return typed;
  if (types.has("array") || types.has("object")) {
    throw new Unreadable(`must be written as JSON, such as ${types.has("array") ? '["a","b"]' : '{"a":1}'}.`);
  }
  return cell;
}

function blank({ types, required }: Column): unknown {
  if (types.has("null")) return null;
  if (!required) return undefined;
  if (types.has("string")) return "";
  return types.has("array") ? [] : null;
}

function jsonIn(cell: string): unknown {
  try {
    return parseJson(cell, { exact: true });
  } catch {
    return undefined;
  }
}

function numberIn(cell: string, { types }: Column, mark: Mark | undefined): number | undefined {
  if (losesDigits(cell)) throw new Unreadable("is too large to keep exactly as a number. Type the field as a string.");
  const readings = readingsOf(cell);
  const { point, comma } = readings;
  if (point === undefined || comma === undefined || point === comma) return point ?? comma;
  if (mark) return readings[mark];
  const whole = [point, comma].filter(Number.isInteger);
  if (!types.has("number") && whole.length === 1) return whole[0];
  const [small, large] = [point, comma].sort((a, b) => Math.abs(a) - Math.abs(b));
  throw new Unreadable(`could mean ${small} or ${large}. Write ${small?.toFixed(4)} or ${large}.`);
}
