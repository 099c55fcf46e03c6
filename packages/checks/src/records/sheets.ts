import type { Cell, Sheet } from "@errand/documents";
import { fold, sheetHeaderIndex } from "@errand/tables";
import { show, Unreadable } from "../problems.ts";
import type { TableRow } from "./cells.ts";
import { knownFields, recordsOf } from "./csv.ts";
import type { Guide } from "./guide.ts";

/** A spreadsheet shows 15 digits. A number that then ends in three zeros differs from that only by a formula's rounding. */
const DIGITS = { shown: 15, meant: 12 };

/** The records on the sheet whose header names most of the task's fields, or else on the first. Throws `Unreadable`. */
export function readSheets(sheets: Sheet[], guide: Guide, skipped: string[]): unknown[] {
  const known = knownFields(guide);
  const names = new Set(known.map(fold));
  const tables = sheets
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => {
      const header = sheetHeaderIndex(sheet.rows, textOf, known);
      const cells = sheet.rows[header]?.cells.map(textOf) ?? [];
      return { sheet, header, matches: cells.filter((cell) => names.has(fold(cell))).length };
    })
    .sort((a, b) => Number(a.sheet.isHidden) - Number(b.sheet.isHidden) || b.matches - a.matches);
  const [table, ...others] = tables;
  if (!table) return [];
  for (const { sheet } of others) skipped.push(`there is another sheet, ${show(sheet.name)}`);
  const rows = table.sheet.rows.map(rowOf);
  return recordsOf({ titles: rows.splice(0, table.header), rows, delimiter: " " }, guide, skipped);
}

const textOf = (cell: Cell | null): string => cell?.text ?? "";

function rowOf({ number, cells }: Sheet["rows"][number]): TableRow {
  const values = cells.map((cell, index) => {
    const refuse = (why: string): Unreadable => new Unreadable(`row ${number}, column ${index + 1}: ${why}`);
    if (cell?.type === "error") throw refuse(`it holds the error ${cell.text}. Correct its formula.`);
    if (cell?.type === "formula")
      throw refuse("its formula has no saved result. Open the workbook, and save it again.");
    return typeof cell?.value === "number" ? withoutRoundingError(cell.value) : cell?.value;
  });
  return { line: number, cells: cells.map(textOf), values };
}

function withoutRoundingError(value: number): number {
  const meant = Number(value.toPrecision(DIGITS.meant));
  return Number(value.toPrecision(DIGITS.shown)) === meant ? meant : value;
}
