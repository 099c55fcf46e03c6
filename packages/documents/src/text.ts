/* How a document's text is written. docs/documents.md describes the form, and the checks read it back. */
import { TEXT_CHARS_MAX } from "./limits.ts";
import { tooLarge } from "./unreadable.ts";

/** Lines of text, or a table's rows. */
export type Block = string | string[][];

/** A page, a sheet, a slide or the like. `mark` is what stands between the brackets of its first line. */
export interface Section {
  mark?: string;
  blocks: Block[];
}

/** A line of the document's own that would pass for a mark or for a table's row. */
const LOOKALIKE = /^(?=\||\[(?:Page|Sheet|Slide|Header|Footer|Body|Notes|Comments)\b.*\]$)/gm;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export const oneLine = (text: string): string => text.replace(/\s*[\p{Cc}\u2028\u2029]\s*| {2,}/gu, " ").trim();

/** Keeps a footnote's number or a power from joining the figure before it. */
export const raised = (text: string): string => text.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));

/** A link's address follows its words, unless the words are the address. */
export function linked(text: string, address: string | undefined): string {
  if (!address || !/^(?:https?|mailto|tel|ftp):/i.test(address)) return text;
  if (address.replace(/^mailto:|\/$/g, "") === text.trim().replace(/\/$/, "")) return text;
  return text.replace(/\s*$/, (space) => ` <${address.replace(/[\s<>|]/g, encodeURIComponent)}>${space}`);
}

export const flatten = (blocks: Block[]): string => oneLine(blocks.flat(2).join(" "));

export function write(sections: Section[]): string {
  const parts: string[] = [];
  let length = 0;
  const spend = (text: string): string => {
    length += text.length;
    if (length > TEXT_CHARS_MAX) throw tooLarge(`its text has more than ${TEXT_CHARS_MAX / 1e6} million characters`);
    return text;
  };
  for (const { mark, blocks } of sections) {
    const texts = blocks.map((block) => (typeof block === "string" ? spend(linesOf(block)) : tableOf(block, spend)));
    const text = texts.filter(Boolean).join("\n\n");
    parts.push(mark === undefined ? text : `[${oneLine(mark)}]\n${text}`.trimEnd());
  }
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

const linesOf = (text: string): string =>
  text
    .replace(/\r\n?|[\v\f\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n")
    .replace(LOOKALIKE, " ");

function tableOf(rows: string[][], spend: (text: string) => string): string {
  const filled = rows.filter((row) => row.some((cell) => cell.trim()));
  const width = filled.reduce((most, row) => Math.max(most, row.length), 0);
  const lineOf = (row: string[]): string => {
    const cells = Array.from({ length: width }, (_, at) => oneLine(row[at] ?? "").replaceAll("|", "\\|"));
    return spend(`| ${cells.join(" | ")} |`);
  };
  return filled.map((row, at) => (at === 0 ? `${lineOf(row)}\n|${"---|".repeat(width)}` : lineOf(row))).join("\n");
}
