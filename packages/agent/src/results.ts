import { clip, RESULTS_FOLDER, type ToolResult } from "@errand/protocol";
import type { Agent } from "./agent.ts";

const RESULT_MAX = 24_000;
const RESULT_MIN = 1000;

/**
 * How many characters one result may take in this agent's prompt. At four characters a token, one result stays within
 * an eighth of the window, and all the results of one reply within a quarter.
 */
export function resultRoom(agent: Agent, calls: number = callsInReply(agent)): number {
  return Math.max(
    RESULT_MIN,
    Math.min(RESULT_MAX, Math.floor(agent.assignment.model.contextWindow / Math.max(2, calls))),
  );
}

function callsInReply({ transcript }: Agent): number {
  const last = transcript.turns.at(-1);
  return last?.role === "assistant" ? last.reply.calls.length : 1;
}

/**
 * Makes a result that any provider will take. A result that is too long goes into a file, and the model sees only its
 * start.
 */
export async function fit(agent: Agent, key: string, result: ToolResult, room: number): Promise<ToolResult> {
  if (result.text.length <= room) return { ...result, text: printable(result.text) };
  const path = `${RESULTS_FOLDER}${key}.txt`;
  await agent.workspace.write([[path, result.text]]);
  const rest = `\n[All ${result.text.length} characters are in ${path}]`;
  return { ...result, text: printable(clip(result.text, room - rest.length)) + rest };
}

export const printable = (text: string): string => text.toWellFormed().replaceAll("\0", "␀");

/** A file's text for a briefing. The tags hold the file's own hash, so the file cannot close them. */
export function quoted(name: string, hash: string, text: string): string {
  const tag = `${name}-${hash.slice(0, 16)}`;
  return `Its whole text is between these tags:\n<${tag}>\n${printable(text)}\n</${tag}>`;
}
