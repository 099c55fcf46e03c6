import { readFileSync } from "node:fs";
import { join } from "node:path";
import { markUsed } from "@errand/launcher";

/** The folder of bundles, which the launcher made. Bundled code lies in that folder. */
export const BUILD = process.env.ERRAND_BUILD ?? import.meta.dirname;

// A process loads some bundles long after it starts, so its build must not be pruned while it lives.
const MARK_EVERY_MS = 10 * 60_000;
setInterval(() => markUsed(BUILD), MARK_EVERY_MS).unref();

/** Node's arguments for running a bundle. */
export const bundleArgs = (name: string, ...args: string[]): string[] => [
  "--disable-warning=ExperimentalWarning",
  join(BUILD, `${name}.mjs`),
  ...args,
];

/** A file of the clone or the installed package. */
export function packageFile(...names: string[]): string {
  const { root }: { root: string } = JSON.parse(readFileSync(join(BUILD, "origin.json"), "utf8"));
  return join(root, ...names);
}

export const packageVersion = (): string => JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
