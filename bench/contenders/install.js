import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../packages/launcher/src/programs.js";

const cwd = join(import.meta.dirname, "..");

/** @returns {void} once the peers' libraries match the lockfile */
export function installPeers() {
  const wanted = readFileSync(join(cwd, "package-lock.json"));
  const installed = join(cwd, "node_modules", ".installed-lock.json");
  if (existsSync(installed) && readFileSync(installed).equals(wanted)) return;
  console.error("bench: installing the peers from npm");
  run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
  writeFileSync(installed, wanted);
}

/** @returns {void} once LangGraph's SQLite driver loads in this Node. It is a step apart, so DBOS needs no compiler */
export function buildSqlite() {
  const probe = ["--input-type=commonjs", "-e", 'require("better-sqlite3")(":memory:")'];
  if (spawnSync(process.execPath, probe, { cwd }).status === 0) return;
  console.error("bench: building better-sqlite3, which can take minutes");
  // npm may be set to compile against the headers of the system's older Node.
  const prefix = join(process.execPath, "..", "..");
  const headers = existsSync(join(prefix, "include", "node")) ? { npm_config_nodedir: prefix } : {};
  run("npm", ["rebuild", "better-sqlite3"], { cwd, env: { ...process.env, ...headers } });
}
