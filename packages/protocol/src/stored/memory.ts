import { z } from "zod";
import { FileTraits } from "./files.ts";

export const MEMORY_FILES_MAX = 1000;
export const MEMORY_FILE_BYTES_MAX = 256 * 1024;

/** One file of a memory, as it is stored. A text of null has been deleted. `by` is the run that last wrote it. */
export const MemoryFile = z.object({
  version: z.literal(1),
  name: z.string(),
  path: z.string(),
  text: z.string().nullable(),
  /** The bytes of a file that is not UTF-8 text. Its `text` is then empty. */
  base64: z.string().optional(),
  ...FileTraits.shape,
  by: z.string().optional(),
  at: z.number(),
});
export type MemoryFile = z.infer<typeof MemoryFile>;
