import { z } from "zod";
import { Nanos } from "./money.ts";

/** Who started a run over HTTP, and how. */
export const Caller = z.object({
  /** The token's name in the config, and never its value. */
  token: z.string(),
  /** The task's name under `tasks` in the config. */
  task: z.string(),
  /** The most that all the token's runs may spend in a day. */
  dayNanos: Nanos.optional(),
  /** The hash of the request, which tells a repeat from another use of its key. */
  request: z.string(),
  traceparent: z.string().optional(),
});
export type Caller = z.infer<typeof Caller>;
