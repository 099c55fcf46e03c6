import type { Output, Store, Verdict } from "@errand/protocol";
import { isPostgres } from "./databases.ts";
import { type Engine, RECEIPTS } from "./engine.ts";
import { foldName, POSTGRES_NAME_BYTES_MAX, type Row, show, storable, storeProblems } from "./rows.ts";
import { sqlite } from "./sqlite/sqlite.ts";

const LOCK_WAIT_MS = 30_000;

interface SaveRequest {
  /** From `databaseUrl`. */
  url: string;
  env?: NodeJS.ProcessEnv;
  store: Store;
  records: unknown[];
  output?: Output;
  receipt: string;
  lockWaitMs?: number;
}

export const engineFor = async (url: string): Promise<Engine> =>
  isPostgres(url) ? (await import("./postgres/postgres.ts")).postgres : sqlite;

/** Upserts and reads back in one transaction, with a receipt so that the same `receipt` again changes nothing. */
export async function saveRecords({
  records,
  env = {},
  lockWaitMs = LOCK_WAIT_MS,
  ...request
}: SaveRequest): Promise<Verdict> {
  const { url, store } = request;
  const misnamed = tableProblem(store, url);
  if (misnamed) return { kind: "broken", message: misnamed };
  const problems = storeProblems(store, records, url);
  if (problems.length > 0) return { kind: "failed", problems };
  const message = await (await engineFor(url)).save({
    ...request,
    env,
    rows: storable(records, url) as Row[],
    lockWaitMs,
  });
  return message ? { kind: "broken", message } : { kind: "passed", records: records.length };
}

export function tableProblem({ table }: Store, url: string): string | undefined {
  const refuse = (why: string): string => `${show(table)} cannot name the table: ${why}. Choose another name.`;
  if (foldName(table) === RECEIPTS) return refuse("errand keeps its receipts under that name");
  if (table.includes("\0") || !table.isWellFormed()) return refuse("it holds a character that no name can");
  if (isPostgres(url) && Buffer.byteLength(table) > POSTGRES_NAME_BYTES_MAX) {
    return refuse(`PostgreSQL keeps only ${POSTGRES_NAME_BYTES_MAX} bytes of a name`);
  }
  return undefined;
}
