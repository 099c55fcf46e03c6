import { readingsOf } from "../numbers.ts";

const FIGURE = /\d+(?:[.,'’]\d+){0,64}(?:[eE][+-]?\d+(?![a-zA-Z\d]))?/g;
/** 1 234,50. The parts count too, as the text may just as well hold two numbers. */
const SPACED_FIGURE = /(?<![\d.,])\d{1,3}(?: \d{3}){1,6}(?:[.,]\d+)?(?!\d)/g;
/** 349,<sup>95</sup>. */
const SPLIT_FIGURE = /(?<![\d.,])\d[\d.,]{0,20}(?:[.,] ?\t ?|\s?\t\s?[.,][ \t]{0,3})\d+/g;

/** Finds which of some numbers are written in a text, in either decimal convention. */
export class FigureSearch {
  readonly #missing: Set<number>;

  constructor(numbers: Iterable<number>) {
    this.#missing = new Set(numbers);
  }

  found(number: number): boolean {
    return !this.#missing.has(number);
  }

  scan(text: string): void {
    for (const pattern of [FIGURE, SPACED_FIGURE, SPLIT_FIGURE]) {
      if (this.#missing.size === 0) return;
      for (const { 0: figure, index } of text.matchAll(pattern)) {
        const written = pattern === FIGURE ? figure : figure.replace(/[ \t]/g, "");
        const before = text.slice(Math.max(0, index - 6), index);
        const after = text.slice(index + figure.length, index + figure.length + 2);
        this.#read(written, before, after);
      }
    }
  }

  #read(figure: string, before: string, after: string): void {
    const isFraction = before.endsWith(".") && /(?:^|[^\p{L}\d.)])\.$/u.test(before);
    const numbers = isFraction ? meanings(`.${figure}`) : meanings(figure);
    const signs = signsOf(isFraction ? before.slice(0, -1) : before, after);
    for (const sign of signs) for (const number of numbers) this.#missing.delete(sign * number);
    if (numbers.length > 0 && !(before.endsWith("[") && figure.includes(","))) return;

    // It is a list, a date or a version.
    for (const [index, item] of figure.split(",").entries()) {
      const whole = meanings(item);
      for (const number of whole.length > 0 ? whole : item.split(/\D/).map(Number)) {
        for (const sign of index === 0 ? signs : [1]) this.#missing.delete(sign * number);
      }
    }
  }
}

function meanings(figure: string): number[] {
  if (/^\d+$/.test(figure)) return [Number(figure)];
  const { point, comma } = readingsOf(figure);
  return [point, comma].filter((number) => number !== undefined);
}

function signsOf(before: string, after: string): number[] {
  // Accounts put a loss in brackets.
  if (after.startsWith(")") && /\(\p{Sc}?$/u.test(before)) return [1, -1];
  const dash = /[-−–]/.test(before) ? /(\S? ?)[-−–]\t?(?:\p{Sc} ?)?\t?$/u.exec(before) : null;
  if (!dash || /[\p{L}\d]$/u.test(dash[1] ?? "")) return [1];
  // The dash may also mark a range, as in 10% -20%, or a discount.
  return /^[\d%\p{Sc}]/u.test(dash[1] ?? "") || /^ ?%/.test(after) || before.includes("–") ? [1, -1] : [-1];
}
