import { z } from "zod";
import { Nanos } from "./money.ts";

/** The batch that a run is one of. With `nanos`, all its runs together may spend no more. */
export const Membership = z.object({ id: z.string(), nanos: Nanos.optional() });
export type Membership = z.infer<typeof Membership>;
