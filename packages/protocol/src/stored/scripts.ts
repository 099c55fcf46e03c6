import { z } from "zod";

/** The key of a saved script's output among the root agent's candidates. No real call has this key. */
export const REUSE_KEY = "reuse";

export const SCRIPTS_KEPT_MAX = 8;
export const SCRIPT_BYTES_MAX = 32 * 1024;

/** Where an accepted output's values stood in its page. The numbers are hashes of places within an item. */
export const PageLayout = z.object({
  fields: z.array(
    z.object({ name: z.string(), places: z.array(z.int()), tags: z.array(z.int()), isAlwaysFilled: z.boolean() }),
  ),
  /** Every place at which an item had text. */
  known: z.array(z.int()),
  /** The output would have passed `sourced`, so later outputs of the script should too. */
  isFaithful: z.boolean(),
});
export type PageLayout = z.infer<typeof PageLayout>;

export const SavedScript = z.object({
  id: z.string(),
  /** The path's extension gives the script's language. */
  path: z.string(),
  code: z.string(),
  /** The file that the script writes the output to. Null if the script prints the output. */
  writes: z.string().nullable(),
  /**
   * Describes the output that the script was accepted for: how many records it had, and how many of them had a value in
   * each field.
   */
  sample: z.object({ records: z.int(), filled: z.array(z.tuple([z.string(), z.int()])) }),
  layout: PageLayout.optional(),
  run: z.string(),
  at: z.number(),
});
export type SavedScript = z.infer<typeof SavedScript>;

/** The scripts under one `reuse` name, newest first. `author` is the run whose turn it is to write a new script. */
export const Scripts = z.object({
  version: z.literal(1),
  name: z.string(),
  scripts: z.array(SavedScript),
  author: z.string().optional(),
});
export type Scripts = z.infer<typeof Scripts>;
