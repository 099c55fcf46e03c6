import { z } from "zod";
import { Language, Name } from "./config.ts";
import { Model } from "./model.ts";

export const Pool = z.object({
  name: Name,
  description: z.string().optional(),
  model: Model,
  /** What its workers may run. Absent for all that their machine can. */
  languages: z.array(Language).optional(),
});
export type Pool = z.infer<typeof Pool>;

/** Which model plays which part. The first pool is the default. */
export const Lineup = z.object({
  parent: Model,
  pools: z.array(Pool),
  /** Who writes a role's summaries, where that is not the agent's own model. */
  summarizers: z.object({ parent: Model, worker: Model }).partial().optional(),
});
export type Lineup = z.infer<typeof Lineup>;
