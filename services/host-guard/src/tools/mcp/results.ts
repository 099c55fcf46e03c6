import type { ToolResult } from "@errand/protocol";
import { isShape, listOf, type Shape } from "../parameters.ts";

/** A server's answer as text, which is all that a model is sent. */
export function resultOf({ content, structuredContent, isError }: Shape): ToolResult {
  const blocks = listOf(content).filter(isShape);
  const hasText = blocks.some((block) => textOf(block)?.trim());
  const parts = blocks.map((block) => textOf(block) ?? noteOn(block));
  if (!hasText && structuredContent !== undefined) parts.unshift(JSON.stringify(structuredContent));
  return { text: parts.filter(Boolean).join("\n"), ...(isError === true && { isError }) };
}

function textOf({ text, resource }: Shape): string | undefined {
  const found = isShape(resource) ? resource.text : text;
  return typeof found === "string" ? found : undefined;
}

function noteOn(block: Shape): string {
  const { mimeType, uri } = isShape(block.resource) ? block.resource : block;
  const facts = [mimeType, uri].filter((fact) => typeof fact === "string" && !fact.startsWith("data:"));
  return `[Not shown: ${[block.type, ...facts].join(", ")}]`;
}
