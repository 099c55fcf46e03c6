import { execFileSync } from "node:child_process";
import { findNatsServer } from "@errand/launcher";
import { fetchWith, networkOf } from "@errand/network";
import { UsageError } from "@errand/protocol";

/** The line of a NATS config that has each write synced to disk before it is acknowledged. */
export const SYNC_ALWAYS = "sync_interval: always";

/** Such as "2.10.27". Empty if the program does not say. */
export const natsVersion = (binary: string): string =>
  /\d+\.\d+\.\d+/.exec(execFileSync(binary, ["--version"], { encoding: "utf8" }))?.[0] ?? "";

/** The version of the NATS that a new embedded stack would run. */
export const embeddedVersion = async (env: NodeJS.ProcessEnv): Promise<string> =>
  natsVersion(await findNatsServer(fetchWith(networkOf(env))));

/** Compares two versions by their major and minor numbers, which decide NATS's settings and the format of its store. */
export function isOlder(version: string, than: string): boolean {
  const series = (text: string): string => text.split(".", 2).join(".");
  return series(version).localeCompare(series(than), "en", { numeric: true }) < 0;
}

/** An older NATS refuses a config that has `SYNC_ALWAYS`. */
export const canSync = (version: string): boolean => !isOlder(version, "2.10");

export function wantsSync({ ERRAND_SYNC: written }: NodeJS.ProcessEnv): boolean {
  if (written && written !== "always" && written !== "periodic")
    throw new UsageError(`ERRAND_SYNC is "${written}". Set it to always or periodic, or unset it.`);
  return written !== "periodic";
}
