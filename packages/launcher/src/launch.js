import { spawn } from "node:child_process";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "./build.js";
import { installDependencies } from "./dependencies.js";
import { findNode } from "./node.js";
import { checkPlatform } from "./platform.js";
import { SetupError } from "./programs.js";

/** The clone or the installed package. */
export const ROOT = resolve(fileURLToPath(import.meta.url), "../../../..");

/**
 * Does whatever set-up is still missing.
 * @returns {Promise<{ node: string, built: string, env: Record<string, string> }>} the Node to run, the folder of
 * bundles, and the variables that the bundles need
 */
export async function prepare() {
  checkPlatform(process);
  const node = await findNode();
  installDependencies(ROOT, node);
  const built = await build(ROOT);
  return { node, built, env: { ERRAND_BUILD: built, NODE_COMPILE_CACHE: join(built, "compiled") } };
}

/** @typedef {{ command: string, args: string[], env?: NodeJS.ProcessEnv, tethered?: boolean }} Program */

/**
 * Runs the command in this process or, if this Node is too old, in a fetched Node.
 * @returns {Promise<void>}
 */
export async function launchCommand() {
  const { node, built, env } = await prepare().catch(exitOnSetupError);
  const cli = join(built, "cli.mjs");
  if (node !== process.execPath) {
    const args = ["--disable-warning=ExperimentalWarning", cli, ...process.argv.slice(2)];
    runInPlace({ command: node, args, env, tethered: true });
    return;
  }
  Object.assign(process.env, env);
  process.getBuiltinModule("node:module").enableCompileCache(env.NODE_COMPILE_CACHE);
  const [warn] = process.listeners("warning");
  process
    .removeAllListeners("warning")
    .on("warning", (warning) => warning.name === "ExperimentalWarning" || warn?.(warning));
  await import(pathToFileURL(cli).href);
}

/**
 * Runs the program that `choose` names, after any set-up that `choose` does.
 * @param {() => Promise<Program>} choose
 * @returns {Promise<void>}
 */
export const launch = (choose) => choose().then(runInPlace, exitOnSetupError);

/**
 * Runs a program in this process's place: same terminal, signals and exit code.
 * A `tethered` program gets an IPC channel, which closes if this process is killed.
 * @param {Program} program
 * @returns {void}
 */
function runInPlace({ command, args, env, tethered }) {
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    stdio: tethered ? ["inherit", "inherit", "inherit", "ipc"] : "inherit",
  });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function exitOnSetupError(error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`errand: ${error.message}`);
  process.exit(2);
}
