import { join, resolve } from "node:path";
import { type Store, UsageError } from "@errand/protocol";

export interface Databases {
  /** The folder of the default database. */
  home: string;
  /** Where the other databases' URLs are. */
  env: NodeJS.ProcessEnv;
}

/** The SQLite file of a store. An error never quotes the URL, which may hold a password. */
export function databasePath(
  { database, urlEnv }: Pick<Store, "database" | "urlEnv">,
  { home, env }: Databases,
): string {
  if (!urlEnv) return join(home, "results.db");
  const url = env[urlEnv]?.trim();
  const path = url?.match(/^sqlite:(?:\/\/)?(.+)$/)?.[1];
  if (path && path !== ":memory:") return resolve(path);
  const problem = url ? "is not the URL of a SQLite file" : "is not set";
  throw new UsageError(
    `${urlEnv}, which names the database "${database}", ${problem}. Set it to sqlite:/path/to/file.db.`,
    {
      at: ["databases", database, "urlEnv"],
    },
  );
}
