import { runJob } from "./jobs.ts";
import { isImage } from "./kinds.ts";
import { PICTURE_BYTES_MAX } from "./limits.ts";
import { renderPage } from "./pages.ts";
import type { Picture } from "./picture.ts";
import { UnreadableFile } from "./unreadable.ts";

/** Enough for a page's small print. Most providers shrink a larger image themselves. */
const SIDE_MAX = 1568;
/** Some bytes may come before a PDF's header, but a ZIP that holds a PDF is no PDF. */
const PDF = /^(?!PK).*%PDF-/s;

const startOf = (content: Uint8Array): string => Buffer.from(content.subarray(0, 512)).toString("latin1");
const isPdf = (content: Uint8Array): boolean => PDF.test(startOf(content));

/** Whether the content is an image or a PDF. */
export const hasPictures = (content: Uint8Array): boolean => isImage(content) || isPdf(content);

/**
 * An image, or one page of a PDF or a TIFF, counted from 1.
 * @throws UnreadableFile also if the file is neither, or has no such page
 */
export async function pictureOf(content: Uint8Array, page: number): Promise<Picture> {
  if (isImage(content)) return runJob("fitImage", content, { page, side: SIDE_MAX });
  if (!isPdf(content))
    throw new UnreadableFile("is not a PDF, or an image in PNG, JPEG, GIF, WebP, TIFF, BMP, HEIC, AVIF or JPEG XL.");
  const rendered = await renderPage(content, page, SIDE_MAX);
  if (rendered.bytes.length <= PICTURE_BYTES_MAX) return { ...rendered, mediaType: "image/png" };
  return { ...(await runJob("fitImage", rendered.bytes, { page: 1, side: SIDE_MAX })), pages: rendered.pages };
}
