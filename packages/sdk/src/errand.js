// The package's entry. This file and its imports run unbuilt in the user's program, so they are JavaScript for Node 20.
import { batchOf } from "./batch.js";
import { Channel } from "./channel.js";
import { checked, usageError } from "./errors.js";
import { runOf, START_OPTIONS } from "./run.js";
import { isStandard, jsonSchemaOf } from "./schema.js";

/** @import { BatchOptions, ConnectOptions, Errand, StartOptions, Task } from "./types/index.d.ts" */

export { tool } from "./tool.js";

const VARIABLES = { home: "ERRAND_HOME", config: "ERRAND_CONFIG", url: "ERRAND_URL", creds: "ERRAND_CREDS" };
const GROUP_OPTIONS = ["budget", "concurrency", "out", ...START_OPTIONS];
const BATCH_OPTIONS = ["each", "merge", ...GROUP_OPTIONS];
const SCHEMA_KEYS = ["output", "context.options", "context.parent.options", "context.worker.options"].map(
  (key) => `${key}.schema`,
);

/**
 * @param {ConnectOptions} [options]
 * @returns {Promise<Errand>}
 */
export async function connect(options = {}) {
  const channel = new Channel(environmentFor(checked("connect", options, Object.keys(VARIABLES))));
  await channel.call("connect", {}).catch(async (error) => {
    await channel.close();
    throw error;
  });

  /** @type {(task: string | Task, options?: StartOptions) => ReturnType<Errand["get"]>} */
  async function start(given, options = {}) {
    const order = { ...checked("start", options, START_OPTIONS), cwd: process.cwd() };
    const { task, schema } = await withJsonSchema(given);
    return runOf(channel, await channel.call("start", { ...order, task }), schema);
  }

  /** @type {(task: string | Task, options: BatchOptions) => ReturnType<Errand["getBatch"]>} */
  async function startBatch(given, options) {
    const order = { ...checked("startBatch", options, BATCH_OPTIONS), cwd: process.cwd() };
    const { task, schema } = await withJsonSchema(given);
    return batchOf(channel, await channel.call("startBatch", { ...order, task }), schema);
  }

  return {
    start: /** @type {Errand["start"]} */ (start),
    get: async (run) => runOf(channel, await channel.call("get", { run }), undefined, run),
    async list(filter = {}) {
      const { status } = checked("list", filter, ["status", "task", "labels", "batch", "limit"]);
      return channel.call("list", { ...filter, status: typeof status === "string" ? [status] : status });
    },
    async check(given, options = {}) {
      const order = { ...checked("check", options, ["output", "inputs", "set"]), cwd: process.cwd() };
      return channel.call("check", { ...order, task: (await withJsonSchema(given)).task });
    },
    async remove(which) {
      const isNamed = typeof which === "string" || Array.isArray(which);
      return channel.call("remove", isNamed ? { runs: [which].flat() } : checked("remove", which, ["labels"]));
    },
    startBatch: /** @type {Errand["startBatch"]} */ (startBatch),
    async startPipeline(task, options = {}) {
      const order = { ...checked("startPipeline", options, GROUP_OPTIONS), cwd: process.cwd(), task };
      return batchOf(channel, await channel.call("startPipeline", order));
    },
    getBatch: async (batch) => batchOf(channel, await channel.call("getBatch", { batch })),
    inbox: () => channel.call("inbox", {}),
    async approve(item, options = {}) {
      await channel.call("respond", { item, verb: "approve", ...checked("approve", options, ["by"]) });
    },
    async deny(item, options = {}) {
      const { reason, by } = checked("deny", options, ["reason", "by"]);
      await channel.call("respond", { item, verb: "deny", text: reason, by });
    },
    async answer(item, text, options = {}) {
      await channel.call("respond", { item, verb: "answer", text, ...checked("answer", options, ["by"]) });
    },
    close: () => channel.close(),
    [Symbol.asyncDispose]: () => channel.close(),
  };
}

/**
 * @param {ConnectOptions} options
 * @returns {NodeJS.ProcessEnv}
 */
function environmentFor(options) {
  // The loaders and debuggers in NODE_OPTIONS are meant for the user's program, and not for errand.
  const { NODE_OPTIONS: _, ...env } = process.env;
  for (const [option, variable] of Object.entries(VARIABLES)) {
    const value = Reflect.get(options, option);
    if (typeof value === "string") env[variable] = value;
    else if (value !== undefined) throw usageError(`connect(): give \`${option}\` as a string.`);
  }
  return env;
}

/**
 * @param {string | Task} task
 * @returns {Promise<{ task: string | object, schema?: import("@standard-schema/spec").StandardSchemaV1 }>}
 */
async function withJsonSchema(task) {
  if (typeof task === "string") return { task };
  /** @type {object} */
  let plain = task;
  for (const key of SCHEMA_KEYS) plain = await convertedAt(plain, key.split("."), key);
  const schema = task?.output?.schema;
  return { task: plain, schema: isStandard(schema) ? schema : undefined };
}

/**
 * If `path` leads to a Standard Schema, gives a copy of the value that has JSON Schema there. Otherwise gives the value.
 * @param {object} value
 * @param {string[]} path
 * @param {string} key
 * @returns {Promise<object>}
 */
async function convertedAt(value, [step, ...rest], key) {
  if (step === undefined) return isStandard(value) ? Object(await jsonSchemaOf(value, key)) : value;
  const inner = Object(value)[step];
  const converted = await convertedAt(inner, rest, key);
  return Object.is(converted, inner) ? value : { ...value, [step]: converted };
}
