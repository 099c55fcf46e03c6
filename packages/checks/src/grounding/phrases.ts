import { isCut, isInsideWord, isPartOfLink, kindAt, OTHER } from "./boundaries.ts";
import { BREAK, EDGE } from "./text.ts";

const SPACE_CODE = 32;
const BREAK_CODE = BREAK.charCodeAt(0);
const SEED = 0x811c9dc5;
const FILTER_BITS_PER_PREFIX = 16;
const FILTER_BITS_MAX = 2 ** 30;

type Visit = (phrase: string, start: number, end: number) => void;

const extend = (hash: number, code: number): number => Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);

/** A set of hashes that may hold a few too many. */
class Filter {
  readonly #bits: Int32Array;
  readonly #shift: number;

  constructor(entries: number) {
    const size = Math.min(FILTER_BITS_MAX, Math.max(1024, entries * FILTER_BITS_PER_PREFIX));
    this.#shift = Math.clz32(size - 1);
    this.#bits = new Int32Array(2 ** (32 - this.#shift - 5));
  }

  add(hash: number): void {
    const bit = hash >>> this.#shift;
    this.#bits[bit >>> 5] = (this.#bits[bit >>> 5] ?? 0) | (1 << bit);
  }

  has(hash: number): boolean {
    const bit = hash >>> this.#shift;
    return ((this.#bits[bit >>> 5] ?? 0) & (1 << bit)) !== 0;
  }
}

/**
 * Finds any number of phrases in one pass over a text. From the start of each word it reads on for as long as what
 * it has read begins some phrase. Spaces are left out of the hashes, since an element's edge may or may not be one.
 */
export class PhraseSearch {
  readonly #missing: Set<string>;
  readonly #byHash = new Map<number, string[]>();
  readonly #prefixes: Filter;
  readonly #wholes: Filter;
  readonly #asLinks: boolean;

  /** The phrases are plain and trimmed. With `asLinks`, part of a longer address does not count. */
  constructor(wanted: Iterable<string>, { asLinks = false } = {}) {
    const phrases = new Set(wanted);
    this.#missing = phrases;
    this.#asLinks = asLinks;
    this.#prefixes = new Filter(phrases.values().reduce((sum, phrase) => sum + phrase.length, 0));
    this.#wholes = new Filter(phrases.size);
    for (const phrase of phrases) {
      let hash = SEED;
      for (let at = 0; at < phrase.length; at++) {
        if (phrase.charCodeAt(at) === SPACE_CODE) continue;
        hash = extend(hash, phrase.charCodeAt(at));
        this.#prefixes.add(hash);
      }
      this.#wholes.add(hash);
      this.#byHash.set(hash, this.#byHash.get(hash)?.concat(phrase) ?? [phrase]);
    }
  }

  found(phrase: string): boolean {
    return !this.#missing.has(phrase);
  }

  /** With `visit`, it reports every occurrence, and `found` is not kept. */
  scan(text: string, visit?: Visit): void {
    for (let start = 0; start < text.length && this.#missing.size > 0; start++) {
      if (text.charCodeAt(start) > SPACE_CODE && !isInsideWord(text, start)) this.#readFrom(text, start, visit);
    }
  }

  #readFrom(text: string, start: number, visit: Visit | undefined): void {
    let hash = SEED;
    for (let at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === BREAK_CODE) return;
      if (code <= SPACE_CODE) continue;
      hash = extend(hash, code);
      if (!this.#prefixes.has(hash)) return;
      if (this.#wholes.has(hash) && !isInsideWord(text, at + 1)) this.#confirm(hash, text, start, at + 1, visit);
    }
  }

  #confirm(hash: number, text: string, start: number, end: number, visit: Visit | undefined): void {
    for (const phrase of this.#byHash.get(hash) ?? []) {
      if (!this.#missing.has(phrase)) continue;
      if (!spells(text.slice(start, end), phrase) || isCut(text, start, end)) continue;
      if (this.#asLinks && isPartOfLink(text, start, end)) continue;
      if (visit) visit(phrase, start, end);
      else this.#missing.delete(phrase);
    }
  }
}

/** A space in the phrase needs whitespace or an edge. Whitespace needs a space, unless it only lays out markup. */
function spells(passage: string, phrase: string): boolean {
  if (passage === phrase) return true;
  let read = 0;
  for (let at = 0; at < passage.length; at++, read++) {
    const gapStart = at;
    while (passage.charCodeAt(at) <= SPACE_CODE) at++;
    const gap = passage.slice(gapStart, at);
    if (phrase[read] === " ") {
      if (gap === "") return false;
      read++;
    } else if (gap.includes(" ")) {
      const partsWords = kindAt(passage, gapStart - 1) !== OTHER && kindAt(passage, at) !== OTHER;
      if (partsWords || !gap.includes(EDGE)) return false;
    }
    if (passage[at] !== phrase[read]) return false;
  }
  return read === phrase.length;
}
