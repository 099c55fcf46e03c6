import { resolve } from "node:path";

/** A file in the folder of bundles, which the launcher made. */
export function builtFile(name: string): string {
  const build = process.env.ERRAND_BUILD;
  if (!build) throw new Error("ERRAND_BUILD is not set. Start errand through bin/errand.js.");
  return resolve(build, name);
}

/** A path in this machine's cache. The launcher keeps the bundles in that cache, under `builds/HASH`. */
export const cachedFile = (name: string): string => resolve(process.env.ERRAND_CACHE || builtFile("../.."), name);
