/*
 * The searchable text of the inputs is one string, in which three characters stand between the words:
 * a space for any whitespace, an EDGE where an element starts or ends, and a BREAK that no value may cross.
 */
export const EDGE = "\t";
export const BREAK = "\n";

const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** Collapses whitespace, and drops the differences that a reader cannot see. */
export function plain(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .replace(INVISIBLE, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .normalize();
}
