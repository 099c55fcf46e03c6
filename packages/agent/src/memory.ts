import { MEMORY_FOLDER, type ToolResult } from "@errand/protocol";
import type { Agent } from "./agent.ts";

/**
 * Has the guard save what a call changed under `memory/`. If a file could not be saved as written, the call's result
 * becomes an error.
 */
export async function saveMemory(agent: Agent, result: ToolResult): Promise<ToolResult> {
  const { workspace } = agent;
  if (!agent.remembers) return result;
  const changes = workspace.changes.filter(([path]) => path.startsWith(MEMORY_FOLDER));
  if (changes.length === 0) return result;
  const answer = await agent.ask("remember", { changes });
  workspace.change(answer.changes);
  return answer.notices.length > 0 ? { text: [...answer.notices, result.text].join("\n"), isError: true } : result;
}
