import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { run } from "./programs.js";

/** Arguments to npx. This is the last pnpm that runs on Node 20. */
export const PNPM = ["--yes", "pnpm@10.34.9"];

/**
 * Installs a clone's dependencies when its lockfile has changed. An installed package has no lockfile, and npm has
 * already done this.
 * @param {string} root
 * @param {string} node
 * @returns {void}
 */
export function installDependencies(root, node) {
  const lockfile = join(root, "pnpm-lock.yaml");
  if (!existsSync(lockfile)) return;
  const wanted = readFileSync(lockfile);
  const installed = join(root, "node_modules", ".installed-lock.yaml");
  if (existsSync(installed) && readFileSync(installed).equals(wanted)) return;

  console.error("errand: installing dependencies from npm with pnpm");
  const env = { ...process.env, CI: "true", PATH: [dirname(node), process.env.PATH].join(delimiter) };
  run("npx", [...PNPM, "install", "--frozen-lockfile", "--prod=false"], { cwd: root, env });
  writeFileSync(installed, wanted);
}
