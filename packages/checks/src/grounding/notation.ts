/* What the characters beside a figure say about it. `before` and `after` are a few characters of searchable text. */
import { EDGE } from "./text.ts";

const CURRENCY = `\\p{Sc}|\\b(?:${Intl.supportedValuesOf("currency").join("|")})\\b`;
const CURRENCY_BEFORE = new RegExp(`(${CURRENCY})[ \\t]{0,3}[-−]?$`, "u");
const CURRENCY_AFTER = new RegExp(`^[ \\t]{0,3}(${CURRENCY})(?!\\d)`, "u");

/** How many characters on each side these functions need. */
export const NEIGHBOURS = 12;

export const currencyOf = (before: string, after: string): string | undefined =>
  (CURRENCY_BEFORE.exec(before) ?? CURRENCY_AFTER.exec(after))?.[1];

/** As in .75, but not in No.75. */
export const isFraction = (before: string): boolean => before.endsWith(".") && /(?:^|[^\p{L}\d.)])\.$/u.test(before);

/** Whether commas part values here, as in `Müller,4,8` or `[1,234]`. */
export const isInList = (before: string, after: string): boolean =>
  /(?:\[|[^\d\s],)-?$/.test(before) || /^,[^\d\s]/.test(after);

/** The signs that a figure may have. */
export function signsOf(before: string, after: string): number[] {
  // Accounts put a loss in brackets. Prose does so with an aside, but not straight after a caption.
  if (after.startsWith(")") && /\(\p{Sc}?$/u.test(before)) return /:[ \t]{0,3}\(\p{Sc}$/u.test(before) ? [-1] : [1, -1];
  // They also mark a credit after its figure, and an invoice may state that credit as a positive amount.
  if (/^(?: ?CR\b|-(?![ \t]{0,3}[\p{Sc}\d]|[\p{L}-]))/u.test(after) && !/[-−–]\p{Sc}?$/u.test(before)) return [1, -1];
  const found = /[-−–]/.test(before) && /^(.*)([-−–])(\t?(?:\p{Sc} ?)?\t?)$/su.exec(before);
  if (!found) return [1];
  const [, left = "", dash, gap = ""] = found;
  // A hyphen within a word, a date or a range: 10-20, 10€-20€.
  if (/(?:[\p{L}\d]|\d[%\p{Sc}]|\d [%€])$/u.test(left)) return [1];
  const isDiscount = /^ ?%/.test(after);
  // A dash in an element of its own may stand for an empty cell.
  const standsAlone = dash !== "−" && gap.startsWith(EDGE);
  // $10 -$20. From one element to the next, only an en dash is taken for a range.
  const isRange = gap !== "" && /\p{Sc}[\d.,]+k?[ \t]$/u.test(left) && (dash === "–" || left.endsWith(" "));
  return isDiscount || standsAlone || isRange ? [1, -1] : [-1];
}
