import { count } from "@errand/protocol";
import { fold, parseTable, type Row } from "@errand/tables";
import { RECORDS_MAX } from "../limits.ts";
import { show, Unreadable } from "../problems.ts";
import { typeOf } from "../values.ts";
import { type Column, typeColumns } from "./cells.ts";
import { fieldNames, fieldOf } from "./fields.ts";
import type { Guide } from "./guide.ts";

/** The records of a table, with cells typed as the guide says. Throws `Unreadable`. */
export function readCsv(text: string, tabs: boolean, guide: Guide, skipped: string[]): unknown[] {
  const [shape] = guide.recordShapes;
  const known = [...(shape?.names ?? []), ...fieldNames(guide.peers ?? []), ...guide.named];
  const table = parseTable(text, tabs, known, { recordsMax: RECORDS_MAX });
  const [header, ...rows] = table.rows;
  if (!header) throw new Unreadable("it is empty. Write the header even if there are no records.");

  for (const { line, cells } of table.titles) {
    skipped.push(`line ${line}, above the header, holds ${show(cells.filter(Boolean).join(table.delimiter))}`);
  }

  const names = columnNames(header, known);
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

function columnNames({ cells, line }: Row, known: string[]): string[] {
  const exact = new Set(known);
  const folded = new Map(known.toReversed().map((name) => [fold(name), name]));
  const seen = new Set<string>();
  const used = cells.slice(0, cells.findLastIndex((cell) => cell.trim() !== "") + 1);
  return used.map((cell) => {
    const name = exact.has(cell) ? cell : (folded.get(fold(cell)) ?? cell.trim());
    if (name !== "" && seen.has(name)) {
      throw new Unreadable(`line ${line}: the header names ${show(name)} twice. Give each column its own name.`);
    }
    seen.add(name);
    return name;
  });
}

function checkWidth({ cells, line }: Row, names: string[], delimiter: string): void {
  const stray = cells.findIndex((cell, index) => cell !== "" && !names[index]);
  if (stray === -1 && cells.length >= names.length) return;
  if (stray !== -1 && stray < names.length) {
    throw new Unreadable(`line ${line}: column ${stray + 1} holds ${show(cells[stray])} but has no header. Name it.`);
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
