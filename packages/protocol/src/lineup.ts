import { z } from "zod";
import { Name } from "./config.ts";
import { Model } from "./model.ts";

export const Pool = z.object({ name: Name, description: z.string().optional(), model: Model });
export type Pool = z.infer<typeof Pool>;

/** Which model plays which part. The first pool is the default. */
export const Lineup = z.object({ parent: Model, pools: z.array(Pool) });
export type Lineup = z.infer<typeof Lineup>;
