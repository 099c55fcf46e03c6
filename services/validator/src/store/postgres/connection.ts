import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { authoritiesOf, networkOf } from "@errand/network";
import { messageOf } from "@errand/protocol";
import { Client, type ClientConfig, DatabaseError } from "pg";
import { splitQuery } from "../databases.ts";

export const CONNECT_MS = 5000;
const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
/** pg reads these parameters differently from psql, so they are removed from the URL that pg gets. */
const TLS_PARAMETER = /^(ssl(mode|rootcert|cert|key|negotiation)?|uselibpqcompat)=/;
/** pg's own spellings, as libpq's modes. */
const ALIASES: Record<string, string> = { true: "verify-full", 1: "verify-full", 0: "disable", "no-verify": "require" };

/** Connects as psql would with this URL. */
export async function connect(url: string, env: NodeJS.ProcessEnv, answerMs: number): Promise<Client> {
  const { base, parameters } = splitQuery(url);
  const settings = new URLSearchParams(parameters.join("&"));
  const open = async (ssl: ConnectionOptions | false): Promise<Client> => {
    const client = new Client({
      connectionString: `${base}?${parameters.filter((part) => !TLS_PARAMETER.test(part)).join("&")}`,
      ssl,
      sslnegotiation: settings.get("sslnegotiation") ?? undefined,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: answerMs,
      fallback_application_name: "errand",
    } as ClientConfig);
    // The error needs no handling here, because the query in flight or the next query fails too.
    client.on("error", () => {});
    try {
      await client.connect();
      return client;
    } catch (error) {
      void client.end();
      throw error;
    }
  };
  const [first, second] = waysToConnect(settings, env);
  return open(first).catch((error: unknown) => {
    if (second === undefined || !wantsTheOtherWay(error)) throw error;
    return open(second);
  });
}

/** The server has no TLS, or none that this client speaks, or pg_hba.conf has no line for such a connection. */
const wantsTheOtherWay = (error: unknown): boolean =>
  error instanceof DatabaseError ? error.code === "28000" : /SSL|TLS/.test(messageOf(error));

/** The TLS settings to try, in order. `false` means without TLS. */
function waysToConnect(
  settings: URLSearchParams,
  env: NodeJS.ProcessEnv,
): [ConnectionOptions | false, (ConnectionOptions | false)?] {
  const root = settings.get("sslrootcert");
  const named = settings.get("sslmode") ?? settings.get("ssl") ?? env.PGSSLMODE;
  const mode = named ? (ALIASES[named] ?? named) : defaultMode(settings);
  if (!MODES.includes(mode)) throw new Error(`its sslmode is none of ${MODES.join(", ")}`);
  if (root === "system" && mode !== "verify-full") throw new Error("sslrootcert=system needs sslmode=verify-full");
  if (mode === "disable") return [false];

  const read = (path: string | null): string | undefined => (path ? readFileSync(path, "utf8") : undefined);
  const usualRoot = join(homedir(), ".postgresql", "root.crt");
  const ca = root === "system" ? undefined : read(root ?? (existsSync(usualRoot) ? usualRoot : null));
  const tls: ConnectionOptions = {
    cert: read(settings.get("sslcert")),
    key: read(settings.get("sslkey")),
    rejectUnauthorized: ca !== undefined || mode.startsWith("verify"),
    ca: ca ?? (mode.startsWith("verify") ? authoritiesOf(networkOf(env)) : undefined),
    // Anyone can get a certificate from a public authority, so the host's name goes unchecked only under the user's own
    // authority.
    ...(ca !== undefined && mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
  if (mode === "allow") return [false, tls];
  return mode === "prefer" ? [tls, false] : [tls];
}

/** Stricter than psql's default, which would fall back to no TLS even for a URL that names certificates. */
const defaultMode = (settings: URLSearchParams): string =>
  ["sslrootcert", "sslcert", "sslkey", "sslnegotiation"].some((name) => settings.has(name)) ? "verify-full" : "prefer";
