import { accessSync, constants } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { retry } from "@errand/bus";
import { messageOf, type Store } from "@errand/protocol";
import { pathOf } from "../databases.ts";
import { type Engine, misfit, RECEIPTS, type Saving, type Survey } from "../engine.ts";
import { type Cell, fieldsOf, type Row } from "../rows.ts";
import { surveyTable, Table } from "./table.ts";

const LOCK_POLL_MS = 25;
const ROWS_PER_TURN = 500;

// SQLite's primary result codes.
const BUSY = 5;
const FILE_TROUBLE = new Set([3, 8, 10, 11, 13, 14, 26]);

export const sqlite: Engine = {
  async save(saving): Promise<string | undefined> {
    const { url, store, rows, receipt, lockWaitMs } = saving;
    let database: DatabaseSync | undefined;
    try {
      database = new DatabaseSync(pathOf(url));
      // A commit deletes the rollback journal. Unless that is synced too, a power cut can undo the commit.
      await whenUnlocked(database, "PRAGMA synchronous = EXTRA", lockWaitMs);
      await whenUnlocked(database, "BEGIN IMMEDIATE", lockWaitMs);
      if (isNew(database, receipt)) await save(database, store, rows);
      await whenUnlocked(database, "COMMIT", lockWaitMs);
      return undefined;
    } catch (error) {
      return explain(error, saving);
    } finally {
      // Closing rolls back whatever was not committed.
      database?.close();
    }
  },

  async survey(url, store): Promise<Survey> {
    const path = pathOf(url);
    const database = new DatabaseSync(path, { readOnly: true });
    try {
      const obstacles = isWritable(path) ? [] : [`The database ${path} is read-only. Let this user write to it.`];
      return { obstacles, table: surveyTable(database, store.table) };
    } finally {
      database.close();
    }
  },
};

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** SQLite's own busy timeout would sleep on the event loop. */
function whenUnlocked(database: DatabaseSync, statement: string, waitMs: number): Promise<void> {
  return retry(() => database.exec(statement), {
    when: (error, elapsedMs) => codeOf(error) === BUSY && elapsedMs < waitMs,
    pauseMs: () => LOCK_POLL_MS * (0.5 + Math.random()),
  });
}

function isNew(database: DatabaseSync, receipt: string): boolean {
  database.exec(`CREATE TABLE IF NOT EXISTS ${RECEIPTS} (receipt TEXT PRIMARY KEY, saved_at TEXT NOT NULL)`);
  const insert = database.prepare(`INSERT OR IGNORE INTO ${RECEIPTS} VALUES (?, ?)`);
  return insert.run(receipt, new Date().toISOString()).changes > 0;
}

async function save(database: DatabaseSync, store: Store, rows: Row[]): Promise<void> {
  const table = new Table(database, store, fieldsOf(store, rows));
  const identities: Cell[][] = [];
  await forEachRow(rows, (row) => identities.push(table.write(row)));
  // Read back only after the last write, since a later row or its trigger may have changed an earlier row.
  await forEachRow(rows, (row, index) => table.verify(row, identities[index] ?? []));
}

async function forEachRow(rows: Row[], action: (row: Row, index: number) => void): Promise<void> {
  for (const [index, row] of rows.entries()) {
    if (index % ROWS_PER_TURN === 0) await yieldToOthers();
    try {
      action(row, index);
    } catch (cause) {
      throw new Error(`record ${index + 1}: ${messageOf(cause)}`, { cause });
    }
  }
}

function codeOf(error: unknown): number {
  if (!(error instanceof Error)) return 0;
  return "errcode" in error ? Number(error.errcode) & 0xff : codeOf(error.cause);
}

function explain(error: unknown, { url, store, lockWaitMs }: Saving): string {
  const path = pathOf(url);
  const code = codeOf(error);
  if (code === BUSY) {
    return `The database ${path} stayed locked for ${lockWaitMs / 1000} s. Close the program that holds it, then resume the run.`;
  }
  if (FILE_TROUBLE.has(code)) {
    return (
      `The database ${path} cannot be written: ${messageOf(error)}. ` +
      "Make sure that it is a SQLite file in a folder that exists, is writable and has room, then resume the run."
    );
  }
  return misfit(store, path, messageOf(error));
}
