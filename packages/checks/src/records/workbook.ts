import writeXlsxFile, { type Cell as SheetCell } from "write-excel-file/node";

export type Cell = string | number | boolean | null;

/** A spreadsheet keeps 15 digits of a number, and shows a longer whole number than 11 digits as 1.23E+11. */
const WHOLE_KEPT_MAX = 1e15;
const WHOLE_SHOWN_MAX = 1e11;
/** Excel counts a 29 February 1900, so programs disagree on the days before this one. */
const FIRST_DATE = "1900-03-01";
const WIDTH = { min: 10, max: 60, sampleRows: 1000 };

/** What XML cannot hold or the library would drop, and an underscore that would be read as the start of an escape. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\ufffd]|_(?=x[\dA-Fa-f]{4}_)/gu;

/** One sheet, with a header that stays in view. No cell is a formula. */
export function writeWorkbook(columns: string[], rows: Cell[][], isDate: boolean[]): Promise<Uint8Array> {
  const header = columns.map((name): SheetCell => ({ ...textCell(name), fontWeight: "bold" }));
  const body = rows.map((row) => row.map((cell, index) => typedCell(cell, isDate[index] ?? false)));
  const sample = [columns, ...rows.slice(0, WIDTH.sampleRows)];
  const widths = columns.map((_, index) => ({
    width: Math.min(WIDTH.max, Math.max(WIDTH.min, ...sample.map((row) => String(row[index]).length + 2))),
  }));
  return writeXlsxFile([header, ...body], { columns: widths, stickyRowsCount: 1 }).toBuffer();
}

function typedCell(cell: Cell, isDate: boolean): SheetCell {
  if (typeof cell === "string") {
    const date = isDate && cell >= FIRST_DATE ? new Date(cell) : undefined;
    return date?.toJSON()?.slice(0, 10) === cell ? { value: date, type: Date, format: "yyyy-mm-dd" } : textCell(cell);
  }
  if (typeof cell !== "number" || !Number.isSafeInteger(cell) || Math.abs(cell) < WHOLE_SHOWN_MAX) return cell;
  return Math.abs(cell) < WHOLE_KEPT_MAX ? { value: cell, type: Number, format: "0" } : textCell(String(cell));
}

/** The format "@" keeps the text from becoming a formula or a number when somebody edits the cell. */
function textCell(text: string): { value: string; type: StringConstructor; format: string } {
  const unit = (code: string): string => `_x${code.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  const escaped = text.replace(NEEDS_ESCAPE, (found) => found.split("").map(unit).join(""));
  // The library looks texts up in a plain object, which already has "constructor". It drops the NUL afterwards.
  return { value: escaped in Object.prototype ? `${escaped}\0` : escaped, type: String, format: "@" };
}
