import { type BlobReader, count, type FileRef } from "@errand/protocol";

/**
 * Tells a model what a file with no text is, and how to use it.
 * @param onSeeing what to add if the file is an image or a PDF
 */
export async function describeBinary(path: string, ref: FileRef, blobs: BlobReader, onSeeing = ""): Promise<string> {
  const { fileTypeFromBuffer } = await import("file-type");
  const { ext, mime } = (await fileTypeFromBuffer(await blobs.bytes(ref)).catch(() => undefined)) ?? {};
  const kind = ext ? `${ext.toUpperCase()} file (${mime})` : "file";
  const advice = /^image\/|\/pdf$/.test(mime ?? "") ? onSeeing : "";
  return `${path} is a binary ${kind} of ${count(ref.size, "byte")}, and has no text. Use run_code, where code gets its exact bytes.${advice}`;
}
