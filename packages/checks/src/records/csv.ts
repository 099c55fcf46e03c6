import { count } from "@errand/protocol";
import { fold, parseTable } from "@errand/tables";
import { RECORDS_MAX } from "../limits.ts";
import { show, Unreadable } from "../problems.ts";
import { typeOf } from "../values.ts";
import { type Column, placeOf, type TableRow, typeColumns } from "./cells.ts";
import { fieldNames, fieldOf } from "./fields.ts";
import type { Guide } from "./guide.ts";

/** The records of a table, with cells typed as the guide says. Throws `Unreadable`. */
export function readCsv(text: string, tabs: boolean, guide: Guide, skipped: string[]): unknown[] {
  return recordsOf(parseTable(text, tabs, knownFields(guide), { recordsMax: RECORDS_MAX }), guide, skipped);
}

export const knownFields = ({ recordShapes: [shape], peers = [], named }: Guide): string[] => [
  ...(shape?.names ?? []),
  ...fieldNames(peers),
  ...named,
];

/** The first of `rows` is the header, and `titles` stand above it. */
export function recordsOf(
  table: { titles: TableRow[]; rows: TableRow[]; delimiter: string },
  guide: Guide,
  skipped: string[],
): unknown[] {
  const [shape] = guide.recordShapes;
  const [header, ...rows] = table.rows;
  if (!header) throw new Unreadable("it is empty. Write the header even if there are no records.");

  for (const title of table.titles) {
    skipped.push(
      `${placeOf(title)}, above the header, holds ${show(title.cells.filter(Boolean).join(table.delimiter))}`,
    );
  }

  const names = columnNames(header, knownFields(guide));
  for (const row of rows) checkWidth(row, names, table.delimiter);
  const columns = names.flatMap((name, index): Column[] => {
    if (name === "") return [];
    const declared = shape?.property(name).types;
    const types = declared?.size ? declared : peerTypes(guide.peers ?? [], name);
    return [{ name, index, types, required: shape?.requires(name) ?? false }];
  });
  const readers = typeColumns(columns, rows, table.delimiter);
  return rows.map((row) =>
    Object.fromEntries(readers.map(({ name, read }) => [name, read(row)]).filter(([, value]) => value !== undefined)),
  );
}

function columnNames(header: TableRow, known: string[]): string[] {
  const { cells } = header;
  const exact = new Set(known);
  const folded = new Map(known.toReversed().map((name) => [fold(name), name]));
  const seen = new Set<string>();
  const used = cells.slice(0, cells.findLastIndex((cell) => cell.trim() !== "") + 1);
  return used.map((cell) => {
    const name = exact.has(cell) ? cell : (folded.get(fold(cell)) ?? cell.trim());
    if (name !== "" && seen.has(name)) {
      throw new Unreadable(`${placeOf(header)}: the header names ${show(name)} twice. Give each column its own name.`);
    }
    seen.add(name);
    return name;
  });
}

function checkWidth(row: TableRow, names: string[], delimiter: string): void {
  const { cells, line, values } = row;
  const stray = cells.findIndex((cell, index) => cell !== "" && !names[index]);
  if (stray === -1 && (values || cells.length >= names.length)) return;
  if (stray !== -1 && (values || stray < names.length)) {
    throw new Unreadable(
      `${placeOf(row)}: column ${stray + 1} holds ${show(cells[stray])} but has no header. Name it.`,
    );
  }
  const fix =
    stray === -1
      ? "Give it a cell for each column, or remove it if it is no record."
      : `Put a cell that holds ${show(delimiter)} in double quotes, and start the file with its header.`;
  throw new Unreadable(`line ${line} has ${count(cells.length, "cell")}, but the header has ${names.length}. ${fix}`);
}

function peerTypes(peers: unknown[], name: string): Set<string> {
  const values = peers.map((peer) => fieldOf(peer, name) ?? null);
  return new Set(["null", ...new Set(values.map(typeOf))]);
}
