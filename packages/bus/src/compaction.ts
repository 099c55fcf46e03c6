import { STREAMS } from "@errand/protocol";
import { MESSAGE_BYTES_MAX } from "./blobs.ts";
import type { Bus } from "./connection.ts";
import { appendAfter, getMessage, purge } from "./streams.ts";

const { files } = STREAMS;

/** NATS keeps a stream in blocks of this size, and never shrinks the newest block. */
const BLOCK_BYTES = 8 * 2 ** 20;
/** The free disk that a compaction needs: for the padding, and for the copies from one block. */
export const COMPACTION_ROOM_BYTES = 2 * BLOCK_BYTES;
/** A store past either limit is not compacted. Copying would take long, and one block is a small part of such a store. */
const BYTES_MAX = 64 * 2 ** 20;
const MESSAGES_MAX = 5000;
const FREED_BYTES_MIN = 256 * 1024;
const COPIED_PER_FREED_MAX = 8;
const PADDING = "_padding";

export async function measureFiles(bus: Bus): Promise<{ bytes: number; messages: number }> {
  return (await bus.persist("measure the files", () => bus.manager.streams.info(files.name))).state;
}

/**
 * Frees the disk space of deleted files in a small store, by copying the remaining files to new blocks. A file is found
 * by its subject and not by its sequence, so readers and writers notice nothing, and a compaction may be interrupted at
 * any point.
 * @param peakBytes the largest size of the files since the last compaction
 * @returns false if too little has been deleted since then to be worth the copying
 */
export async function compactFiles(bus: Bus, peakBytes: number): Promise<boolean> {
  const { bytes, messages } = await measureFiles(bus);
  if (peakBytes - bytes < Math.max(FREED_BYTES_MIN, bytes / COPIED_PER_FREED_MAX)) return false;
  if (messages === 0 || bytes > BYTES_MAX || messages > MESSAGES_MAX) return true;

  const last = await closeBlock(bus);
  const next = (after: number): ReturnType<typeof getMessage> =>
    getMessage(bus, files, { seq: after + 1, next_by_subj: `${files.subject}.>` });
  for (let chunk = await next(0); chunk && chunk.seq <= last; chunk = await next(chunk.seq)) {
    // The append fails if another guard has copied or deleted the chunk meanwhile. Either way, the latest copy stays.
    await appendAfter(bus, chunk.subject, chunk.seq, chunk.data);
    await purge(bus, files, chunk.subject.slice(files.subject.length + 1), { keep: 1 });
  }
  return true;
}

/** Fills the newest block with padding, so that the next message starts a new block. Gives the padding's last sequence. */
async function closeBlock(bus: Bus): Promise<number> {
  const padding = new Uint8Array(MESSAGE_BYTES_MAX);
  try {
    let last = 0;
    for (let written = 0; written <= BLOCK_BYTES; written += padding.length)
      last = (await bus.streams.publish(`${files.subject}.${PADDING}`, padding)).seq;
    return last;
  } finally {
    await purge(bus, files, PADDING);
  }
}
