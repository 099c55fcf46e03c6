import { checked } from "./errors.js";
import { withParsedValue } from "./schema.js";

/** @import { StandardSchemaV1 } from "@standard-schema/spec" */
/** @import { Channel } from "./channel.js" */
/** @import { Run, StartOptions } from "./types/index.d.ts" */

export const START_OPTIONS = ["id", "labels", "inputs", "set", "parentModel", "workerModel", "replay"];

/**
 * @param {Channel} channel
 * @param {string} run
 * @param {StandardSchemaV1} [schema]
 * @param {string} [name] the key by which the run was found, which for a follow-up means the latest of its chain
 * @returns {Run}
 */
export function runOf(channel, run, schema, name = run) {
  /** @type {(id: string, options: StartOptions) => Run} */
  const branchOf = (id, { set }) =>
    runOf(
      channel,
      id,
      Object.keys(set ?? {}).some((key) => /^output(\.schema|\.file|$)/.test(key)) ? undefined : schema,
    );

  return {
    id: run,

    async result(options = {}) {
      const { signal } = checked("result", options, ["signal"]);
      return withParsedValue(await channel.call("result", { run }, signal), schema);
    },

    async *events(options = {}) {
      const { signal } = checked("events", options, ["signal"]);
      for (let [after, writers, isRunning] = [0, {}, false]; ; ) {
        const page = await channel.call("events", { run, after, writers, wait: isRunning }, signal);
        if (!page) return;
        ({ after, writers } = page);
        for (const event of page.events) {
          if (["started", "resumed", "ended"].includes(event.type)) isRunning = event.type !== "ended";
          signal?.throwIfAborted();
          yield event;
        }
      }
    },

    async output(options = {}) {
      return Buffer.from(await channel.call("output", { run, ...checked("output", options, ["format"]) }), "base64");
    },

    async continue(text, options = {}) {
      const order = { ...checked("continue", options, START_OPTIONS), cwd: process.cwd(), text };
      return branchOf(await channel.call("continue", { ...order, run: name }), options);
    },

    async fork(options) {
      const order = { ...checked("fork", options, ["step", "text", ...START_OPTIONS]), cwd: process.cwd() };
      return branchOf(await channel.call("fork", { ...order, run }), options);
    },

    diff: () => channel.call("diff", { run }),
    partial: () => channel.call("partial", { run }),
    disagreements: () => channel.call("disagreements", { run }),
    sources: () => channel.call("sources", { run }),
    show: () => channel.call("show", { run }),
    message: (text) => channel.call("message", { run, text }),
    reanchor: () => channel.call("reanchor", { run }),
    cancel: () => channel.call("cancel", { run }),
    resume: async (options = {}) =>
      channel.call("resume", { run, ...checked("resume", options, ["limits", "parentModel", "workerModel"]) }),
  };
}
