import { z } from "zod";
import { FileRef } from "./files.ts";

/** An image as a model is shown it: decoded, upright and small enough for every API. */
export const Image = z.object({
  file: FileRef,
  mediaType: z.enum(["image/png", "image/jpeg"]),
  width: z.int().positive(),
  height: z.int().positive(),
});
export type Image = z.infer<typeof Image>;

/** Whether a file's name says that it is an image or a PDF. Without an extension, any binary file may be one. */
export const isViewable = (path: string, { binary }: FileRef): boolean =>
  binary === true && /\.(pdf|png|jpe?g|jfif|gif|webp|bmp|tiff?|hei[cf]|avif|jxl)$|(^|\/)[^./]+$/i.test(path);

/** The images in one request: their number, the bytes of their base64, and the most tokens that they can count as. */
export const ImageTotals = z.object({ count: z.int(), bytes: z.int(), tokens: z.int() });
export type ImageTotals = z.infer<typeof ImageTotals>;

/** A request's size as a reservation counts it: the bytes of its text, and one byte for each token of its images. */
export const billableBytes = ({ bytes, images }: { bytes: number; images?: ImageTotals }): number =>
  images ? bytes - images.bytes + images.tokens : bytes;
