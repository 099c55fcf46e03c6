import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @type {Set<string>} */
const folders = new Set();

// An errand stack ends when its home is gone, so this also stops those that an interruption leaves.
process.on("exit", () => folders.forEach(removeFolder));

/** @returns {string} an empty folder that does not outlast this process */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "errand-bench-"));
  folders.add(folder);
  return folder;
}

/**
 * @param {string} folder
 * @returns {void}
 */
export function removeFolder(folder) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  folders.delete(folder);
}
