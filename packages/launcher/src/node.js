import { realpathSync } from "node:fs";
import { join } from "node:path";
import { fetchOnce, proven, run, which } from "./programs.js";

/** Many versions on npm lack a build for some platform. This version has Linux and macOS, on x64 and arm64. */
const NPM_NODE = "node@24.18.1";

/** @type {import("./programs.js").Source} */
const condaForge = {
  name: "conda-forge",
  fetch(folder) {
    const prefix = join(folder, "env");
    run("micromamba", ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=24"]);
    return proven(join(prefix, "bin", "node"));
  },
};

/** @type {import("./programs.js").Source} */
const npm = {
  name: `npm (${NPM_NODE}, a community repackaging)`,
  fetch(folder) {
    run("npm", ["install", "--prefix", folder, "--no-save", "--ignore-scripts=false", NPM_NODE], { cwd: folder });
    return proven(join(folder, "node_modules", "node", "bin", "node"));
  },
};

/**
 * node:sqlite and the OpenAI SDK need Node 22.13 or later, and isolated-vm is prebuilt for 22 and 24 only.
 * @returns {boolean} whether errand can run on the running Node
 */
export function isSupportedNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major === 24 || (major === 22 && minor >= 13);
}

/** @returns {Promise<string>} the path of the running Node if errand can run on it, or else of a fetched Node */
export async function findNode() {
  if (isSupportedNode()) return process.execPath;
  const sources = which("micromamba") ? [condaForge, npm] : [npm];
  const fix = `This is Node ${process.versions.node}; install Node 24 from https://nodejs.org and run this again.`;
  return realpathSync(await fetchOnce("node", sources, fix));
}
