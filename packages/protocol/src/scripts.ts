import { z } from "zod";

/** Stands for the call that would have submitted a saved script's output. */
export const REUSE_KEY = "reuse";

export const SCRIPTS_KEPT_MAX = 8;
export const SCRIPT_BYTES_MAX = 32 * 1024;

export const SavedScript = z.object({
  id: z.string(),
  /** Its extension gives the language. */
  path: z.string(),
  code: z.string(),
  /** The file that it writes the output to. Null if it prints that. */
  writes: z.string().nullable(),
  /** Of the output that it was accepted for: how many records it had, and how many had a value in each field. */
  sample: z.object({ records: z.int(), filled: z.array(z.tuple([z.string(), z.int()])) }),
  run: z.string(),
  at: z.number(),
});
export type SavedScript = z.infer<typeof SavedScript>;

/** All that is kept under one `reuse` name, newest first. `author` is the run whose turn it is to write another. */
export const Scripts = z.object({
  version: z.literal(1),
  name: z.string(),
  scripts: z.array(SavedScript),
  author: z.string().optional(),
});
export type Scripts = z.infer<typeof Scripts>;

/** "missed": no saved script passes, and it waits for a new one or for its turn. "over": it has one, or a model. */
export interface ReuseState {
  phase: "trying" | "missed" | "over";
  tried: string[];
  /** Fields that the script which passed found no value for. */
  blanks?: string[];
  /** Why the accepted output's script was not kept. */
  problem: string | undefined;
}
