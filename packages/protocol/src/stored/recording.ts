import { z } from "zod";
import { Charge, ModelOutcome, Reply } from "./model.ts";
import { ModelAssignments } from "./model-assignments.ts";

/** The models' side of a run, as `--record` writes it. */
export const Recording = z.object({
  format: z.literal("errand-recording"),
  version: z.literal(1),
  /** Where the replies came from. Shown with every replay. */
  note: z.string().optional(),
  lineup: ModelAssignments,
  /**
   * The replies of each agent, one for each step. `cue` is the hash of the input that the model replied to. A step
   * without a `cue` fits any input.
   */
  steps: z.record(z.string(), z.array(z.object({ cue: z.string().optional(), reply: Reply, charge: Charge }))),
  /** The summaries of each agent, in order. */
  summaries: z.record(z.string(), z.array(ModelOutcome)).optional(),
});
export type Recording = z.infer<typeof Recording>;
