import { z } from "zod";
import { FileRef } from "./files.ts";

/** The run that a follow-up or a fork goes on from. That run may have been removed since. */
export const Origin = z.object({
  kind: z.enum(["continue", "fork"]),
  run: z.string(),
  /** How many of the parent's steps were kept. */
  step: z.int(),
  /** The first run of a chain of follow-ups. A fork is the first of its own chain, and has none. */
  session: z.string().optional(),
  /** The run under whose id the hidden checks are stored, since only the validator could read them to make a copy. */
  hiddenIn: z.string(),
  /** The latest output that was accepted before this run. */
  output: z.object({ name: z.string(), file: FileRef }).optional(),
  /** This run asks for another output than the kept steps were told of, or for none. */
  hasOtherOutput: z.boolean().optional(),
});
export type Origin = z.infer<typeof Origin>;
