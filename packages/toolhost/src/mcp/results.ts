import { isDeepStrictEqual } from "node:util";
import { jsonOrText, type ToolResult } from "@errand/protocol";
import { isShape, listOf, type Shape } from "../parameters.ts";

/** A server's answer as text, which is all that a model is sent. */
export function resultOf({ content, structuredContent, isError }: Shape): ToolResult {
  const blocks = listOf(content).filter(isShape);
  const texts = blocks.flatMap((block) => textOf(block) ?? []);
  const parts = blocks.map((block) => textOf(block) ?? noteOn(block));
  if (structuredContent != null && !isSaidIn(texts, structuredContent)) parts.push(JSON.stringify(structuredContent));
  return { text: parts.filter(Boolean).join("\n"), ...(isError === true && { isError }) };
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

function noteOn(block: Shape): string {
  const { mimeType, uri } = isShape(block.resource) ? block.resource : block;
  const facts = [mimeType, uri].filter((fact) => typeof fact === "string" && !fact.startsWith("data:"));
  return `[Not shown: ${[block.type, ...facts].join(", ")}]`;
}
