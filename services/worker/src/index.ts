import { type AgentServiceOptions, serveAgents } from "@errand/agent";
import type { Service } from "@errand/bus";

/** Runs one pool's workers. It needs only the bus, the pool's name and the provider's key: each run pins its model. */
export const worker =
  (options: AgentServiceOptions & { pool: string }): Service =>
  (context) =>
    serveAgents(context, options);
