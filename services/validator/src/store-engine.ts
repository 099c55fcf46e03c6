import type { Output, Store } from "@errand/protocol";
import { type Row, show } from "./store-rows.ts";

export const RECEIPTS = "errand_receipts";

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export interface Saving {
  url: string;
  /** Names more certificates to trust. */
  env: NodeJS.ProcessEnv;
  store: Store;
  rows: Row[];
  /** Its schema types new columns. */
  output?: Output;
  receipt: string;
  lockWaitMs: number;
}

export interface ColumnFacts {
  name: string;
  type: string;
  /** The JSON Schema types that it takes. Undefined if it takes any. */
  takes: string[] | undefined;
  /** No row can be added without a value for it. */
  required: boolean;
  /** It takes no value, as the database works it out. */
  computed: boolean;
}

/** What a look at a database finds. */
export interface Survey {
  /** What would stop any save, each with its fix. */
  obstacles: string[];
  table?: { columns: ColumnFacts[]; hasRows: boolean; mayAlter: boolean };
}

export interface Engine {
  /** Gives a message for the user if it could not. */
  save(saving: Saving): Promise<string | undefined>;
  /** Changes nothing. Rejects if the database is there but too busy to tell. */
  survey(url: string, store: Store, env: NodeJS.ProcessEnv): Promise<Survey>;
}

export const misfit = ({ table }: Store, database: string, why: string): string =>
  `The records do not fit the table ${show(table)} in ${database}: ${why}. Nothing was saved. ` +
  "Change the table's column types, constraints or triggers and resume the run, or name another table.";
