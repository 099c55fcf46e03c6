import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { which } from "../../launcher/src/programs.js";
import { connectionError } from "./errors.js";

/** The file that the library's thread starts with, from errand's folder. */
export const THREAD_ENTRY = "packages/sdk/src/thread.js";

/**
 * Finds the folder of errand's clone or package. A bundler moves this code out of that folder and leaves the rest of
 * errand behind, so a bundle looks in its own project, then in the working folder's, and then on PATH.
 * @returns {string}
 */
export function findInstallation() {
  const here = thisFile();
  const ways = [
    () => resolve(here, "../../../.."),
    () => installedFor(here),
    () => installedFor(resolve("package.json")),
    () => resolve(realpathSync(which("errand") ?? "errand"), "../.."),
  ];
  for (const way of ways) {
    try {
      const folder = way();
      if (existsSync(join(folder, THREAD_ENTRY))) return folder;
    } catch {
      // errand is not there.
    }
  }
  throw connectionError(
    `Cannot find errand's package from ${dirname(here)}, from the working folder or on PATH. A bundle holds only the ` +
      "library's calls, and needs the package to run them. Install errand with npm in the project that holds the " +
      "bundle, and ship that project's node_modules along with the bundle.",
  );
}

/** @param {string} file */
const installedFor = (file) => dirname(createRequire(file).resolve("errand/package.json"));

/** @returns {string} the path of this file, or of the bundle that it has become part of */
function thisFile() {
  try {
    return fileURLToPath(import.meta.url);
  } catch {
    // A CommonJS bundle has no `import.meta`.
    return __filename;
  }
}
