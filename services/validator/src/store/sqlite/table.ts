import type { DatabaseSync, StatementSync } from "node:sqlite";
import { digest, type Store } from "@errand/protocol";
import { type ColumnFacts, quote, type Survey } from "../engine.ts";
import { type Cell, cellOf, foldName, type Row, show } from "../rows.ts";

interface Column {
  name: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
}

const matching = (columns: string[]): string => columns.map((column) => `${quote(column)} = ?`).join(" AND ");

/** A table that has been made ready for some fields, inside the caller's transaction. */
export class Table {
  readonly #key: string[];
  readonly #fields: string[];
  /** Fields whose column takes its default, not NULL, when a record lacks them. */
  readonly #defaulted = new Set<string>();
  readonly #update: StatementSync | undefined;
  readonly #insert: StatementSync;
  readonly #select: StatementSync;

  constructor(database: DatabaseSync, { table, key }: Store, fields: string[]) {
    this.#key = key;
    this.#fields = fields;
    const columns = prepareTable(database, table, fields, key);
    const slots = fields.map((field) => {
      const column = columns.get(foldName(field));
      if (!column?.notnull || column.dflt_value === null) return "?";
      this.#defaulted.add(field);
      return `coalesce(?, ${column.dflt_value})`;
    });
    const name = quote(table);
    const names = fields.map(quote);
    const identity = key.length > 0 ? key : rowIdentity(database, table, columns);
    const values = fields.length > 0 ? `(${names}) VALUES (${slots})` : "DEFAULT VALUES";
    // OR ABORT overrules a table's own ON CONFLICT, which could delete other rows or end the transaction.
    this.#insert = database.prepare(`INSERT OR ABORT INTO ${name} ${values} RETURNING ${numbered(identity)}`);
    this.#select = database.prepare(`SELECT ${numbered(fields) || 1} FROM ${name} WHERE ${matching(identity)}`);
    // ON CONFLICT DO UPDATE would need a unique key, which an existing table may lack.
    const update = `UPDATE OR ABORT ${name} SET (${names}) = (${slots}) WHERE ${matching(key)}`;
    this.#update = key.length > 0 ? database.prepare(update) : undefined;
    this.#insert.setReadBigInts(true);
    this.#select.setReadBigInts(true);
  }

  /** Gives what `verify` needs to find the row again. */
  write(row: Row): Cell[] {
    const cells = this.#fields.map((field) => cellOf(row, field));
    const key = this.#key.map((field) => cellOf(row, field));
    if (this.#update?.run(...cells, ...key).changes) return key;
    const [inserted] = this.#insert.all(...cells);
    if (!inserted) throw new Error("a trigger discarded the row");
    return this.#update ? key : (Object.values(inserted) as Cell[]);
  }

  verify(row: Row, identity: Cell[]): void {
    const found = this.#select.all(...identity);
    if (found.length === 0) throw new Error("its row was gone when it was read back");
    for (const saved of found) {
      for (const [index, field] of this.#fields.entries()) {
        if (this.#defaulted.has(field) && !Object.hasOwn(row, field)) continue;
        const [written, read] = [cellOf(row, field), saved[`c${index}`]];
        if (!same(written, read))
          throw new Error(`${show(field)} was written as ${show(written)} but read back as ${show(read)}`);
      }
    }
  }
}

/** Aliases keep a field's name, which may be `__proto__`, out of the result's keys. */
const numbered = (columns: string[]): string => columns.map((name, index) => `${quote(name)} AS c${index}`).join(", ");

/** A column's type may turn 7 into "7" or 7.0, which loses nothing, or "007" into 7, which does. */
function same(written: Cell, read: unknown): boolean {
  if (written === null || read === null) return written === read;
  return typeof written === "number" && typeof read !== "object"
    ? written === Number(read)
    : `${written}` === `${read}`;
}

function prepareTable(database: DatabaseSync, table: string, fields: string[], key: string[]): Map<string, Column> {
  const name = quote(table);
  // Columns have no declared type, so SQLite keeps each value as it is given. A table needs at least one column.
  const definitions = fields.length > 0 ? fields.map(quote) : ["errand_row INTEGER PRIMARY KEY"];
  if (key.length > 0) definitions.push(`UNIQUE (${key.map(quote)})`);
  database.exec(`CREATE TABLE IF NOT EXISTS ${name} (${definitions})`);

  const described = database.prepare("SELECT * FROM pragma_table_xinfo(?)").all(table) as unknown as Column[];
  const columns = new Map(described.map((column) => [foldName(column.name), column]));
  for (const field of fields) {
    if (!columns.has(foldName(field))) database.exec(`ALTER TABLE ${name} ADD COLUMN ${quote(field)}`);
    columns.set(foldName(field), columns.get(foldName(field)) ?? { name: field, notnull: 0, dflt_value: null, pk: 0 });
  }
  if (key.length > 0) indexKey(database, table, key);
  return columns;
}

/** Without an index, each record would cost a scan of the table. */
function indexKey(database: DatabaseSync, table: string, key: string[]): void {
  const plan = database.prepare(`EXPLAIN QUERY PLAN SELECT 1 FROM ${quote(table)} WHERE ${matching(key)}`).all();
  const isSearched = ({ detail }: Record<string, unknown>): boolean =>
    /^SEARCH/.test(`${detail}`) && `${detail}`.split("=?").length > key.length;
  if (plan.some(isSearched)) return;
  const index = `errand_key_${digest(JSON.stringify([table, key])).slice(0, 12)}`;
  database.exec(`CREATE INDEX IF NOT EXISTS ${index} ON ${quote(table)} (${key.map(quote)})`);
}

/** The columns that find an appended row. */
function rowIdentity(database: DatabaseSync, table: string, columns: Map<string, Column>): string[] {
  const withoutRowid = database.prepare("SELECT wr FROM pragma_table_list(?)").get(table)?.wr;
  if (withoutRowid) return [...columns.values()].filter(({ pk }) => pk > 0).map(({ name }) => name);
  const alias = ["rowid", "_rowid_", "oid"].find((name) => !columns.has(name));
  if (!alias) throw new Error("its columns hide all of rowid, _rowid_ and oid, so it needs a `key`");
  return [alias];
}

/** What the columns of a STRICT table take, where that is not everything. */
const TAKES: Record<string, string[]> = {
  INT: ["integer", "boolean"],
  INTEGER: ["integer", "boolean"],
  REAL: ["number", "integer", "boolean"],
  BLOB: [],
};

export function surveyTable(database: DatabaseSync, table: string): Survey["table"] {
  const found = database.prepare("SELECT wr, strict FROM pragma_table_list(?)").get(table);
  if (!found) return undefined;
  const described = database.prepare("SELECT * FROM pragma_table_xinfo(?)").all(table);
  const hasOneKey = described.filter(({ pk }) => pk).length === 1;
  const columns = described.map(({ name, type, notnull, dflt_value, pk, hidden }): ColumnFacts => {
    const declared = `${type}`.toUpperCase();
    const isRowid = Boolean(pk) && hasOneKey && !found.wr && declared === "INTEGER";
    return {
      name: `${name}`,
      type: declared,
      takes: found.strict || isRowid ? TAKES[declared] : undefined,
      required: Boolean(notnull) && dflt_value === null && !isRowid && !hidden,
      computed: Number(hidden) > 1,
    };
  });
  const hasRows = database.prepare(`SELECT 1 FROM ${quote(table)} LIMIT 1`).get() !== undefined;
  return { columns, hasRows, mayAlter: true };
}
