import { checked } from "./errors.js";
import { withParsedValue } from "./schema.js";

/** @import { StandardSchemaV1 } from "@standard-schema/spec" */
/** @import { Part } from "./calls.ts" */
/** @import { Channel } from "./channel.js" */
/** @import { Batch } from "./types/index.d.ts" */

/**
 * @param {Channel} channel
 * @param {string} batch
 * @param {StandardSchemaV1} [schema]
 * @returns {Batch}
 */
export function batchOf(channel, batch, schema) {
  return {
    id: batch,

    async result(options = {}) {
      const { signal } = checked("result", options, ["signal"]);
      const summary = await channel.call("batchResult", { batch }, signal);
      return { ...summary, runs: await Promise.all(summary.runs.map((item) => withParsedValue(item, schema))) };
    },

    async *items(options = {}) {
      const { signal } = checked("items", options, ["signal"]);
      const left = new AbortController();
      const either = signal ? AbortSignal.any([signal, left.signal]) : left.signal;
      /** @type {ReadableStream<Part>} */
      const items = new ReadableStream({
        start(stream) {
          channel
            .call("batchItems", { batch }, either, (item) => stream.enqueue(item))
            .then(() => stream.close())
            .catch((error) => stream.error(error));
        },
        cancel: () => left.abort(),
      });
      for await (const item of items) {
        signal?.throwIfAborted();
        yield await withParsedValue(item, schema);
      }
    },

    show: () => channel.call("showBatch", { batch }),
    cancel: () => channel.call("cancelBatch", { batch }),
    async resume(options = {}) {
      await channel.call("resumeBatch", {
        batch,
        ...checked("resume", options, ["budget", "concurrency", "limits", "parentModel", "workerModel"]),
      });
    },
  };
}
