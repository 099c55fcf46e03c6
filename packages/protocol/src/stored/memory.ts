import { z } from "zod";

export const MEMORY_FILES_MAX = 1000;
export const MEMORY_FILE_BYTES_MAX = 256 * 1024;

/** One file of a memory, as it is stored. A text of null has been deleted. `by` is the run that last wrote it. */
export const MemoryFile = z.object({
  version: z.literal(1),
  name: z.string(),
  path: z.string(),
  text: z.string().nullable(),
  by: z.string().optional(),
  at: z.number(),
});
export type MemoryFile = z.infer<typeof MemoryFile>;
