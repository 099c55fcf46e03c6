import { realpathSync } from "node:fs";
import { join } from "node:path";
import { fetchOnce, proven, run, which } from "./programs.js";

/** Each platform has a package of its own, and many versions lack one. This has Linux and macOS, on x64 and arm64. */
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
 * @returns {Promise<string>} the running Node if it will do, else a fetched one
 */
export async function findNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major === 24 || (major === 22 && minor >= 13)) return process.execPath;
  const sources = which("micromamba") ? [condaForge, npm] : [npm];
  const fix = `This is Node ${process.versions.node}; install Node 24 from https://nodejs.org and run this again.`;
  return realpathSync(await fetchOnce("node", sources, fix));
}
