import { clip, isObject, isRawJSON, type Store } from "@errand/protocol";
import { isPostgres } from "./databases.ts";

export const POSTGRES_NAME_BYTES_MAX = 63;
const POSTGRES_OWN_COLUMNS = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];
const FIELDS_MAX = 1000;
const PROBLEMS_MAX = 10;
const SHOWN_LENGTH_MAX = 80;

export type Row = Record<string, unknown>;
export type Cell = string | number | bigint | null;

export const show = (value: unknown): string =>
  clip(typeof value === "bigint" ? String(value) : (JSON.stringify(value) ?? "nothing"), SHOWN_LENGTH_MAX);

/** SQLite ignores the case of ASCII letters in names, and of no others. */
export const foldName = (name: string): string => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** PostgreSQL cuts a long name wherever it is written, so a query can still give it whole. */
export function postgresName(name: string): string {
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(POSTGRES_NAME_BYTES_MAX)).read);
}

/** Two names that have the same key stand for one column. */
export const columnKey = (name: string, url: string): string => foldName(isPostgres(url) ? postgresName(name) : name);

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

/** No text of PostgreSQL's can hold U+0000, so it is saved as U+FFFD, the mark for a character that was lost. */
export function storable(records: unknown[], url: string): unknown[] {
  return isPostgres(url) ? records.map((record) => (isObject(record) ? mapEntries(record, String) : record)) : records;
}

function withoutNul(value: unknown): unknown {
  const replace = (text: string): string => text.replaceAll("\0", "\uFFFD");
  if (typeof value === "string") return replace(value);
  if (Array.isArray(value)) return value.map(withoutNul);
  return isObject(value) && !isRawJSON(value) ? mapEntries(value, replace) : value;
}

const mapEntries = (row: Row, rename: (name: string) => string): Row =>
  Object.fromEntries(Object.entries(row).map(([name, value]) => [rename(name), withoutNul(value)]));

/**
 * The problems that are the output's fault and can be found without asking a database. With a `url`, that engine's own
 * limits count too.
 */
export function storeProblems(store: Store, records: unknown[], url = ""): string[] {
  const problems: string[] = [];
  let total = 0;
  for (const problem of findProblems(store, storable(records, url), url))
    if (++total <= PROBLEMS_MAX) problems.push(problem);
  return total > PROBLEMS_MAX ? [...problems, `and ${(total - PROBLEMS_MAX).toLocaleString("en-US")} more`] : problems;
}

function* findProblems(store: Store, records: unknown[], url: string): Generator<string> {
  const keys = new Map<string, number>();
  for (const [index, record] of records.entries()) {
    const place = `record ${index + 1}`;
    if (!isObject(record)) {
      yield `${place}: ${show(record)} is not an object, so it cannot be saved as a row.`;
      continue;
    }
    for (const [field, value] of Object.entries(record)) {
      const problem = valueProblem(value, url);
      if (problem) yield `${place}, ${clip(field, SHOWN_LENGTH_MAX)}: ${problem}`;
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
  yield* nameProblems(fieldsOf(store, records.filter(isObject)), url);
}

function valueProblem(value: unknown, url: string): string | undefined {
  if (typeof value === "string" && !value.isWellFormed())
    return "the text holds half of a character. Complete or remove it.";
  // SQLite keeps a nested value as JSON text, in which half of a character is escaped.
  if (typeof value !== "object" || value === null || !isPostgres(url)) return undefined;
  const parts = Object.entries(value).flat();
  return parts.map((part) => valueProblem(part, url)).find(Boolean);
}

export function* nameProblems(fields: string[], url: string): Generator<string> {
  if (fields.length > FIELDS_MAX)
    yield `The records have ${fields.length} fields; a table takes at most ${FIELDS_MAX}.`;
  const seen = new Map<string, string>();
  for (const field of fields) {
    const isReserved = isPostgres(url) && (field === "" || POSTGRES_OWN_COLUMNS.includes(field));
    if (isReserved || field.includes("\0") || !field.isWellFormed())
      yield `The field ${show(field)} cannot name a column. Rename it.`;
    const twin = seen.get(columnKey(field, url));
    if (twin === undefined) seen.set(columnKey(field, url), field);
    else yield `The fields ${show(twin)} and ${show(field)} would share a column. Use one spelling, or rename one.`;
  }
}
