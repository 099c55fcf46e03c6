import { join, resolve } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { type Store, UsageError } from "@errand/protocol";

export interface Databases {
  /** The folder of the default database. */
  home: string;
  /** Where the other databases' URLs are. */
  env: NodeJS.ProcessEnv;
  /** Where a relative path in such a URL starts. */
  cwd?: string;
}

type Named = Pick<Store, "database" | "urlEnv">;

const SQLITE = "sqlite:";
const FIX = "Set it to sqlite:/path/to/file.db or postgres://user:password@host/database.";

export const isPostgres = (url: string): boolean => /^\s*postgres(ql)?:/i.test(url);

/** The file of a SQLite URL that `databaseUrl` gave. */
export const pathOf = (url: string): string => url.slice(SQLITE.length);

/** A store's URL, which means the same in any folder. An error never quotes it, as it may hold a password. */
export function databaseUrl({ database, urlEnv }: Named, { home, env, cwd = "" }: Databases): string {
  if (!urlEnv) return SQLITE + resolve(join(home, "results.db"));
  const url = env[urlEnv]?.trim() ?? "";
  const path = url.match(/^sqlite:(?:\/\/)?(.+)$/)?.[1];
  if (path && path !== ":memory:") return SQLITE + resolve(cwd, path);
  if (isPostgres(url) && isWhole(url)) return withWholePaths(url);
  const problem = isPostgres(url)
    ? "is not a valid URL. Write any / ? or # in its password as %2F, %3F or %23."
    : `${url ? "is not the URL of a SQLite file or of PostgreSQL" : "is not set"}. ${FIX}`;
  throw new UsageError(`${urlEnv}, which names the database "${database}", ${problem}`, {
    at: ["databases", database, "urlEnv"],
  });
}

/** Splits a URL at its query. The parameters are not decoded. */
export function splitQuery(url: string): { base: string; parameters: string[] } {
  const [base = "", ...query] = url.split("?");
  return { base, parameters: query.join("?").split("&").filter(Boolean) };
}

function withWholePaths(url: string): string {
  return url.replace(/(?<=[?&]ssl(?:rootcert|cert|key)=)(?!system(?:&|$)|\/|%2F)[^&]+/gi, (path) =>
    encodeURIComponent(resolve(percentDecode(path))),
  );
}

/** A password with a bare slash would be read as a host and a database, which errors do quote. */
function isWhole(url: string): boolean {
  // With a socket's folder in the query, there may be a user and no host.
  const parsed = URL.parse(url.replace("@/", "@localhost/"));
  if (!parsed || !url.includes("://")) return false;
  return ![parsed.pathname, parsed.hash, ...parsed.searchParams.keys()].some((part) => part.includes("@"));
}
