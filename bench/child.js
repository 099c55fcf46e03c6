import { fork } from "node:child_process";
import { once } from "node:events";
import { basename, join } from "node:path";
import { build, stop } from "esbuild";

/**
 * @param {string} program
 * @param {string} folder
 * @returns {Promise<string>} the program's bundle, in that folder
 */
export async function bundle(program, folder) {
  const outfile = join(folder, `${basename(program, ".js")}.mjs`);
  await build({
    entryPoints: [program],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node22",
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
  // esbuild's process would stay, and later scenarios would count its memory.
  await stop();
  return outfile;
}

/** A Node process whose functions are called from this one. */
export class Child {
  #calls = 0;
  /** @type {Map<number, { resolve: Function, reject: Function }>} */
  #pending = new Map();
  #process;
  #exited;

  /**
   * @param {URL | string} program it calls `answer`
   * @param {object} [settings] for `settingsOfChild`
   */
  constructor(program, settings = {}) {
    // Stdout is kept for the report.
    this.#process = fork(program, [JSON.stringify(settings)], { stdio: ["ignore", 2, 2, "ipc"] });
    this.#process.on("message", ({ id, value, error }) => {
      if (error) this.#pending.get(id)?.reject(new Error(error));
      else this.#pending.get(id)?.resolve(value);
      this.#pending.delete(id);
    });
    this.#exited = once(this.#process, "exit").then(([code, signal]) => {
      for (const { reject } of this.#pending.values()) reject(new Error(`${program} ended (${signal ?? code}).`));
    });
  }

  /**
   * For a program that imports errand's TypeScript.
   * @param {string} program
   * @param {{ folder: string }} settings the bundle is written in `folder`
   * @returns {Promise<Child>}
   */
  static async bundled(program, settings) {
    return new Child(await bundle(program, settings.folder), settings);
  }

  /** @returns {number} */
  get pid() {
    return this.#process.pid;
  }

  /**
   * @template T
   * @param {string} name
   * @param {...unknown} args
   * @returns {Promise<T>}
   */
  call(name, ...args) {
    return new Promise((resolve, reject) => {
      const id = this.#calls++;
      this.#pending.set(id, { resolve, reject });
      this.#process.send({ id, name, args }, (error) => error && reject(error));
    });
  }

  /** @returns {Promise<void>} */
  kill() {
    this.#process.kill("SIGKILL");
    return this.#exited;
  }
}

/** @returns {Record<string, string>} */
export const settingsOfChild = () => JSON.parse(process.argv[2]);

/**
 * The child's side. It ends when its parent does.
 * @param {Record<string, Function>} functions
 * @returns {void}
 */
export function answer(functions) {
  process.on("disconnect", () => process.exit());
  process.on("message", async ({ id, name, args }) => {
    try {
      process.send({ id, value: await { ready() {}, ...functions }[name](...args) });
    } catch (error) {
      process.send({ id, error: error.message });
    }
  });
}
