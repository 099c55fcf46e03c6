import { resolve } from "node:path";

/** A file in the folder of bundles, which the launcher made. */
export function builtFile(name: string): string {
  const build = process.env.ERRAND_BUILD;
  if (!build) throw new Error("ERRAND_BUILD is not set. Start errand through bin/errand.js.");
  return resolve(build, name);
}
