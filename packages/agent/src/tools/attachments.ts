import { type Attachment, count, type Image, RESULTS_FOLDER, type ToolResult } from "@errand/protocol";
import { fileTypeFromBuffer } from "file-type";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { show } from "./view.ts";

/** Saves what a tool returned beside its text as files, and shows the model those that are images. */
export async function withAttachments(
  agent: Agent,
  key: string,
  result: ToolResult,
  attachments: Attachment[],
): Promise<ToolResult> {
  const lines = [result.text];
  const images: Image[] = [];
  for (const [index, { file: ref, mediaType }] of attachments.entries()) {
    // A tool may give the wrong media type, or none.
    const found = await fileTypeFromBuffer(await agent.workspace.blobs.bytes(ref)).catch(() => undefined);
    const extension = found?.ext ?? /\/([a-z]{2,4})(?:$|[+;])/.exec(mediaType)?.[1] ?? (ref.binary ? "bin" : "txt");
    const path = `${RESULTS_FOLDER}${key}-${index + 1}.${extension}`;
    agent.workspace.change([[path, ref]]);
    lines.push(`[Saved as ${path} (${count(ref.size, "byte")})]`);
    if (!ref.binary || !(found?.mime ?? mediaType).startsWith("image/")) continue;
    try {
      const shown = await show(agent, { path, ref }, 1, images);
      lines.push(`[Shown: ${shown.text}]`);
      images.push(...shown.images);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      lines.push(`[${error.message}]`);
    }
  }
  return { ...result, text: lines.join("\n"), ...(images.length > 0 && { images }) };
}
