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
/** Any whitespace but a single space. In a long text, a match for each word would take many times the text's memory. */
const ODD_SPACE = /[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu;

/** Collapses whitespace, and drops the differences that a reader cannot see. */
export function plain(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text.replace(INVISIBLE, "").replace(ODD_SPACE, " ").normalize();
}

export const searchable = (text: string): string =>
  THOUSANDS_SPACE.test(text) ? text.split(THOUSANDS_SPACE).map(plain).join(GROUP) : plain(text);

const PIECES_JOINED = 4096;

/** In V8, every part of a page with one character beyond Latin-1 has two bytes for each character. A copy need not. */
const narrowed = (text: string): string =>
  /[\u0100-\uffff]/.test(text) ? text : Buffer.from(text, "latin1").toString("latin1");

/** Gathers a text from millions of small pieces. In a list, or joined by `+`, each piece would cost more than its characters. */
export class TextBuilder {
  /** Of the pieces alone. */
  length = 0;
  readonly #separator: string;
  #joined: string[] = [];
  readonly #pieces: string[] = [];

  constructor(separator = "") {
    this.#separator = separator;
  }

  add(piece: string): void {
    if (this.#pieces.length === PIECES_JOINED)
      this.#joined.push(narrowed(this.#pieces.splice(0).join(this.#separator)));
    this.#pieces.push(piece);
    this.length += piece.length;
  }

  /** Gives the pieces with the separator between them, and starts afresh. */
  take(): string {
    const text = this.#joined.concat(this.#pieces.splice(0)).join(this.#separator);
    [this.#joined, this.length] = [[], 0];
    return text;
  }
}
