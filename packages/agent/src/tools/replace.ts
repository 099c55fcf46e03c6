import { ToolError } from "../errors.ts";

const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

/**
 * Replaces the one occurrence of `old` in a file's text. A model writes \n whatever the file has, so the search ignores
 * the kind of line end, and the new lines take the line end of the line in which they start.
 */
export function replaceOnce(path: string, text: string, old: string, replacement: string): string {
  // Line ends are taken literally if the edit changes only them, or if `old` ends in the middle of a CRLF.
  const isLiteral = withLf(old) === withLf(replacement) || old.endsWith("\r");
  const [within, wanted] = isLiteral ? [text, old] : [withLf(text), withLf(old)];
  const parts = within.split(wanted);
  if (parts.length === 1) throw new ToolError(`old does not occur in ${path}. It must match exactly, spaces included.`);
  if (parts.length > 2)
    throw new ToolError(`old occurs ${parts.length - 1} times in ${path}. Include more of its surroundings.`);
  if (isLiteral) return parts.join(replacement);

  const at = within.indexOf(wanted);
  const [start, end] = [offsetIn(text, at), offsetIn(text, at + wanted.length)];
  const next = text.indexOf("\n", start);
  const lineFeed = next < 0 ? text.lastIndexOf("\n") : next;
  const lineEnd = text[lineFeed - 1] === "\r" ? "\r\n" : "\n";
  const lines = lineFeed < 0 ? replacement : withLf(replacement).replaceAll("\n", lineEnd);
  return text.slice(0, start) + lines + text.slice(end);
}

/** Converts an offset in `withLf(text)` to an offset in `text`. */
function offsetIn(text: string, place: number): number {
  let offset = place;
  for (const { index } of text.matchAll(/\r\n/g)) if (index < offset) offset++;
  return offset;
}
