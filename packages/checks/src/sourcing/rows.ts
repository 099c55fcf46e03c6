import type { KeyPath } from "@errand/protocol";
import { claimOf, fieldVisitor, type Leaf } from "../grounding/grounded.ts";
import type { Value } from "./occurrences.ts";

/** A field that holds plain values. A field that holds objects has a column for each of their fields. */
export interface Column {
  name: string;
  /** The field of the check that it belongs to. */
  field: string;
  isList: boolean;
  values: Map<Leaf, Value>;
  /** How many records have a value in it. */
  filled: number;
}

export interface Cell {
  column: Column;
  value: Value;
  path: KeyPath;
}

/** A record, as the values that it holds. */
export interface Row {
  index: number;
  cells: Cell[];
}

export function rowsOf(records: unknown[], fields: string[]): { rows: Row[]; columns: Column[]; values: Value[] } {
  const columns = new Map<string, Column>();
  const values: Value[] = [];
  // The same text is a link in one field and a phrase in another.
  const known = { link: new Map<Leaf, Value>(), other: new Map<Leaf, Value>() };
  const intern = (written: Leaf, path: KeyPath): Value => {
    const claim = claimOf(written, path);
    const alike = claim.link === undefined ? known.other : known.link;
    const value = alike.get(written) ?? { id: values.length, written, claim, occurrences: [], isGrounded: false };
    if (value.id === values.length) values.push(value);
    alike.set(written, value);
    return value;
  };
  const visitFields = fieldVisitor(fields);
  const rows = records.map((record, index) => {
    const cells: Cell[] = [];
    visitFields(record, (written, path) => {
      const field = `${path[0]}`;
      const name = path.length === 1 ? field : path.filter((step) => typeof step === "string").join(".");
      const column = columns.get(name) ?? { name, field, isList: false, values: new Map(), filled: 0 };
      columns.set(name, column);
      column.isList ||= path.length > 1 && path.some((step) => typeof step === "number");
      const value = column.values.get(written) ?? intern(written, path);
      column.values.set(written, value);
      if (!cells.some((cell) => cell.column === column)) column.filled++;
      cells.push({ column, value, path });
    });
    // The copy has no spare room.
    return { index, cells: cells.slice() };
  });
  return { rows, columns: [...columns.values()], values };
}

/** At most `size` of the items, spread evenly. */
export const sampleOf = <Item>(items: Item[], size: number): Item[] =>
  items.length <= size
    ? items
    : Array.from({ length: size }, (_, at) => items[Math.floor((at * items.length) / size)] as Item);

/** Counts how often each key is seen. */
export class Tally<Key> extends Map<Key, number> {
  add(key: Key): void {
    this.set(key, (this.get(key) ?? 0) + 1);
  }

  /** The commonest key, if it was seen at least `least` times. */
  top(least = 1): Key | undefined {
    let best: [Key, number] | undefined;
    for (const entry of this) if (entry[1] >= least && entry[1] > (best?.[1] ?? 0)) best = entry;
    return best?.[0];
  }
}

/** The share of the evidence that makes a rule. Two records of three are enough. */
export const MOST = 0.6;
