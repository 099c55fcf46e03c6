import { CELLS_MAX } from "../../limits.ts";
import { tooLarge } from "../../unreadable.ts";
import type { Archive } from "./archive.ts";
import { type Cell, CellReader, type Sheet, stringOf } from "./cells.ts";
import { child, childrenOf, type Element, isTrue } from "./xml.ts";

/** `rest` is the sheet's XML without its rows. */
export type SheetPart = Sheet & { path: string; rest: Element };

/** A workbook's sheets. A chart's own sheet has no rows. */
export function readSheets(archive: Archive, main: string, book: Element): SheetPart[] {
  const strings: string[] = [];
  for (const path of archive.related(main, "sharedStrings")) {
    archive.read(path, (element) => element.name === "si" && strings.push(stringOf(element)) > 0);
  }
  const [styles] = archive.related(main, "styles").map((path) => archive.read(path));
  const reader = new CellReader(strings, styles, isTrue(child(book, "workbookPr")?.attributes.date1904));
  const relationships = archive.relationships(main);
  let count = 0;
  const spend = (cells: number): void => {
    count += cells;
    if (count > CELLS_MAX) throw tooLarge(`it has more than ${CELLS_MAX / 1e6} million cells`);
  };
  return childrenOf(child(book, "sheets"), "sheet").flatMap(({ attributes }) => {
    const path = relationships.get(attributes[":id"])?.target;
    if (path === undefined) return [];
    const rows: Sheet["rows"] = [];
    let number = 0;
    const rest = archive.read(path, (row) => {
      if (row.name !== "row") return false;
      number = Number(row.attributes.r ?? number + 1);
      const cells = cellsOf(row, reader, spend);
      if (cells.length > 0) rows.push({ number, cells });
      return true;
    });
    for (const { attributes } of childrenOf(child(rest, "mergeCells"), "mergeCell")) fillDown(rows, attributes.ref);
    return { name: attributes.name ?? "", isHidden: /hidden/i.test(attributes.state ?? ""), rows, path, rest };
  });
}

function cellsOf(row: Element, reader: CellReader, spend: (cells: number) => void): (Cell | null)[] {
  const cells: (Cell | null)[] = [];
  let column = -1;
  for (const element of childrenOf(row, "c")) {
    column = element.attributes.r ? columnOf(element.attributes.r) : column + 1;
    const cell = reader.read(element);
    if (!cell) continue;
    spend(Math.max(0, column + 1 - cells.length));
    while (cells.length < column) cells.push(null);
    cells[column] = cell;
  }
  return cells;
}

/** The column of a reference such as `AB12`, counted from 0. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charAt(at) >= "A"; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

/** A label that is merged over several rows belongs to each of them. An amount is not repeated, or it would count twice. */
function fillDown(rows: Sheet["rows"], range = ""): void {
  const [first = 0, last = 0] = range.match(/\d+/g)?.map(Number) ?? [];
  const column = columnOf(range);
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rows[middle]?.number ?? 0) < first) low = middle + 1;
    else high = middle;
  }
  const label = rows[low]?.number === first ? rows[low]?.cells[column] : undefined;
  if (typeof label?.value !== "string") return;
  for (let row = rows[++low]; row && row.number <= last; row = rows[++low]) {
    while (row.cells.length < column) row.cells.push(null);
    row.cells[column] = label;
  }
}
