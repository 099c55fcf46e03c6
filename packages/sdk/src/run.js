import { checked } from "./errors.js";
import { withParsedValue } from "./schema.js";

/** @import { StandardSchemaV1 } from "@standard-schema/spec" */
/** @import { Channel } from "./channel.js" */
/** @import { Run } from "./types/index.d.ts" */

/**
 * @param {Channel} channel
 * @param {string} run
 * @param {StandardSchemaV1} [schema]
 * @returns {Run}
 */
export function runOf(channel, run, schema) {
  return {
    id: run,

    async result(options = {}) {
      const { signal } = checked("result", options, ["signal"]);
      return withParsedValue(await channel.call("result", { run }, signal), schema);
    },

    async *events(options = {}) {
      const { signal } = checked("events", options, ["signal"]);
      for (let [after, isRunning] = [0, false]; ; ) {
        const page = await channel.call("events", { run, after, wait: isRunning }, signal);
        if (!page) return;
        after = page.after;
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

    partial: () => channel.call("partial", { run }),
    sources: () => channel.call("sources", { run }),
    show: () => channel.call("show", { run }),
    cancel: () => channel.call("cancel", { run }),
    resume: async (options = {}) =>
      channel.call("resume", { run, ...checked("resume", options, ["limits", "parentModel", "workerModel"]) }),
  };
}
