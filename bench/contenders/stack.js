import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { statOf } from "../cpu.js";
import { removeFolder, scratchFolder } from "../scratch.js";

const COMMAND = fileURLToPath(new URL("../../bin/errand.js", import.meta.url));
const COMMAND_TIMEOUT_MS = 1_800_000;
const OUTPUT_BYTES_MAX = 2 ** 26;
const LIMITS = { usd: 20, steps: 1000, agents: 1000 };

/** errand in a new project folder, driven through its command. */
export class Stack {
  folder = scratchFolder();
  home = join(this.folder, ".errand");
  sync = "periodic";

  /**
   * @param {string} url the model's
   * @param {{ workers?: number, concurrency?: number, sync?: string }} [size]
   * @returns {Promise<Stack>}
   */
  static async start(url, { workers = 1, concurrency = 256, sync = "periodic" } = {}) {
    const stack = new Stack();
    stack.sync = sync;
    const price = { input: 0.001, output: 0.001 };
    const scripted = { provider: "openai-compatible", model: "scripted", baseUrl: url, price, contextWindow: 2e6 };
    const pools = { general: { model: "scripted", concurrency } };
    stack.write("errand.yaml", JSON.stringify({ models: { scripted }, parent: { model: "scripted" }, pools }));
    await stack.command("up", "--workers", `${workers}`);
    return stack;
  }

  /** @returns {{ cwd: string, env: NodeJS.ProcessEnv }} what points a command at this stack */
  get processOptions() {
    const elsewhere = { ERRAND_URL: undefined, ERRAND_CREDS: undefined, ERRAND_CONFIG: undefined };
    return { cwd: this.folder, env: { ...process.env, ...elsewhere, ERRAND_HOME: this.home, ERRAND_SYNC: this.sync } };
  }

  /**
   * @param {string} path
   * @param {string} text
   * @returns {void}
   */
  write(path, text) {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), text);
  }

  /**
   * @template T
   * @param {...string} args
   * @returns {Promise<T>} what it prints with `--json`
   */
  async command(...args) {
    return JSON.parse(await this.#output(args));
  }

  /**
   * Runs or resumes a batch, and throws unless every item succeeds.
   * @param {...string} args
   * @returns {Promise<{ item: string, batch: string, path: string, usd: number, reused: boolean }[]>}
   */
  async batch(...args) {
    return (await this.#output(args)).trim().split("\n").map(JSON.parse);
  }

  /**
   * @param {string[]} args
   * @returns {Promise<string>}
   */
  #output(args) {
    const options = { ...this.processOptions, timeout: COMMAND_TIMEOUT_MS, maxBuffer: OUTPUT_BYTES_MAX };
    return new Promise((resolve, reject) => {
      execFile(process.execPath, [COMMAND, ...args, "--json"], options, (error, stdout, stderr) => {
        if (error) reject(new Error(`errand ${args[0]} failed: ${stderr.slice(-1000)}${stdout.slice(0, 400)}`));
        else resolve(stdout);
      });
    });
  }

  /**
   * Runs a task to its end, and throws unless it succeeds.
   * @param {object} task
   * @returns {Promise<{ status: string, output: { records: number } | null }>}
   */
  run(task) {
    // The peers send the whole history at every step, so errand does too.
    this.write("task.yaml", JSON.stringify({ name: "bench", limits: LIMITS, context: { policy: "full" }, ...task }));
    return this.command("run", "task.yaml");
  }

  /**
   * @param {string} name
   * @returns {Promise<{ pid: number, metrics: string }>} its first process
   */
  async service(name) {
    return (await this.command("ps")).find(({ service }) => service === name);
  }

  /** @returns {Promise<number>} the process that has started all the others */
  async supervisor() {
    return statOf((await this.service("nats")).pid).parent;
  }

  /** @returns {Promise<void>} */
  async close() {
    await this.command("down");
    removeFolder(this.folder);
  }
}
