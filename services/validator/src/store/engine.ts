import type { Output, Store } from "@errand/protocol";
import { type Row, show } from "./rows.ts";

export const RECEIPTS = "errand_receipts";

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export interface Saving {
  url: string;
  /** May name more certificates to trust. */
  env: NodeJS.ProcessEnv;
  store: Store;
  rows: Row[];
  /** The output's schema gives the types of new columns. */
  output?: Output;
  receipt: string;
  lockWaitMs: number;
}

export interface ColumnFacts {
  name: string;
  type: string;
  /** The JSON Schema types that the column takes. Undefined if it takes any type. */
  takes: string[] | undefined;
  /** No row can be added without a value for this column. */
  required: boolean;
  /** The column takes no value, because the database computes it. */
  computed: boolean;
}

/** What a look at a database finds. */
export interface Survey {
  /** What would stop any save, each with its fix. */
  obstacles: string[];
  table?: { columns: ColumnFacts[]; hasRows: boolean; mayAlter: boolean };
}

export interface Engine {
  /** Gives a message for the user if the save failed. */
  save(saving: Saving): Promise<string | undefined>;
  /** Changes nothing. Rejects if the database is there but too busy to tell. */
  survey(url: string, store: Store, env: NodeJS.ProcessEnv): Promise<Survey>;
}

export const misfit = ({ table }: Store, database: string, why: string): string =>
  `The records do not fit the table ${show(table)} in ${database}: ${why}. Nothing was saved. ` +
  "Change the table's column types, constraints or triggers and resume the run, or name another table.";
