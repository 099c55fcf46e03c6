import { serveAgents } from "@errand/agent";
import type { Service } from "@errand/bus";

/** A parent that waits for workers is parked and takes no slot, so this bounds only the parents that are at work. */
const CONCURRENCY = 256;

/** Runs the root agent of each run. */
export const parent =
  (env: NodeJS.ProcessEnv): Service =>
  (context) =>
    serveAgents(context, { pool: undefined, concurrency: () => CONCURRENCY, env });
