import { spawn } from "node:child_process";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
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

/**
 * Runs a program in this process's place: same terminal, signals and exit code.
 * A `tethered` program gets an IPC channel, which closes if this process is killed.
 * @param {() => Promise<{ command: string, args: string[], env?: NodeJS.ProcessEnv, tethered?: boolean }>} choose
 * @returns {Promise<void>}
 */
export async function launch(choose) {
  try {
    const { command, args, env, tethered } = await choose();
    const child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: tethered ? ["inherit", "inherit", "inherit", "ipc"] : "inherit",
    });
    for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
      process.on(signal, () => child.kill(signal));
    }
    child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`errand: ${error.message}`);
    process.exitCode = 2;
  }
}
