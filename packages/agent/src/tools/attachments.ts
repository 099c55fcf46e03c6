import { isImage } from "@errand/documents";
import { type Attachment, count, type Image, RESULTS_FOLDER, type ToolResult } from "@errand/protocol";
import mime from "mime";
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
    const path = `${RESULTS_FOLDER}${key}-${index + 1}.${mime.getExtension(mediaType) || "bin"}`;
    agent.workspace.change([[path, ref]]);
    lines.push(`[Saved as ${path} (${count(ref.size, "byte")})]`);
    // A tool may give the wrong media type, or none.
    if (!ref.binary || !(mediaType.startsWith("image/") || isImage(await agent.workspace.blobs.bytes(ref)))) continue;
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
