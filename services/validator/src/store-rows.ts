import { clip, type Store } from "@errand/protocol";

const FIELDS_MAX = 1000;
const PROBLEMS_MAX = 10;
const SHOWN_LENGTH_MAX = 80;

export type Row = Record<string, unknown>;
export type Cell = string | number | bigint | null;

export const show = (value: unknown): string =>
  clip(typeof value === "bigint" ? String(value) : (JSON.stringify(value) ?? "nothing"), SHOWN_LENGTH_MAX);

/** SQLite ignores the case of ASCII letters in names, and of no others. */
export const foldName = (name: string): string => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

const isRow = (record: unknown): record is Row =>
  typeof record === "object" && record !== null && !Array.isArray(record);

/** Every field of any record, the key among them. */
export function fieldsOf(store: Store, rows: Row[]): string[] {
  const fields = new Set<string>();
  for (const row of rows) for (const field of Object.keys(row)) fields.add(field);
  return [...new Set([...fields, ...store.key])];
}

export function cellOf(row: Row, field: string): Cell {
  const value = Object.hasOwn(row, field) ? row[field] : null;
  if (value === null || value === undefined) return null;
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? 1n : 0n;
  // Bound as a number, 7 would be saved as 7.0.
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  return JSON.stringify(value);
}

/** Problems that are the output's fault and are known without a database. */
export function storeProblems(store: Store, records: unknown[]): string[] {
  const problems: string[] = [];
  let total = 0;
  for (const problem of findProblems(store, records)) if (++total <= PROBLEMS_MAX) problems.push(problem);
  return total > PROBLEMS_MAX ? [...problems, `and ${(total - PROBLEMS_MAX).toLocaleString("en-US")} more`] : problems;
}

function* findProblems(store: Store, records: unknown[]): Generator<string> {
  const keys = new Map<string, number>();
  for (const [index, record] of records.entries()) {
    const place = `record ${index + 1}`;
    if (!isRow(record)) {
      yield `${place}: ${show(record)} is not an object, so it cannot be saved as a row.`;
      continue;
    }
    for (const [field, value] of Object.entries(record)) {
      if (typeof value !== "string" || value.isWellFormed()) continue;
      yield `${place}, ${clip(field, SHOWN_LENGTH_MAX)}: the text holds half of a character. Complete or remove it.`;
    }
    const absent = store.key.find((field) => cellOf(record, field) === null);
    if (absent !== undefined) yield `${place}, ${absent}: it is the table's key, so give it a value.`;
    if (absent !== undefined || store.key.length === 0) continue;

    const cells = store.key.map((field) => cellOf(record, field));
    const key = JSON.stringify(cells.map((cell) => (typeof cell === "bigint" ? Number(cell) : cell)));
    const first = keys.get(key);
    if (first === undefined) keys.set(key, index + 1);
    else {
      const shown = store.key.map((field) => show(record[field])).join(" + ");
      yield `${place}, ${store.key.join(" + ")}: ${shown} is also the key of record ${first}. Keep one of them.`;
    }
  }
  yield* nameProblems(fieldsOf(store, records.filter(isRow)));
}

function* nameProblems(fields: string[]): Generator<string> {
  if (fields.length > FIELDS_MAX)
    yield `The records have ${fields.length} fields; a table takes at most ${FIELDS_MAX}.`;
  const seen = new Map<string, string>();
  for (const field of fields) {
    if (field.includes("\0") || !field.isWellFormed())
      yield `The field ${show(field)} cannot name a column. Rename it.`;
    const twin = seen.get(foldName(field));
    if (twin === undefined) seen.set(foldName(field), field);
    else yield `The fields ${show(twin)} and ${show(field)} would share a column. Use one spelling, or rename one.`;
  }
}
