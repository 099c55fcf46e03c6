import { DatabaseSync } from "node:sqlite";
import { setTimeout as pause, setImmediate as yieldToOthers } from "node:timers/promises";
import { messageOf, type Store, type Verdict } from "@errand/protocol";
import { type Cell, fieldsOf, foldName, type Row, show, storeProblems } from "./store-rows.ts";
import { Table } from "./store-table.ts";

export { storeProblems };

const RECEIPTS = "errand_receipts";
const LOCK_WAIT_MS = 30_000;
const LOCK_POLL_MS = 25;
const ROWS_PER_TURN = 500;

// SQLite's primary result codes.
const BUSY = 5;
const FILE_TROUBLE = new Set([3, 8, 10, 11, 13, 14, 26]);

interface Job {
  path: string;
  store: Store;
  records: unknown[];
  receipt: string;
  lockWaitMs?: number;
}

/** Upserts and reads back in one transaction, with a receipt so that the same `receipt` again changes nothing. */
export async function saveRecords(job: Job): Promise<Verdict> {
  const problems = storeProblems(job.store, job.records);
  if (problems.length > 0) return { kind: "failed", problems };

  const { lockWaitMs = LOCK_WAIT_MS } = job;
  let database: DatabaseSync | undefined;
  try {
    if (foldName(job.store.table) === RECEIPTS) throw new Error("errand keeps its receipts under that name");
    database = new DatabaseSync(job.path);
    await whenUnlocked(database, "BEGIN IMMEDIATE", lockWaitMs);
    if (isNew(database, job.receipt)) await save(database, job.store, job.records as Row[]);
    await whenUnlocked(database, "COMMIT", lockWaitMs);
    return { kind: "passed", records: job.records.length };
  } catch (error) {
    return { kind: "broken", message: explain(error, job, lockWaitMs) };
  } finally {
    // Closing rolls back whatever was not committed.
    database?.close();
  }
}

/** SQLite's own busy timeout would sleep on the event loop. */
async function whenUnlocked(database: DatabaseSync, statement: string, waitMs: number): Promise<void> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      return database.exec(statement);
    } catch (error) {
      if (codeOf(error) !== BUSY || performance.now() >= deadline) throw error;
      await pause(LOCK_POLL_MS * (0.5 + Math.random()));
    }
  }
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
  // Only after the last write, since a later row or its trigger may have changed an earlier one.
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

function explain(error: unknown, { path, store }: Job, lockWaitMs: number): string {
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
  return (
    `The records do not fit the table ${show(store.table)} in ${path}: ${messageOf(error)}. Nothing was saved. ` +
    "Change the table's column types, constraints or triggers and resume the run, or name another table."
  );
}
