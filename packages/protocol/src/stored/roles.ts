import { z } from "zod";

/**
 * "first-tier" is the cheap model that tries first in a cascade. It runs in a pool, but ends as a parent does. A "judge"
 * holds one output to one rubric, and runs in the parent service. A "row" agent answers one chunk of a task's
 * `rows`, with the first pool's model or with the parent's. An "llm" agent answers one `llm()` call of a code session.
 */
export const AgentRole = z.enum(["parent", "worker", "first-tier", "judge", "row", "llm"]);
export type AgentRole = z.infer<typeof AgentRole>;

/**
 * An agent's role. The first release stored and sent no `role`, but an agent's pool and tools tell that release's three
 * roles apart.
 */
export function roleIn({ role, pool, tools }: { role?: AgentRole; pool?: string; tools: string[] }): AgentRole {
  return role ?? (pool === undefined ? "parent" : tools.includes("report") ? "worker" : "first-tier");
}

/** The roles that a task can give settings to. */
export const PUBLIC_ROLES = ["parent", "worker"] as const;
export type PublicRole = (typeof PUBLIC_ROLES)[number];

/** Whether an agent works on the task's whole goal, and so has the task's memory and the last word. */
export const ownsGoal = (role: AgentRole): boolean => role === "parent" || role === "first-tier";
