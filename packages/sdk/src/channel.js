import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { connectionError, usageError } from "./errors.js";
import { readJsonLines } from "./lines.js";

/** @import { Call, Calls, Reply } from "./calls.ts" */

const COMMAND = "../../../bin/errand.js";
const STDERR_KEPT = 2000;

/**
 * Calls to `errand library`, a child process. This program's Node may be too old for errand, and the command finds one
 * that is not. The child keeps this program alive only while a call is open, and ends when its stdin does.
 */
export class Channel {
  #child;
  #exited;
  /** @type {Map<number, (reply: Reply | undefined) => void>} */
  #open = new Map();
  #calls = 0;
  /** @type {string | undefined} why no call can be answered any more */
  #ended;

  /** @param {NodeJS.ProcessEnv} env */
  constructor(env) {
    // Detached, so that Ctrl-C reaches only this program, which may want to cancel a run on its way out.
    const child = spawn(process.execPath, [fileURLToPath(new URL(COMMAND, import.meta.url)), "library"], {
      env,
      detached: true,
    });
    this.#child = child;
    readJsonLines(child.stdout, (/** @type {Reply} */ reply) => this.#open.get(reply.id)?.(reply));
    let said = "";
    child.stderr.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
      process.stderr.write(chunk);
      said = (said + chunk).slice(-STDERR_KEPT);
    });
    // Its end is reported below.
    child.stdin.on("error", () => {});
    this.#exited = new Promise((resolve) =>
      child.on("error", resolve).on("close", (code, signal) => resolve(signal ?? code)),
    ).then((how) => this.#end(`errand's process ended (${how}). Runs go on: connect() again.\n${said}`.trim()));
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>[0]} args
   * @param {AbortSignal} [signal] ends the waiting, and not the work
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  async call(name, args, signal) {
    signal?.throwIfAborted();
    const id = ++this.#calls;
    const reply = this.#ended ? undefined : await this.#send({ id, name, args }, signal);
    if (reply && "value" in reply) return /** @type {Awaited<ReturnType<Calls[Name]>>} */ (reply.value);
    if (reply) throw (reply.error.isUsage ? usageError : connectionError)(reply.error.message);
    signal?.throwIfAborted();
    throw connectionError(this.#ended ?? "");
  }

  /** @returns {Promise<void>} */
  close() {
    this.#end("The connection to errand is closed. Runs go on: connect() again, and get() them by id.");
    this.#keepAlive(true);
    this.#child.stdin.end();
    return this.#exited;
  }

  /**
   * @param {Call} call
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<Reply | undefined>}
   */
  #send(call, signal) {
    const line = lineOf(call);
    return new Promise((resolve) => {
      /** @param {Reply} [reply] */
      const settle = (reply) => {
        signal?.removeEventListener("abort", abandon);
        this.#open.delete(call.id);
        this.#keepAlive(this.#open.size > 0);
        resolve(reply);
      };
      const abandon = () => settle();
      signal?.addEventListener("abort", abandon);
      this.#open.set(call.id, settle);
      this.#keepAlive(true);
      this.#child.stdin.write(line);
    });
  }

  /** @param {string} why */
  #end(why) {
    this.#ended ??= why;
    for (const settle of this.#open.values()) settle(undefined);
  }

  /** @param {boolean} wanted */
  #keepAlive(wanted) {
    const { stdin, stdout, stderr } = this.#child;
    const pipes = /** @type {import("node:net").Socket[]} */ ([stdin, stdout, stderr]);
    for (const handle of [this.#child, ...pipes]) handle[wanted ? "ref" : "unref"]();
  }
}

/**
 * @param {Call} call
 * @returns {string}
 */
function lineOf(call) {
  /** @type {(this: Record<string, unknown>, key: string, value: unknown) => unknown} */
  function refuseWhatIsLost(key, value) {
    // JSON would drop a function, and make null of a limit that is not a number.
    if (typeof value === "function") throw new Error(`${key} is a function. Name a file or a key of the config`);
    if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} is ${value}. Give a number`);
    if (ArrayBuffer.isView(this[key])) throw new Error(`${key} is bytes. Give text, or a file's path`);
    return value;
  }
  try {
    return `${JSON.stringify(call, refuseWhatIsLost)}\n`;
  } catch (cause) {
    throw usageError(`${call.name}() takes only what JSON can hold: ${/** @type {Error} */ (cause).message}.`, {
      cause,
    });
  }
}
