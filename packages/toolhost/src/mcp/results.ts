import { isDeepStrictEqual } from "node:util";
import { jsonOrText } from "@errand/protocol";
import { isShape, listOf, type Shape } from "../parameters.ts";
import type { ToolOutput } from "../source.ts";

/** A server's answer as one text, with its images and other binary content beside it. */
export function resultOf({ content, structuredContent, isError }: Shape): ToolOutput {
  const blocks = listOf(content).filter(isShape);
  const texts = blocks.flatMap((block) => textOf(block) ?? []);
  const attachments = blocks.flatMap((block) => attachmentOf(block) ?? []);
  const parts = blocks.map((block) => textOf(block) ?? (attachmentOf(block) ? "" : noteOn(block)));
  if (structuredContent != null && !isSaidIn(texts, structuredContent)) parts.push(JSON.stringify(structuredContent));
  return {
    text: parts.filter(Boolean).join("\n"),
    ...(isError === true && { isError }),
    ...(attachments.length > 0 && { attachments }),
  };
}

/**
 * Whether the texts already hold the structured data, as most servers' do. Some servers wrap a plain value as `result`,
 * and give each item of a list as a text.
 */
function isSaidIn(texts: string[], data: unknown): boolean {
  const values = texts.map(jsonOrText);
  const isWrapped = isShape(data) && Object.keys(data).join() === "result";
  const forms = isWrapped ? [data, data.result] : [data];
  const sayings = [...texts, ...values, ...(texts.length > 0 ? [texts, values] : [])];
  return sayings.some((said) => forms.some((form) => isDeepStrictEqual(said, form)));
}

function textOf({ text, resource }: Shape): string | undefined {
  const found = isShape(resource) ? resource.text : text;
  return typeof found === "string" ? found : undefined;
}

function attachmentOf(block: Shape): { base64: string; mediaType: string } | undefined {
  const { data, blob = data, mimeType } = isShape(block.resource) ? block.resource : block;
  if (typeof blob !== "string") return undefined;
  // Some servers give a data URL, where the protocol asks for bare base64.
  return { base64: blob.replace(/^data:[^,]*,/, ""), mediaType: typeof mimeType === "string" ? mimeType : "" };
}

function noteOn(block: Shape): string {
  const { mimeType, uri } = isShape(block.resource) ? block.resource : block;
  const facts = [mimeType, uri].filter((fact) => typeof fact === "string" && !fact.startsWith("data:"));
  return `[Not shown: ${[block.type, ...facts].join(", ")}]`;
}
