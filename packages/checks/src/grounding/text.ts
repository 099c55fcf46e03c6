/*
 * In the searchable text of the inputs, four characters stand between the words: a space for any whitespace, an EDGE where
 * an element starts or ends, a BREAK that no value may cross, and a GROUP for a space that parts the thousands of one number.
 */
export const EDGE = "\t";
export const BREAK = "\n";
const GROUP = "\v";

/** Searchable text of one kind, which says how its numbers are written. `code` is a page's attributes and scripts. */
export interface Passage {
  kind: "prose" | "column" | "code" | "json";
  text: string;
}

/** A space that may not break, or any space before 000. */
const THOUSANDS_SPACE = /(?:[\u00a0\u2009\u202f]| (?=000))(?<=(?<![\d.,])\d{1,3}.)(?=\d{3}(?!\d))/;
const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** Collapses whitespace, and drops the differences that a reader cannot see. */
export function plain(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .replace(INVISIBLE, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .normalize();
}

export const searchable = (text: string): string =>
  THOUSANDS_SPACE.test(text) ? text.split(THOUSANDS_SPACE).map(plain).join(GROUP) : plain(text);
