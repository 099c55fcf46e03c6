import { readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";

const UNUSED_MS_MAX = 24 * 3600_000;
/** So many builds stay however old they are, for other projects' versions of errand. */
const BUILDS_KEPT = 5;

/**
 * A folder's time of modification says when its bundles were last in use.
 * @param {string} built
 * @returns {void}
 */
export function markUsed(built) {
  try {
    utimesSync(built, new Date(), new Date());
  } catch {
    // The build has yet to be made, or the cache is read-only.
  }
}

/**
 * Deletes the builds that have not been used for a day, except for the latest few.
 * @param {string} builds
 * @returns {void}
 */
export function pruneBuilds(builds) {
  const older = readdirSync(builds)
    .map((name) => join(builds, name))
    .map((path) => ({ path, usedAt: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt)
    .slice(BUILDS_KEPT);
  for (const { path } of older.filter(({ usedAt }) => Date.now() - usedAt > UNUSED_MS_MAX)) {
    try {
      // A folder that was half deleted under its own name would pass for a whole build.
      renameSync(path, `${path}-old`);
      rmSync(`${path}-old`, { recursive: true });
    } catch {
      // Another command is pruning too, or the build is another user's.
    }
  }
}
