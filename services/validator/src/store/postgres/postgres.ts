import { unescape as percentDecode } from "node:querystring";
import { distrusts } from "@errand/network";
import { digest, messageOf, type Store } from "@errand/protocol";
import { type Client, DatabaseError } from "pg";
import { type Engine, misfit, RECEIPTS, type Saving, type Survey } from "../engine.ts";
import { recordShapeOf } from "../shape.ts";
import { findTable, nameForNew, surveyDatabase } from "./catalog.ts";
import { CONNECT_MS, connect } from "./connection.ts";
import { Misfit, saveRows } from "./table.ts";

/** How long to wait for an answer, on top of any wait for a lock. A connection that dies silently is noticed only then. */
const ANSWER_MS = 15_000;
/** After this long, the server ends the transaction of a frozen validator, so that another validator can have its locks. */
const FROZEN_MS = 20_000;

// SQLSTATEs, and their classes.
const LOCKED = /^(55P03|40)/;
const DENIED = /^(28|3D000|3F000|42501|25006)/;
const SERVER_TROUBLE = /^(08|53|57|58|XX)/;

export const postgres: Engine = {
  async save(saving): Promise<string | undefined> {
    const { url, env, store, rows, output, receipt, lockWaitMs } = saving;
    const shape = output && (await recordShapeOf(output));
    try {
      await connected(connect(url, env, lockWaitMs + ANSWER_MS), async (client) => {
        await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;
          SET LOCAL lock_timeout = ${lockWaitMs}; SET LOCAL idle_in_transaction_session_timeout = ${FROZEN_MS}`);
        if (await isNew(client, receipt)) {
          await lock(client, store.table);
          await saveRows(client, store, rows, shape);
        }
        const commit = { text: "COMMIT", query_timeout: ANSWER_MS };
        await client.query(commit);
      });
      return undefined;
    } catch (error) {
      return explain(error, saving);
    }
  },

  async survey(url, store, env): Promise<Survey> {
    let isReached = false;
    try {
      return await connected(connect(url, env, CONNECT_MS), (client) => {
        isReached = true;
        return surveyDatabase(client, store);
      });
    } catch (error) {
      if (DENIED.test(stateOf(error))) return { obstacles: [`${denial(error, url, store)}.`] };
      if (isReached) throw error;
      return { obstacles: [`${outage(error, url, store)}.`] };
    }
  },
};

async function connected<Result>(
  connecting: Promise<Client>,
  action: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = await connecting;
  try {
    return await action(client);
  } finally {
    // Ending rolls back whatever was not committed. A server that is gone would never confirm it.
    void client.end();
  }
}

/** Saves take turns at a table. Otherwise neither creating the table nor an upsert without a unique key would be safe. */
async function lock(client: Client, table: string): Promise<void> {
  const key = BigInt(`0x${digest(`errand/${table}`).slice(0, 15)}`);
  await client.query(`SELECT pg_advisory_xact_lock(${key})`);
}

async function isNew(client: Client, receipt: string): Promise<boolean> {
  let name = (await findTable(client, RECEIPTS))?.name;
  if (!name) {
    await lock(client, RECEIPTS);
    name = await nameForNew(client, RECEIPTS);
    await client.query(`CREATE TABLE IF NOT EXISTS ${name} (receipt text PRIMARY KEY, saved_at timestamptz NOT NULL)`);
  }
  const { rowCount } = await client.query(`INSERT INTO ${name} VALUES ($1, now()) ON CONFLICT DO NOTHING`, [receipt]);
  return rowCount === 1;
}

const stateOf = (error: unknown): string => (error instanceof DatabaseError && error.code) || "";

function explain(error: unknown, { url, store, lockWaitMs }: Saving): string {
  const state = stateOf(error);
  const database = `the database "${store.database}"`;
  if (DENIED.test(state)) return `${denial(error, url, store)}, then resume the run.`;
  if (LOCKED.test(state)) {
    return `The table in ${database} stayed locked for up to ${lockWaitMs / 1000} s. End the transaction that holds it, then resume the run.`;
  }
  if (error instanceof Misfit || (state && !SERVER_TROUBLE.test(state)))
    return misfit(store, database, reasonOf(error, url));
  return `${outage(error, url, store)}, then resume the run. Nothing is saved twice.`;
}

function outage(error: unknown, url: string, { database, urlEnv }: Store): string {
  const fix = distrusts(`${(error as NodeJS.ErrnoException).code}`)
    ? `Name its CA's file as sslrootcert in ${urlEnv}`
    : `Bring it back or correct ${urlEnv}`;
  return `PostgreSQL could not be reached, or failed, for the database "${database}": ${reasonOf(error, url)}. ${fix}`;
}

const denial = (error: unknown, url: string, { database, urlEnv }: Store): string =>
  `The database "${database}" refused: ${reasonOf(error, url)}. Grant what is missing or correct ${urlEnv}`;

function reasonOf(error: unknown, url: string): string {
  // Where every address of a host refuses, there is a code and no message.
  const reason = messageOf(error) || `${(error as NodeJS.ErrnoException).code}`;
  const passwords = [/^[^/]*\/\/[^/:]*:([^/]+)@/, /[?&]password=([^&]+)/].flatMap(
    (place) => place.exec(url)?.[1] ?? [],
  );
  const forms = passwords.flatMap((password) => [password, percentDecode(password)]);
  return forms.reduce((text, form) => text.replaceAll(form, "[password]"), reason);
}
