import { type Asked, place } from "./paging.ts";

export const CHARACTERS_A_PAGE = 100_000;
const MATCHES_MAX = 100;
const CONTEXT_LENGTH = 80;

/** A place where a text has what was searched for. */
export interface Match {
  /** In characters from the start of the whole text. */
  at: number;
  line: number;
  before: string;
  marked: string;
  after: string;
}

/** One part of a text, and where a search finds its phrase in the whole text. */
export interface Excerpt {
  text: string;
  page: number;
  pages: number;
  /** Present if the text has other parts. `start` and `length` are in characters. */
  part?: { start: number; length: number; firstLine: number; lastLine: number; lines: number };
  found?: { first: Match[]; total: number };
}

/** If a character is asked for with `at`, this gives the part that holds that character. */
export function excerptOf(whole: string, { page: wanted, at, search }: Asked): Excerpt {
  const { page, pages } = place(whole.length, CHARACTERS_A_PAGE, at ? Number(at) / CHARACTERS_A_PAGE + 1 : wanted);
  // A part never ends between the halves of a character.
  const cut = (index: number): number => index - Number(/[\uDC00-\uDFFF]/.test(whole[index] ?? ""));
  const [start, end] = [cut((page - 1) * CHARACTERS_A_PAGE), Math.min(whole.length, cut(page * CHARACTERS_A_PAGE))];
  const excerpt = { text: whole.slice(start, end), page, pages, found: findIn(whole, search) };
  if (pages === 1) return excerpt;
  const lineAt = lineCounter(whole);
  const [firstLine, lastLine, lines] = [lineAt(start), lineAt(end - 1), lineAt(whole.length - 1)];
  return { ...excerpt, part: { start, length: whole.length, firstLine, lastLine, lines } };
}

export function findIn(whole: string, search = ""): Excerpt["found"] {
  const phrase = search.trim();
  if (!phrase) return undefined;
  const lineAt = lineCounter(whole);
  const slice = (from: number, to: number): string => whole.slice(Math.max(0, from), to).toWellFormed();
  const first: Match[] = [];
  let total = 0;
  for (const { index: at, 0: marked } of whole.matchAll(
    new RegExp(phrase.replace(/[$()*+.?[-^{-}]/g, "\\$&"), "giu"),
  )) {
    if (++total > MATCHES_MAX) continue;
    const end = at + marked.length;
    const before = slice(at - CONTEXT_LENGTH, at).replace(/^.*\n/s, "");
    first.push({ at, line: lineAt(at), before, marked, after: slice(end, end + CONTEXT_LENGTH).replace(/\n.*$/s, "") });
  }
  return { first, total };
}

/** Gives the line of a character. The characters must be asked for in order. */
function lineCounter(text: string): (at: number) => number {
  let [line, end] = [1, text.indexOf("\n")];
  return (at) => {
    for (; end !== -1 && end < at; line++) end = text.indexOf("\n", end + 1);
    return line;
  };
}
