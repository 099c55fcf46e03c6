import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder of bundles, which the launcher made. Bundled code lies in that folder. */
export const BUILD = process.env.ERRAND_BUILD ?? import.meta.dirname;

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
