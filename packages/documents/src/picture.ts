import type { Image } from "@errand/protocol";

/** One page of a file, in a form that every provider and browser takes. */
export interface Picture extends Omit<Image, "file"> {
  bytes: Uint8Array;
  /** How many pages the file has. */
  pages: number;
  /** The size in pixels that an image had, if it was shrunk. */
  original?: { width: number; height: number };
  /** The decoder had to fill in part of the image. */
  isDamaged?: boolean;
}
