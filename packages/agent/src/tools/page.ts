import { clip, type FileRef, type ToolResult, textOf } from "@errand/protocol";
import type { Agent } from "../agent.ts";
import { resultRoom } from "../results.ts";
import { describeFiles } from "./files.ts";

const PREVIEW_MAX = 4000;

/** Gives an agent a fetched page as a file. The model reads the page's path and the start of its text. */
export async function receivePage(agent: Agent, path: string, ref: FileRef): Promise<ToolResult> {
  agent.workspace.change([[path, ref]]);
  const saved = `Saved as ${describeFiles(agent, [path], 1)}`;
  if (!textOf(ref)) return { text: saved };

  const room = Math.min(PREVIEW_MAX, Math.floor(resultRoom(agent) / 2));
  const whole = await agent.workspace.blobs.get(ref);
  const isHtml = path.endsWith(".html") && !ref.binary;
  const text = isHtml ? (await import("./preview.ts")).previewOf(whole, ref.urls?.at(-1) ?? "", room + 1) : whole;
  if (!text.trim()) return { text: `${saved}\nIt shows no text${isHtml ? ", though its scripts may hold some" : ""}.` };
  const heading = `${text.length > room ? "The start of its" : "Its"} text${isHtml ? ", without the markup" : ""}:`;
  return { text: `${saved}\n${heading}\n\n${clip(text, room)}` };
}
