import { clip, RESULTS_FOLDER, type ToolResult } from "@errand/protocol";
import type { Agent } from "./agent.ts";

const RESULT_MAX = 24_000;
/** Of a context window's tokens, as characters: about an eighth of it. */
const WINDOW_SHARE = 0.5;

/** How many characters one result may take in this agent's prompt. */
export function resultRoom(agent: Agent): number {
  return Math.min(RESULT_MAX, Math.floor(agent.assignment.model.contextWindow * WINDOW_SHARE));
}

/** A result that any provider will take. One that is too long goes into a file, and its start stands for it. */
export async function fit(agent: Agent, key: string, result: ToolResult, room: number): Promise<ToolResult> {
  if (result.text.length <= room) return { ...result, text: printable(result.text) };
  const path = `${RESULTS_FOLDER}${key}.txt`;
  await agent.workspace.write([[path, result.text]]);
  const rest = `\n[All ${result.text.length} characters are in ${path}]`;
  return { ...result, text: printable(clip(result.text, room - rest.length)) + rest };
}

const printable = (text: string): string => text.toWellFormed().replaceAll("\0", "␀");
