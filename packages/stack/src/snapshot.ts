// NATS's own snapshots cover one stream each, so a journal could be copied without its files. The store's folder is
// copied instead, as it is at one instant. That is the state that a crash leaves, and errand loses nothing in a crash.
import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";

/** A file system's clock can lag, and some count whole seconds. */
const CLOCK_SLACK_MS = 2000;

/** What each file and folder was like, by its relative path. A folder comes before its contents. */
type Listing = Map<string, { isFolder: boolean; size: number; changedAt: number }>;

/**
 * Makes `to` a copy of `from`, which may be changing.
 * @param since when an earlier copy began, so that only what has changed is copied again
 * @returns when this copy began
 */
export async function mirror(from: string, to: string, since = 0): Promise<number> {
  const began = Date.now();
  await mkdir(to, { recursive: true });
  const listing = await list(from);
  for (const path of (await list(to)).keys())
    if (!listing.has(path)) await rm(join(to, path), { recursive: true, force: true });
  for (const [path, { isFolder, changedAt }] of listing) {
    const target = join(to, path);
    if (isFolder) await mkdir(target, { recursive: true });
    else if (changedAt >= since - CLOCK_SLACK_MS || !existsSync(target))
      await copyFile(join(from, path), target).catch(ignoreAbsence);
  }
  return began;
}

/** Brings a mirror up to date while its writer is paused, so that the mirror shows one instant. */
export async function mirrorPaused(writer: ChildProcess, from: string, to: string, since: number): Promise<void> {
  const describe = async (): Promise<string> => JSON.stringify([...(await list(from))]);
  writer.kill("SIGSTOP");
  try {
    // A write that was under way may land after the signal.
    for (let before = ""; ; await mirror(from, to, since)) {
      const now = await describe();
      if (now === before) return;
      before = now;
    }
  } finally {
    writer.kill("SIGCONT");
  }
}

async function list(root: string, folder = "", listing: Listing = new Map()): Promise<Listing> {
  const paths = ((await readdir(join(root, folder)).catch(ignoreAbsence)) ?? []).map((name) => join(folder, name));
  const found = await Promise.all(paths.map((path) => lstat(join(root, path)).catch(ignoreAbsence)));
  for (const [index, path] of paths.entries()) {
    const stats = found[index];
    if (!stats?.isFile() && !stats?.isDirectory()) continue;
    listing.set(path, { isFolder: stats.isDirectory(), size: stats.size, changedAt: stats.ctimeMs });
    if (stats.isDirectory()) await list(root, path, listing);
  }
  return listing;
}

function ignoreAbsence(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
