import type { Cell, Sheet } from "@errand/documents";
import { bytesOf, type FileData, isWorkbook, nearest, UsageError } from "@errand/protocol";
import { fold } from "./delimited.ts";
import { readTable, type Table, tableOfCells } from "./table.ts";
import { Unreadable } from "./unreadable.ts";

export interface TableFile extends Table {
  /** The columns of a sheet that hold dates. */
  dates?: Set<string>;
}

const ZIP = "PK\x03\x04";

export const isTableFile = (path: string): boolean => /\.([ct]sv|jsonl?|ndjson|xlsx)$/i.test(path);

/**
 * Reads a table in any of its formats. Throws a `UsageError`.
 * @param known the columns that the task names, which help to find the header and the sheet
 */
export async function readTableFile(
  name: string,
  { content, text, binary }: FileData,
  known: string[] = [],
  sheet?: string,
): Promise<TableFile> {
  // A stage's input is empty until an earlier stage has made it.
  if (content.length === 0) return { columns: [], header: [], rows: [], skipped: [] };
  const bytes = bytesOf(content);
  // A workbook may have been given under the name of the task's own CSV file.
  if (isWorkbook(name) || bytes.toString("latin1", 0, 4) === ZIP) return readSheet(name, bytes, known, sheet);
  if (binary || (text?.includes("\ufffd") && !bytes.includes("\ufffd"))) {
    const fix = `name its encoding, as in inputs: { ${name}: { path: ${name}, encoding: windows-1252 } }`;
    throw new UsageError(`${name} is not text in UTF-8. Save it as "CSV UTF-8", or ${fix}.`);
  }
  try {
    return readTable(name, text ?? bytes.toString(), known);
  } catch (cause) {
    throw cause instanceof Unreadable ? new UsageError(`${name}: ${cause.message}`, { cause }) : cause;
  }
}

async function readSheet(name: string, bytes: Buffer, known: string[], wanted: string | undefined): Promise<TableFile> {
  const { readWorkbook, UnreadableFile } = await import("@errand/documents");
  const sheets = await readWorkbook(bytes).catch((cause: unknown) => {
    throw cause instanceof UnreadableFile ? new UsageError(`${name} ${cause.message}`, { cause }) : cause;
  });
  const isWanted = (sheet: Sheet): boolean =>
    wanted === undefined ? !sheet.isHidden && sheet.rows.length > 0 : fold(sheet.name) === fold(wanted);
  const tables = sheets.filter(isWanted).map((sheet) => ({ sheet, table: tableOf(sheet, known) }));
  const fitting = tables.filter(({ table }) => known.every((one) => table.columns.map(fold).includes(fold(one))));
  const [first, second] = fitting.length > 0 ? fitting : tables;
  if (!first && wanted !== undefined) {
    const meant = nearest(
      wanted,
      sheets.map((sheet) => sheet.name),
    );
    throw new UsageError(`${name} has no sheet "${wanted}". The nearest is "${meant}".`);
  }
  if (first && second) {
    const both = `"${first.sheet.name}" and "${second.sheet.name}"`;
    throw new UsageError(`${name} has tables on the sheets ${both}. Name one, as in rows: { sheet: NAME }.`);
  }
  return first?.table ?? tableOfCells([]);
}

function tableOf({ rows }: Sheet, known: string[]): TableFile {
  const grid: unknown[][] = [];
  const dated = new Set<number>();
  for (const { number, cells } of rows) {
    grid[number - 1] = cells.map(valueIn);
    for (const [index, cell] of cells.entries()) if (cell?.type === "date") dated.add(index);
  }
  const table = tableOfCells(
    Array.from(grid, (cells) => cells ?? []),
    known,
  );
  return { ...table, dates: new Set(table.columns.filter((_, index) => dated.has(index))) };
}

/** A cell's value is what the sheet keeps, however it is rounded there. A code such as 02134 keeps its zeros. */
const valueIn = (cell: Cell | null): unknown => (cell && /^0\d+$/.test(cell.text) ? cell.text : cell?.value);
