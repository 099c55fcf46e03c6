import type { Store } from "@errand/protocol";
import type { Client } from "pg";
import { type ColumnFacts, quote, RECEIPTS, type Survey } from "../engine.ts";
import { show } from "../rows.ts";
import { type Column, typesTakenBy } from "./values.ts";

interface Relation {
  oid: number;
  /** The table's name, quoted and with its schema. */
  name: string;
  mayAlter: boolean;
  /** Whether a row can be found again by its `ctid`. That is not so for a view, and may not be for a foreign table. */
  hasRowIds: boolean;
  takesRows: boolean;
  /** A trigger may fill a column that a record leaves out. */
  hasTriggers: boolean;
}

/**
 * The first table of this name on the search path. Unlike `to_regclass`, this sees a table that was made during a wait
 * for a lock.
 */
export async function findTable(client: Client, table: string): Promise<Relation | undefined> {
  const { rows } = await client.query<Relation>(
    `SELECT c.oid, format('%I.%I', nspname, relname) AS name, relkind IN ('r', 'p') AS "hasRowIds",
       pg_has_role(relowner, 'USAGE') AND relkind <> 'v' AS "mayAlter",
       pg_relation_is_updatable(c.oid, true) & 8 > 0 AS "takesRows",
       EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal) AS "hasTriggers"
     FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
     WHERE relname = $1 AND nspname = ANY (current_schemas(false))
     ORDER BY array_position(current_schemas(false), nspname) LIMIT 1`,
    [table],
  );
  return rows[0];
}

/**
 * Qualifies a new table's name with the current schema. Otherwise a name such as `pg_user` would mean the system's
 * table.
 */
export async function nameForNew(client: Client, table: string): Promise<string> {
  const { rows } = await client.query("SELECT current_schema() AS schema");
  return [rows[0].schema ?? [], table].flat().map(quote).join(".");
}

export async function columnsOf(client: Client, { oid }: Relation): Promise<Column[]> {
  const { rows } = await client.query<Column>(
    `SELECT attname AS name, format_type(coalesce(nullif(typbasetype, 0), atttypid), -1) AS type,
       typcategory AS category, attnotnull OR typnotnull AS "notNull", attgenerated <> '' OR attidentity = 'a' AS computed,
       CASE WHEN attidentity = '' THEN coalesce(pg_get_expr(adbin, adrelid), typdefault)
         ELSE format('nextval(%L)', pg_get_serial_sequence(attrelid::regclass::text, attname)) END AS fallback
     FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
     WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
    [oid],
  );
  return rows;
}

/** Whether an index starts with these columns, in any order. */
export async function isIndexed(client: Client, table: string, columns: Column[]): Promise<boolean> {
  const { rows } = await client.query(
    `SELECT FROM pg_index WHERE indrelid = $1::regclass AND indisvalid AND indpred IS NULL
       AND (indkey::int2[])[0:$3] @> ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = indrelid AND attname = ANY ($2))`,
    [table, columns.map(({ name }) => name), columns.length - 1],
  );
  return rows.length > 0;
}

export async function surveyDatabase(client: Client, store: Store): Promise<Survey> {
  const holds = async (condition: string, ...values: unknown[]): Promise<boolean> =>
    (await client.query(`SELECT ${condition} AS holds`, values)).rows[0].holds === true;
  const database = `the database "${store.database}"`;
  if (await holds("current_setting('transaction_read_only')::boolean")) {
    return { obstacles: [`Nothing can be written to ${database}, which is read-only. Correct ${store.urlEnv}.`] };
  }

  const obstacles: string[] = [];
  const check = async (table: string, rights: string[]): Promise<Relation | undefined> => {
    const found = await findTable(client, table);
    const lacks = (right: string, fix: string): unknown =>
      obstacles.push(`The user in ${store.urlEnv} may not ${right} the table ${show(table)} in ${database}. ${fix}`);
    if (!found && !(await holds("has_schema_privilege(current_schema(), 'CREATE')"))) {
      lacks("create", "Grant CREATE on its schema.");
    }
    for (const right of found ? rights : []) {
      if (!(await holds("has_any_column_privilege($1::oid, $2)", found?.oid, right)))
        lacks(`${right} in`, "Grant that.");
    }
    return found;
  };
  await check(RECEIPTS, ["INSERT"]);
  const found = await check(store.table, ["SELECT", "INSERT", ...(store.key.length > 0 ? ["UPDATE"] : [])]);
  if (found && !found.takesRows) {
    obstacles.push(
      `No row can be added to ${show(store.table)} in ${database}. Name a table, or a view that takes rows.`,
    );
  }
  if (!found || obstacles.length > 0) return { obstacles };

  const columns = (await columnsOf(client, found)).map(
    (column): ColumnFacts => ({
      ...column,
      takes: typesTakenBy(column),
      required: column.notNull && column.fallback === null && !found.hasTriggers,
    }),
  );
  const hasRows = await holds(`EXISTS (SELECT FROM ${found.name})`);
  return { obstacles, table: { columns, hasRows, mayAlter: found.mayAlter } };
}
