import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fetchOnce, run } from "./programs.js";

/**
 * isolated-vm is an optional dependency because its install script fails under Node 20, where npm then leaves it out.
 * It ships prebuilt for the Node that errand runs on, so it can be fetched without that script.
 * @param {string} root
 * @returns {Promise<string>} the path of its main module
 */
export async function findIsolatedVm(root) {
  const manifest = join(root, "package.json");
  try {
    return createRequire(manifest).resolve("isolated-vm");
  } catch {
    const wanted = `isolated-vm@${JSON.parse(readFileSync(manifest, "utf8")).optionalDependencies["isolated-vm"]}`;
    /** @type {import("./programs.js").Source} */
    const npm = {
      name: "npm",
      fetch(folder) {
        run("npm", ["install", "--prefix", folder, "--global=false", "--no-save", "--ignore-scripts", wanted], {
          cwd: folder,
        });
        return join(folder, "node_modules", "isolated-vm");
      },
    };
    return createRequire(manifest).resolve(await fetchOnce(wanted, [npm], "Check that npm can reach its registry."));
  }
}
