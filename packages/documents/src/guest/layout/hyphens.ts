import type { Block } from "../../text.ts";

const BROKEN_WORD = /(?<!\p{L})(\p{L}+)([-\u00ad])\n(\p{Ll}+)(\S*)[ \n]?/gu;

/**
 * Joins the words that are broken at the ends of lines. A hyphen goes if the document elsewhere spells the word without
 * it. A word that occurs nowhere else is treated as most of the others are.
 */
export function mendHyphens(pages: Block[][]): Block[][] {
  const text = pages.flat(3).join("\n\n").toLowerCase();
  const breaks = [...text.matchAll(BROKEN_WORD)];
  const words = new Set(breaks.length > 0 ? text.match(/\p{L}+(?:-\p{L}+)?/gu) : []);
  const vote = (head = "", tail = ""): number => Number(words.has(head + tail)) - Number(words.has(`${head}-${tail}`));
  const usual = breaks.reduce((sum, [, head, , tail]) => sum + vote(head, tail), 0) / breaks.length > 0.2 ? 1 : -1;
  const mend = (lines: string): string =>
    lines.replace(BROKEN_WORD, (_, head: string, hyphen: string, tail: string, rest: string) => {
      const isSoft = hyphen !== "-" || (vote(head.toLowerCase(), tail) || usual) > 0;
      return `${head}${isSoft ? "" : "-"}${tail}${rest}\n`;
    });
  return pages.map((blocks) => blocks.map((block) => (typeof block === "string" ? mend(block) : block)));
}
