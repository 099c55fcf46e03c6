import { z } from "zod";
import { Charge, ModelOutcome, Reply } from "./model.ts";
import { ModelAssignments, Name } from "./model-assignments.ts";

/** A fetched file. `name` is its path in the recorded run. */
export const RecordedPage = z.object({
  name: z.string(),
  urls: z.array(z.string()),
  base64: z.string(),
  text: z.string().optional(),
  binary: z.boolean().optional(),
});
export type RecordedPage = z.infer<typeof RecordedPage>;

/** The models' side of a run, as `--record` writes it. */
export const Recording = z.object({
  format: z.literal("errand-recording"),
  version: z.literal(1),
  /** Where the replies came from. Shown with every replay. */
  note: z.string().optional(),
  lineup: ModelAssignments,
  /** The seed of an audit's samples. */
  seed: Name.optional(),
  /**
   * The replies of each agent, one for each step. `cue` is the hash of the input that the model replied to. A step
   * without a `cue` fits any input.
   */
  steps: z.record(z.string(), z.array(z.object({ cue: z.string().optional(), reply: Reply, charge: Charge }))),
  /** The summaries of each agent, in order. */
  summaries: z.record(z.string(), z.array(ModelOutcome)).optional(),
  /** What OCR read in each scanned input, by the hash of its bytes. A replay then needs no tesseract. */
  scans: z.record(z.string(), z.string()).optional(),
  /** The inputs that were given as URLs. */
  pages: z.array(RecordedPage).optional(),
  /** The calls to `fetch` that went to the web, in order. Each has a page or an error. */
  fetches: z
    .array(z.object({ url: z.string(), page: RecordedPage.optional(), error: z.string().optional() }))
    .optional(),
});
export type Recording = z.infer<typeof Recording>;
