import { connectionError, usageError } from "./errors.js";
import { startHost } from "./hosts.js";

/** @import { Call, Calls, Part, Reply } from "./calls.ts" */

/** Makes calls to the host. The host keeps this program alive only while a call is open. */
export class Channel {
  #host;
  /** @type {Map<number, (reply: Reply | undefined) => void>} */
  #open = new Map();
  #calls = 0;
  /** @type {string | undefined} why no call can be answered any more */
  #ended;

  /** @param {NodeJS.ProcessEnv} env */
  constructor(env) {
    this.#host = startHost(env, (line) => {
      const reply = /** @type {Reply} */ (JSON.parse(line));
      this.#open.get(reply.id)?.(reply);
    });
    this.#host.ended.then((how) => this.#end(how.trim()));
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Parameters<Calls[Name]>[0]} args
   * @param {AbortSignal} [signal] ends the waiting, and not the run
   * @param {(part: Part) => void} [onPart] gets what the host sends ahead of its answer
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  async call(name, args, signal, onPart) {
    signal?.throwIfAborted();
    const id = ++this.#calls;
    const reply = this.#ended ? undefined : await this.#send({ id, name, args }, signal, onPart);
    if (reply && "value" in reply) return /** @type {Awaited<ReturnType<Calls[Name]>>} */ (reply.value);
    if (reply) throw (reply.error.isUsage ? usageError : connectionError)(reply.error.message);
    signal?.throwIfAborted();
    throw connectionError(this.#ended ?? "");
  }

  /** @returns {Promise<void>} */
  async close() {
    this.#end("The connection to errand is closed. Runs go on: connect() again, and get() them by id.");
    this.#keepAlive(true);
    this.#host.end();
    await this.#host.ended;
  }

  /**
   * @param {Call} call
   * @param {AbortSignal | undefined} signal
   * @param {((part: Part) => void) | undefined} onPart
   * @returns {Promise<Exclude<Reply, { part: Part }> | undefined>} undefined if the signal or the host's end came first
   */
  #send(call, signal, onPart) {
    const line = lineOf(call);
    return new Promise((resolve) => {
      /** @param {Reply} [reply] */
      const receive = (reply) => {
        if (reply && "part" in reply) return onPart?.(reply.part);
        signal?.removeEventListener("abort", abandon);
        this.#open.delete(call.id);
        this.#keepAlive(this.#open.size > 0);
        resolve(reply);
      };
      const abandon = () => {
        this.#host.send(JSON.stringify({ abandon: call.id }));
        receive();
      };
      signal?.addEventListener("abort", abandon);
      this.#open.set(call.id, receive);
      this.#keepAlive(true);
      this.#host.send(line);
    });
  }

  /** @param {string} why */
  #end(why) {
    this.#ended ??= why;
    for (const receive of this.#open.values()) receive(undefined);
  }

  /** @param {boolean} wanted */
  #keepAlive(wanted) {
    for (const handle of this.#host.handles) handle[wanted ? "ref" : "unref"]();
  }
}

/**
 * @param {Call} call
 * @returns {string}
 */
function lineOf(call) {
  /** @type {(this: Record<string, unknown>, key: string, value: unknown) => unknown} */
  function refuseWhatIsLost(key, value) {
    // JSON would drop a function, and turn NaN into null, which removes a limit.
    if (typeof value === "function") throw new Error(`${key} is a function. Name a file or a key of the config`);
    if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} is ${value}. Give a number`);
    if (ArrayBuffer.isView(this[key])) throw new Error(`${key} is bytes. Give an input's bytes as { content }`);
    const { content, ...rest } = typeof value === "object" ? Object(value) : {};
    return content instanceof Uint8Array ? { ...rest, base64: Buffer.from(content).toString("base64") } : value;
  }
  try {
    return JSON.stringify(call, refuseWhatIsLost);
  } catch (cause) {
    throw usageError(`${call.name}() takes only what JSON can hold: ${/** @type {Error} */ (cause).message}.`, {
      cause,
    });
  }
}
