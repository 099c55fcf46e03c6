import type { z } from "zod";
import type { Agent } from "../agent.ts";

/** The model's call cannot be carried out. The message goes back to it, so it says what to do instead. */
export class ToolError extends Error {}

export interface Tool<Arguments = unknown> {
  description: string;
  parameters: z.ZodType<Arguments>;
  /** What one agent is shown in place of the above. Its calls are still read by `parameters`. */
  tailor?(agent: Agent): Promise<Partial<Pick<Tool, "description" | "parameters">>>;
  /** `key` names the call within its agent. After a crash a call runs again, on the same files. */
  run(args: Arguments, agent: Agent, key: string): Promise<string>;
}

/** Infers the arguments' type from the schema. */
export const tool = <Arguments>(definition: Tool<Arguments>): Tool<Arguments> => definition;
