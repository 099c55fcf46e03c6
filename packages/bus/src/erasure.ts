import { STREAMS, type Stream } from "@errand/protocol";
import pLimit from "p-limit";
import { MESSAGE_BYTES_MAX } from "./blobs.ts";
import type { Bus } from "./connection.ts";
import { appendAfter, getMessage } from "./streams.ts";

const { journal, files, hidden, summaries, asking, live } = STREAMS;

/** NATS keeps a stream in files of this size, and version 2.9 frees one only when every message in it has gone. */
const BLOCK_BYTES = 8 * 2 ** 20;
const WASTE_BYTES_MIN = 256 * 1024;
/** Past these, copying takes long and a shared block is a small part of the whole. */
const REPACK_BYTES_MAX = 64 * 2 ** 20;
const REPACK_MESSAGES_MAX = 5000;
/** It copies at most this many bytes for each that it frees. */
const COPIED_PER_FREED = 8;
const PADDING = `${files.subject}._padding`;

/** Deletes what the streams hold of runs. */
export class Eraser {
  private readonly bus: Bus;
  /** Bytes of files that have been deleted since the last repacking, and may still be on the disk. */
  private waste = 0;
  private readonly inTurn = pLimit(1);

  constructor(bus: Bus) {
    this.bus = bus;
  }

  /** From here on the run does not exist, and nothing can be appended to what it was. */
  async eraseJournal(run: string): Promise<void> {
    await this.purge(journal, `${journal.subject}.${run}`);
  }

  /** The summary goes last: if this is cut off, the run is still listed and can be removed again. */
  async eraseRest(run: string): Promise<void> {
    const before = await this.measure();
    for (const stream of [files, hidden]) await this.purge(stream, `${stream.subject}.${run}.>`);
    this.waste += Math.max(0, before.bytes - (await this.measure()).bytes);
    for (const stream of [asking, live, summaries]) await this.purge(stream, `${stream.subject}.${run}`);
  }

  /**
   * Frees the blocks that deleted files share with others, by copying the others to new blocks. A file is found by its
   * subject and not by its sequence, so readers and writers notice nothing, and this can be cut off anywhere.
   */
  repack(): Promise<void> {
    return this.inTurn(() => this.repackIfItPays());
  }

  private async repackIfItPays(): Promise<void> {
    const { bytes, messages } = await this.measure();
    const pays = this.waste >= Math.max(WASTE_BYTES_MIN, bytes / COPIED_PER_FREED);
    if (!pays || messages === 0 || bytes > REPACK_BYTES_MAX || messages > REPACK_MESSAGES_MAX) return;
    this.waste = 0;

    const last = await this.closeBlock();
    const next = (after: number): ReturnType<typeof getMessage> =>
      getMessage(this.bus, files, { seq: after + 1, next_by_subj: `${files.subject}.>` });
    for (let chunk = await next(0); chunk && chunk.seq <= last; chunk = await next(chunk.seq)) {
      // It is not copied if another guard has copied or deleted it meanwhile. Either way, the latest copy stays.
      await appendAfter(this.bus, chunk.subject, chunk.seq, chunk.data);
      await this.purge(files, chunk.subject, { keep: 1 });
    }
  }

  /** Fills the block that is being written, so that what follows starts a new one. Gives the last sequence before that. */
  private async closeBlock(): Promise<number> {
    const padding = new Uint8Array(MESSAGE_BYTES_MAX);
    try {
      let last = 0;
      for (let written = 0; written <= BLOCK_BYTES; written += padding.length)
        last = (await this.bus.streams.publish(PADDING, padding)).seq;
      return last;
    } finally {
      await this.purge(files, PADDING);
    }
  }

  private async measure(): Promise<{ bytes: number; messages: number }> {
    return (await this.bus.persist("measure the files", () => this.bus.manager.streams.info(files.name))).state;
  }

  private purge({ name }: Stream, filter: string, options?: { keep: number }): Promise<unknown> {
    return this.bus.persist(`delete from ${name}`, () => this.bus.manager.streams.purge(name, { filter, ...options }));
  }
}
