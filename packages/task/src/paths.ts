import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { nearest, UsageError } from "@errand/protocol";

export const FILE_BYTES_MAX = 100 * 2 ** 20;

/** Shortens a path to what the user would type from the working folder. */
export function shown(path: string): string {
  return isInside(process.cwd(), path) ? relative(process.cwd(), path) || "." : path;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A path that a file gives, which may have been written on Windows. */
export const resolveIn = (folder: string, written: string): string => resolve(folder, written.replaceAll("\\", "/"));

export async function requireEntry(path: string): Promise<Stats> {
  try {
    return await stat(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code !== "ENOENT")
      throw new UsageError(`Cannot read ${shown(path)} (${code}). Check its path and permissions.`, { cause });
    // A folder's listing gives U+FFFD for the bytes of a name that do not decode.
    if (path.includes("\uFFFD"))
      throw new UsageError(`Cannot read ${shown(path)}, whose name is not UTF-8. Rename it.`, { cause });
    const similar = nearest(basename(path), await readdir(dirname(path)).catch(() => []));
    const fix =
      similar && similar !== basename(path)
        ? `The nearest is ${shown(join(dirname(path), similar))}.`
        : "Correct the path.";
    throw new UsageError(`There is no ${shown(path)}. ${fix}`, { cause });
  }
}

/** @returns its size */
export async function requireFile(path: string): Promise<number> {
  const entry = await requireEntry(path);
  if (!entry.isFile()) throw new UsageError(`${shown(path)} is not a file. Name a file.`);
  if (entry.size <= FILE_BYTES_MAX) return entry.size;
  throw new UsageError(`${shown(path)} is past the limit of ${FILE_BYTES_MAX / 2 ** 20} MB a file. Split it.`);
}

/**
 * A task may have come from anybody, so it cannot name what lies outside its folder, even through a link.
 * @returns the real path
 */
export async function confine(folder: string, path: string): Promise<string> {
  if (isInside(folder, path)) {
    await requireEntry(path);
    const real = await realpath(path);
    if (isInside(await realpath(folder), real)) return real;
  }
  throw new UsageError(
    `${shown(path)} leads outside the task's folder. Copy it in or, for an input, pass it as --input NAME=PATH.`,
  );
}
