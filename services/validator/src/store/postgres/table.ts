import type { Store } from "@errand/protocol";
import type { Client } from "pg";
import { quote } from "../engine.ts";
import { fieldsOf, foldName, postgresName, type Row, show } from "../rows.ts";
import type { RecordShape } from "../shape.ts";
import { columnsOf, findTable, isIndexed, nameForNew } from "./catalog.ts";
import { type Column, sameness, textFor, typeFor } from "./values.ts";

const BATCH_ROWS_MAX = 2000;
const BATCH_LENGTH_MAX = 2 ** 21;
/** A batch's rows, as `r`: a list of texts, `cells`, and its number `n`, from 1. */
const BATCH = "jsonb_array_elements($1::jsonb) WITH ORDINALITY AS r (cells, n)";

/** The table took the records, but did not keep them as they were. */
export class Misfit extends Error {}

/** A field, with the SQL for its text in the batch and for its column in the table `t`. */
interface Slot {
  field: string;
  column: Column;
  sent: string;
  saved: string;
}

interface Batch {
  /** How many rows come before this batch. */
  offset: number;
  size: number;
  json: string;
}

const valueIn = (row: Row | undefined, field: string): unknown =>
  row && Object.hasOwn(row, field) ? (row[field] ?? null) : null;
const cast = ({ sent, column }: Slot): string => `${sent}::${column.type}`;
const isDefaulted = ({ column }: Slot): boolean => column.notNull && column.fallback !== null;

/** Writes and reads back, a batch to a statement, inside the caller's transaction and under its lock. */
export async function saveRows(client: Client, store: Store, rows: Row[], shape?: RecordShape): Promise<void> {
  const { name, hasRowIds, slots } = await prepareTable(client, store, rows, shape);
  const keyed = slots.filter(({ field }) => store.key.includes(field));
  const byKey = keyed.map((slot) => `${slot.saved} = ${cast(slot)}`).join(" AND ");
  const names = slots.map(({ column }) => quote(column.name));
  const values = slots.map((slot) =>
    isDefaulted(slot) ? `coalesce(${cast(slot)}, ${slot.column.fallback})` : cast(slot),
  );
  const insert = `INSERT INTO ${name} ${names.length > 0 ? `(${names})` : ""} SELECT ${values} FROM ${BATCH}`;

  if (!byKey && !hasRowIds) return appendCounting(client, name, slots, rows, `${insert} ORDER BY r.n`);

  // The planner takes a batch for 100 rows, and would scan a table that has no index once for each record.
  const keyColumns = keyed.map(({ column }) => column);
  if (byKey && !(await isIndexed(client, name, keyColumns))) await client.query("SET LOCAL enable_nestloop = off");

  const written: { batch: Batch; places: unknown[] }[] = [];
  for (const batch of batches(rows, slots)) {
    if (byKey) {
      // ON CONFLICT DO UPDATE would need a unique key, which an existing table may lack.
      await client.query(`UPDATE ${name} t SET (${names}) = ROW(${values}) FROM ${BATCH} WHERE ${byKey}`, [batch.json]);
      await client.query(`${insert} WHERE NOT EXISTS (SELECT FROM ${name} t WHERE ${byKey}) ORDER BY r.n`, [
        batch.json,
      ]);
      written.push({ batch, places: [] });
    } else {
      const added = await client.query(`${insert} ORDER BY r.n RETURNING tableoid, ctid`, [batch.json]);
      if (added.rows.length < batch.size) throw new Misfit("a trigger discarded a row");
      written.push({ batch, places: [JSON.stringify(added.rows)] });
    }
  }

  // Read back only after the last write, since a later row or its trigger may have changed an earlier row.
  await client.query("SET CONSTRAINTS ALL IMMEDIATE");
  const place = (part: string): string => `($2::jsonb -> (r.n::int - 1) ->> '${part}')`;
  const match = byKey || `t.ctid = ${place("ctid")}::tid AND t.tableoid = ${place("tableoid")}::oid`;
  const isGone = `${keyed[0]?.saved ?? "t.ctid"} IS NULL`;
  const kept = `ARRAY[${slots.map(isKept)}]::boolean[]`;
  const readBack = `SELECT r.n::int, ${isGone} AS gone, array_position(${kept}, false) AS lost,
      ARRAY[${slots.map(({ saved }) => `${saved}::text COLLATE "C"`)}]::text[] AS read
    FROM ${BATCH} LEFT JOIN ${name} t ON ${match} WHERE ${isGone} OR false = ANY (${kept})`;
  for (const { batch, places } of written) {
    const [fault] = (await client.query(`${readBack} ORDER BY r.n LIMIT 1`, [batch.json, ...places])).rows;
    if (!fault) continue;
    const number = batch.offset + fault.n;
    if (fault.gone) throw new Misfit(`record ${number}: its row was gone when it was read back`);
    const field = slots[fault.lost - 1]?.field ?? "";
    const [sent, read] = [valueIn(rows[number - 1], field), fault.read[fault.lost - 1]].map(show);
    throw new Misfit(`record ${number}: ${show(field)} was written as ${sent} but read back as ${read}`);
  }
}

/**
 * Appends rows that have neither a key nor a row id, and verifies them by counting. Each distinct record must appear as
 * many more times as it was sent.
 */
async function appendCounting(client: Client, name: string, slots: Slot[], rows: Row[], insert: string): Promise<void> {
  const kinds = new Map<string, { row: Row; number: number; times: number }>();
  for (const [index, row] of rows.entries()) {
    const line = lineOf(row, slots);
    const kind = kinds.get(line) ?? { row, number: index + 1, times: 0 };
    kind.times++;
    kinds.set(line, kind);
  }
  const distinct = [...kinds.values()];
  // Plain equalities let the server join by hashing, where it would otherwise compare every row with every record.
  const joinable = slots.filter(
    ({ field, column }) => /^[SN]$/.test(column.category) && rows.every((row) => valueIn(row, field) !== null),
  );
  const match = ["true", ...joinable.map((slot) => `${slot.saved} = ${cast(slot)}`), ...slots.map(isKept)].join(
    " AND ",
  );
  const count = async (): Promise<Map<number, number>> => {
    const counts = new Map<number, number>();
    for (const { offset, json } of batches(
      distinct.map(({ row }) => row),
      slots,
    )) {
      const found = await client.query(
        `SELECT r.n::int, count(*)::int FROM ${BATCH} JOIN ${name} t ON ${match} GROUP BY r.n`,
        [json],
      );
      for (const { n, count } of found.rows) counts.set(offset + n - 1, count);
    }
    return counts;
  };

  await client.query("SET LOCAL enable_nestloop = off");
  const before = await count();
  for (const { json } of batches(rows, slots)) await client.query(insert, [json]);
  await client.query("SET CONSTRAINTS ALL IMMEDIATE");
  const after = await count();
  const lost = distinct.find(({ times }, index) => (after.get(index) ?? 0) - (before.get(index) ?? 0) < times);
  if (lost) throw new Misfit(`record ${lost.number}: its row was changed or gone when it was read back`);
}

const lineOf = (row: Row, slots: Slot[]): string =>
  JSON.stringify(slots.map(({ field, column }) => textFor(valueIn(row, field), column)));

function isKept(slot: Slot): string {
  const { column, saved, sent } = slot;
  const ifAbsent = isDefaulted(slot) ? "true" : `${saved} IS NULL`;
  return `CASE WHEN ${sent} IS NULL THEN ${ifAbsent} ELSE (${sameness(column, saved, sent)}) IS TRUE END`;
}

function* batches(rows: Row[], slots: Slot[]): Generator<Batch> {
  let lines: string[] = [];
  let length = 0;
  for (const [index, row] of rows.entries()) {
    const line = lineOf(row, slots);
    const size = lines.push(line);
    length += line.length;
    if (size < BATCH_ROWS_MAX && length < BATCH_LENGTH_MAX && index < rows.length - 1) continue;
    yield { offset: index + 1 - size, size, json: `[${lines}]` };
    [lines, length] = [[], 0];
  }
}

async function prepareTable(
  client: Client,
  store: Store,
  rows: Row[],
  shape: RecordShape | undefined,
): Promise<{ name: string; hasRowIds: boolean; slots: Slot[] }> {
  const fields = fieldsOf(store, rows);
  const define = (field: string): string => {
    const values = rows.map((row) => valueIn(row, field));
    return `${quote(field)} ${typeFor(values, shape?.property(field).types)}`;
  };
  if (!(await findTable(client, store.table))) {
    const unique = store.key.length > 0 ? [`UNIQUE (${[...new Set(store.key)].map(quote)})`] : [];
    await client.query(`CREATE TABLE ${await nameForNew(client, store.table)} (${[...fields.map(define), ...unique]})`);
  }
  const table = await findTable(client, store.table);
  if (!table) throw new Misfit("it was dropped");

  let columns = await columnsOf(client, table);
  // A name that was not quoted when its table was made is in lower case.
  const columnFor = (field: string, wanted = postgresName(field)): Column | undefined =>
    columns.find(({ name }) => name === wanted) ?? columns.find(({ name }) => foldName(name) === foldName(wanted));
  const additions = fields.filter((field) => !columnFor(field)).map((field) => `ADD COLUMN ${define(field)}`);
  if (additions.length > 0) {
    await client.query(`ALTER TABLE ${table.name} ${additions}`);
    columns = await columnsOf(client, table);
  }
  const slots = fields.map((field, index): Slot => {
    const column = columnFor(field);
    if (!column) throw new Misfit(`it has no column for ${show(field)}`);
    return { field, column, sent: `(r.cells ->> ${index})`, saved: `t.${quote(column.name)}` };
  });
  return { name: table.name, hasRowIds: table.hasRowIds, slots };
}
