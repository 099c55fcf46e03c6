import { readingsOf } from "../numbers.ts";
import { isFraction, isInList, NEIGHBOURS, signsOf } from "./notation.ts";

/** How much text beside a match is looked at. */
const REACH = 40;

const AMOUNT = /^([-−–]?\s*\p{Sc}?\s*)(\d[\d.,'’\v]*)[\d\s]*\S{0,3}$/u;

// Scripts that do not put spaces between words, or that join particles to them.
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

export const OTHER = 0;
const LETTER = 1;
const DIGIT = 2;
const MARK = 3;

/** By UTF-16 unit. The second half of a surrogate pair counts as a mark, since nothing may start there. */
const KINDS = Uint8Array.from({ length: 0x10000 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[\p{Mn}\p{Mc}\udc00-\udfff]/u.test(character) && !/\p{Variation_Selector}/u.test(character)) return MARK;
  if (/\p{Nd}/u.test(character)) return DIGIT;
  return /\p{L}/u.test(character) && !UNSPACED.test(character) ? LETTER : OTHER;
});

export const kindAt = (text: string, at: number): number => KINDS[text.charCodeAt(at)] ?? OTHER;

/** Whether `at` lies between two letters of a word or two digits of a number. */
export function isInsideWord(text: string, at: number): boolean {
  const after = kindAt(text, at);
  if (after === OTHER) return false;
  const before = kindAt(text, at - 1);
  if (after === MARK) return text.charCodeAt(at - 1) > 32;
  return before === after || (before === MARK && after === LETTER && kindAt(text, at - 2) === LETTER);
}

/** Whether the match from `start` to `end` leaves behind part of a number, or of a code such as 5bb2a78d. */
export function isCut(text: string, start: number, end: number): boolean {
  const match = text.slice(start, end);
  const isCode = (run: string | undefined): boolean => run !== undefined && /\d/.test(run) && /[a-z]/i.test(run);
  const continues = (at: number): boolean => /[a-z\d]/i.test(text.charAt(at));
  if (continues(start - 1) && isCode(/^[a-z\d]+/i.exec(match)?.[0])) return true;
  if (continues(end) && isCode(/[a-z\d]+$/i.exec(match.slice(-REACH))?.[0])) return true;
  return splitsNumber(text, start) || splitsNumber(text, end) || misreadsAmount(text, start, end);
}

/** Whether an amount, such as "$120.50" or "4 °C", leaves behind its minus sign or its point, or takes a hyphen for a sign. */
function misreadsAmount(text: string, start: number, end: number): boolean {
  const [, lead, figure] = (end - start <= REACH && AMOUNT.exec(text.slice(start, end))) || [];
  if (lead === undefined || figure === undefined) return false;
  const at = start + lead.length;
  const before = text.slice(Math.max(0, at - NEIGHBOURS), at);
  const signs = signsOf(before, text.slice(at + figure.length, at + figure.length + NEIGHBOURS));
  return isFraction(before) || !signs.includes(/[-−–]/.test(lead) ? -1 : 1);
}

/** "349" cuts "349,95", but "2015" does not cut "20.02.2015", which is not one number. */
function splitsNumber(text: string, at: number): boolean {
  if (!/\d[.,'’\v]\d/.test(text.slice(Math.max(0, at - 2), at + 2))) return false;
  const before = /\d[\d.,'’\v]*$/.exec(text.slice(Math.max(0, at - REACH), at))?.[0];
  const after = /^[\d.,'’\v]*\d/.exec(text.slice(at, at + REACH))?.[0];
  if (before === undefined || after === undefined) return false;
  const [from, to] = [at - before.length, at + after.length];
  const isAtComma = before.endsWith(",") || after.startsWith(",");
  if (isAtComma && isInList(text.slice(Math.max(0, from - NEIGHBOURS), from), text.slice(to, to + NEIGHBOURS)))
    return false;
  const { point, comma } = readingsOf(before + after);
  return (point ?? comma) !== undefined;
}

/** Whether the match is part of a longer address. A price's unit, as in 5/month, is not. */
export function isPartOfLink(text: string, start: number, end: number): boolean {
  const isUnit = text[start] === "/" && /(?:^|\s)\p{Sc}?[\d.,]+$/u.test(text.slice(Math.max(0, start - REACH), start));
  const goesBack = !isUnit && /[\w/.%=&?#~-]/.test(text.charAt(start - 1));
  return goesBack || /^(?:[\w/%=&#~…-]|[.?]\w|\.\.)/.test(text.slice(end, end + 2));
}
