import { hasPictures, type Picture, pictureOf, UnreadableFile } from "@errand/documents";
import type { BlobReader, FileRef } from "@errand/protocol";
import { LRUCache } from "lru-cache";

/** A page as `view` would show it to a model, or why it cannot be shown. */
export type Drawing = { picture: Picture } | { problem: string };

/** A reader asks for a page's size and then for its bytes, and often turns back. */
const drawings = new LRUCache<string, Drawing, { bytes: Buffer; page: number }>({
  max: 16,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: { bytes, page } }) {
    try {
      return { picture: await pictureOf(bytes, page) };
    } catch (error) {
      if (error instanceof UnreadableFile) return { problem: `This file ${error.message}` };
      throw error;
    }
  },
});

/** Gives undefined for a file that is neither an image nor a PDF. */
export async function drawPage(blobs: BlobReader, file: FileRef, page: number): Promise<Drawing | undefined> {
  const bytes = await blobs.bytes(file);
  return hasPictures(bytes) ? drawings.fetch(`${file.hash} ${page}`, { context: { bytes, page } }) : undefined;
}
