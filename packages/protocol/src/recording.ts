import { z } from "zod";
import { digest } from "./files.ts";
import { Lineup } from "./lineup.ts";
import { Charge, Outcome, Reply } from "./model.ts";
import type { Transcript } from "./transcript.ts";

/** The models' side of a run, as `--record` writes it. */
export const Recording = z.object({
  format: z.literal("errand-recording"),
  version: z.literal(1),
  /** Where the replies came from. Shown with every replay. */
  note: z.string().optional(),
  lineup: Lineup,
  /** By agent, one for each step. `cue` identifies what the model was replying to; without one, anything will do. */
  steps: z.record(z.string(), z.array(z.object({ cue: z.string().optional(), reply: Reply, charge: Charge }))),
  /** By agent, in order. */
  summaries: z.record(z.string(), z.array(Outcome)).optional(),
});
export type Recording = z.infer<typeof Recording>;

/** Tells a parent how far a worker's file was checked. */
export const checksRun = (run: string[], others: string): string => ` (Checks run: ${run.join(", ")}; not ${others}.)`;

/** Recordings of version 1 were first made without `checksRun`'s words, so those words are no part of a cue. */
export const cueOf = (transcript: Transcript): string =>
  digest(JSON.stringify(transcript.unseen).replaceAll(/ \(Checks run: [^)]*\)/g, "")).slice(0, 12);
