import type { ToolResult } from "@errand/protocol";
import type { z } from "zod";
import type { Agent } from "../agent.ts";

export interface Tool<Arguments = unknown> {
  description: string;
  parameters: z.ZodType<Arguments>;
  /**
   * The description and parameters that one agent is shown instead. The agent's calls are still parsed with
   * `parameters`.
   */
  tailor?(agent: Agent): Promise<Partial<Pick<Tool, "description" | "parameters">>>;
  /** `key` names the call within its agent. After a crash a call runs again, on the same files. */
  run(args: Arguments, agent: Agent, key: string): Promise<string | ToolResult>;
}

/** Infers the arguments' type from the schema. */
export const tool = <Arguments>(definition: Tool<Arguments>): Tool<Arguments> => definition;
