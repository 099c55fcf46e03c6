import { z } from "zod";

/** "first-tier" is the cheap model that tries first in a cascade. It runs in a pool, but ends as a parent does. */
export const AgentRole = z.enum(["parent", "worker", "first-tier"]);
export type AgentRole = z.infer<typeof AgentRole>;

/**
 * An agent's role. The first release stored and sent no `role`, but an agent's pool and tools tell that release's three
 * roles apart.
 */
export function roleIn({ role, pool, tools }: { role?: AgentRole; pool?: string; tools: string[] }): AgentRole {
  return role ?? (pool === undefined ? "parent" : tools.includes("report") ? "worker" : "first-tier");
}

/** The roles that a task, a summary and a metric can name. */
export const PUBLIC_ROLES = ["parent", "worker"] as const;
export type PublicRole = (typeof PUBLIC_ROLES)[number];
