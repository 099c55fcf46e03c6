import { distance } from "fastest-levenshtein";

/** At most `length` characters, never ending in half of a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, Math.max(0, length - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** "1 record", "1,200 records". */
export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en-US")} ${number === 1 ? noun : plural}`;
}

/** The known word most like `word`, if there is any. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const wanted = word.slice(0, 200).toLowerCase();
  let best: { word: string; distance: number } | undefined;
  for (const candidate of known) {
    const edits = distance(wanted, candidate.toLowerCase());
    if (!best || edits < best.distance) best = { word: candidate, distance: edits };
  }
  return best?.word;
}

/** The known word that `word` may be a misspelling of: about a third of its letters differ, or it only adds or lacks an ending. */
export function misspelt(word: string, known: Iterable<string>): string | undefined {
  const fold = (text: string): string => text.toLowerCase().replaceAll(/[-_ ]/g, "");
  const written = fold(word);
  const isClose = (other: string): boolean =>
    distance(written, other) <= Math.ceil(other.length / 3) ||
    (Math.min(written.length, other.length) >= 3 && (other.startsWith(written) || written.startsWith(other)));
  return nearest(
    word,
    [...known].filter((candidate) => isClose(fold(candidate))),
  );
}

/** Whether a JSON value has more than `depth` levels. */
export const nestsPast = (value: unknown, depth: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth === 0 || Object.values(value).some((v) => nestsPast(v, depth - 1)));

/** Node has these from 22 on, and TypeScript does not declare them yet. */
export const { rawJSON, isRawJSON } = JSON as JSON & {
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
};

/** As many digits as a double may round. */
const LONG_NUMBER = /\d[\d.]{15}/;
/** A reviver is slow, so it runs only if the text may hold a long number. The digits inside a hash do not count. */
const MAY_HOLD_LONG_NUMBER = /(^|[\s:,[-])\d[\d.]{15}/;

/** Like `JSON.parse`, for what is only passed on: `JSON.stringify` gives back every digit of a long number. */
export function parseExactly(text: string): unknown {
  const keep = (_: string, value: unknown, { source = "" }: { source?: string } = {}): unknown =>
    typeof value === "number" && LONG_NUMBER.test(source) && source !== `${value}` ? rawJSON(source) : value;
  return JSON.parse(text, MAY_HOLD_LONG_NUMBER.test(text) ? keep : undefined);
}

/** Whether `parseExactly` has kept this number as it was written. */
export const isLongNumber = (value: unknown): boolean => isRawJSON(value);

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value of a text that is JSON, or else the text. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
