// The host is the part of the library that calls `app` (see host/). This file starts it, in a thread or a process.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { isSupportedNode } from "../../launcher/src/node.js";
import { findInstallation, THREAD_ENTRY } from "./installation.js";
import { readLines } from "./lines.js";

const STDERR_KEPT = 2000;

/**
 * @typedef {object} Host
 * @property {(line: string) => void} send
 * @property {() => void} end asks the host to end
 * @property {Promise<string>} ended resolves, with a sentence that says how, once the host has ended
 * @property {{ ref(): void, unref(): void }[]} handles all that could keep this program alive
 *
 * @typedef {(env: NodeJS.ProcessEnv, onLine: (line: string) => void) => Host} StartHost
 */

/** @type {StartHost} */
export const startHost = (env, onLine) => (isSupportedNode() ? inThread : inProcess)(env, onLine);

/**
 * A thread has its own environment, warnings and event loop. So the host changes nothing that the program can see, and
 * the host's sockets and timers do not keep the program alive.
 * @type {StartHost}
 */
function inThread(env, onLine) {
  const thread = new Worker(join(findInstallation(), THREAD_ENTRY), {
    env,
    execArgv: ["--disable-warning=ExperimentalWarning"],
    workerData: { cwd: process.cwd() },
    // Without these, Node would pipe the thread's streams into the program's.
    stdout: true,
    stderr: true,
  });
  thread.on("message", (/** @type {string | { stderr: string }} */ message) =>
    typeof message === "string" ? onLine(message) : process.stderr.write(message.stderr),
  );
  return {
    send: (line) => thread.postMessage(line),
    end: () => thread.postMessage(null),
    ended: new Promise((resolve) => thread.on("error", resolve).on("exit", resolve)).then(
      (how) => `errand's thread ended. Runs go on: connect() again.\n${how instanceof Error ? how.message : ""}`,
    ),
    handles: [thread],
  };
}

/**
 * errand cannot run on this program's Node, so the host is `errand library`, whose launcher finds another Node.
 * @type {StartHost}
 */
function inProcess(env, onLine) {
  // Detached, so that Ctrl-C reaches only this program, which may want to cancel a run on its way out.
  const child = spawn(process.execPath, [join(findInstallation(), "bin/errand.js"), "library"], {
    env,
    detached: true,
  });
  const { stdin, stdout, stderr } = child;
  readLines(stdout, onLine);
  let said = "";
  stderr.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
    process.stderr.write(chunk);
    said = (said + chunk).slice(-STDERR_KEPT);
  });
  // A write fails only if the child has ended, which `ended` reports.
  stdin.on("error", () => {});
  return {
    send: (line) => stdin.write(`${line}\n`),
    end: () => stdin.end(),
    ended: new Promise((resolve) =>
      child.on("error", resolve).on("close", (code, signal) => resolve(signal ?? code)),
    ).then((how) => `errand's process ended (${how}). Runs go on: connect() again.\n${said}`),
    handles: [child, .../** @type {import("node:net").Socket[]} */ ([stdin, stdout, stderr])],
  };
}
