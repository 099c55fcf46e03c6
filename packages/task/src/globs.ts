import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDynamicPattern } from "globby";
import picomatch from "picomatch";

/** Brackets that offer no choice, as in the "report (1).csv" that a browser saves. */
const PLAIN_BRACKETS = /(?<![@!+?*\\])\(([^|()]*)\)/g;

/**
 * Splits a glob into the folder where it starts and the pattern within that folder. A folder that exists is taken by its
 * name, even a name such as `data (1)` or `[2025]`.
 * @returns undefined for a plain path
 */
export function splitGlob(from: string, written: string): { base: string; glob: string } | undefined {
  const parts = written.split("/");
  const absent = parts.findIndex((_, index) => !existsSync(resolve(from, parts.slice(0, index + 1).join("/"))));
  const rest = parts.slice(absent).join("/");
  if (absent === -1 || !rest || !isDynamicPattern(rest)) return undefined;
  const { base, glob } = picomatch.scan(rest.replaceAll(PLAIN_BRACKETS, "\\($1\\)"));
  if (!glob) return undefined;
  return { base: [...parts.slice(0, absent), base.replaceAll("\\", "")].join("/"), glob };
}
