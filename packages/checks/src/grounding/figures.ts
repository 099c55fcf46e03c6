import { type Mark, readingsOf } from "../numbers.ts";
import { Conventions, type Sighting } from "./conventions.ts";
import { currencyOf, isFraction, isInList, NEIGHBOURS, signsOf } from "./notation.ts";
import { BREAK, type Passage } from "./text.ts";

const FIGURE = /\d+(?:[.,'’\v]\d+){0,64}(?:[eE][+-]?\d+(?![a-zA-Z\d]))?/g;
/** 1 234,50. The parts count too, as the text may just as well hold two numbers. */
const SPACED_FIGURE = /(?<![\d.,\v])\d{1,3}(?:\v\d{3})*(?: \d{3}(?:\v\d{3})*){1,6}(?:[.,]\d+)?(?!\d)/g;
/** 349,<sup>95</sup>. */
const SPLIT_FIGURE = /(?<![\d.,\v])\d[\d.,\v]{0,20}(?:[.,] ?\t ?|\s?\t\s?[.,][ \t]{0,3})\d+/g;
/** 02134 is a code, but 05 is a day. */
const ZERO_PADDED = /^0\d{2,}$/;

/** One way to read a figure. It has a `mark` if the other decimal mark would give another number. */
interface Reading {
  number: number;
  mark?: Mark;
  isPadded?: boolean;
}

type Found = Omit<Reading, "mark"> & { passage: Passage; from: number; to: number };

/** Finds which of some numbers are written in the inputs. */
export class FigureSearch {
  readonly #missing: Set<number>;
  readonly #padded = new Set<number>();
  readonly #misread = new Map<number, string>();

  constructor(numbers: Iterable<number>) {
    this.#missing = new Set(numbers);
  }

  /** Text that drops a code's leading zeros is another code. */
  found(number: number, { asText = false } = {}): boolean {
    return !this.#missing.has(number) || (!asText && this.#padded.has(number));
  }

  /** The figure that gives this number if its sign is dropped or its decimal mark mistaken. */
  misread(number: number): string | undefined {
    return this.#misread.get(number);
  }

  /** Takes the passages of one input. With `visit`, it reports every occurrence, and `found` is not kept. */
  scan(passages: Passage[], visit = (found: Found): void => this.#note(found)): void {
    const conventions = new Conventions();
    const ambiguous: [Found, Mark, Sighting][] = [];
    for (const passage of passages) {
      for (const pattern of [FIGURE, SPACED_FIGURE, SPLIT_FIGURE]) {
        for (const { 0: written, index: from } of passage.text.matchAll(pattern)) {
          if (this.#missing.size === 0) return;
          // Most figures are plain whole numbers that nobody wants.
          const plain = /\D/.test(written) || passage.text[from - 1] === "." ? Number.NaN : Number(written);
          if (plain >= 0 && !this.#missing.has(plain) && !this.#missing.has(-plain)) continue;
          const to = from + written.length;
          const before = passage.text.slice(Math.max(0, from - NEIGHBOURS), from);
          const after = passage.text.slice(to, to + NEIGHBOURS);
          const figure = pattern === SPLIT_FIGURE ? written.replace(/[ \t]/g, "") : written;
          const sighting = sightingOf(figure, before, after, passage);
          if (sighting) conventions.learn(sighting);
          for (const { number, mark, isPadded } of readingsAt(figure, before, after, passage)) {
            if (number < 0 && this.#missing.has(-number)) this.#misread.set(-number, `-${figure}`);
            if (!this.#missing.has(number)) continue;
            const hasSign = number < 0 && /[-−–]$/.test(before);
            const found = { number, isPadded, passage, from: from - Number(hasSign), to };
            if (mark && sighting) ambiguous.push([found, mark, sighting]);
            else visit(found);
          }
        }
      }
    }
    for (const [found, mark, sighting] of ambiguous) {
      if (conventions.allows(mark, sighting)) visit(found);
      else this.#misread.set(found.number, sighting.figure);
    }
  }

  #note({ number, isPadded }: Found): void {
    if (isPadded) this.#padded.add(number);
    else this.#missing.delete(number);
  }
}

function sightingOf(figure: string, before: string, after: string, passage: Passage): Sighting | undefined {
  if (passage.kind === "json" || !/[.,]/.test(figure) || isInList(before, after)) return undefined;
  const readings = readingsOf(figure);
  if ((readings.point ?? readings.comma) === undefined) return undefined;
  const fillsCell = /^(?:.*\n)?[-−]?$/s.test(before) && (after === "" || after.startsWith(BREAK));
  return { figure, readings, passage, currency: currencyOf(before, after), fillsCell };
}

function readingsAt(figure: string, before: string, after: string, { kind }: Passage): Reading[] {
  const fraction = isFraction(before);
  const signs = signsOf(fraction ? before.slice(0, -1) : before, after);
  const signed = (readings: Reading[]): Reading[] =>
    signs.flatMap((sign) => readings.map((reading) => ({ ...reading, number: sign * reading.number })));
  if (kind === "json") return signed([{ number: Number(figure) }]);
  const whole = meanings(fraction ? `.${figure}` : figure);
  if (whole.length > 0 && !(figure.includes(",") && isInList(before, after))) return signed(whole);

  // It may be a list, a date or a version.
  const [first = [], ...rest] = figure.split(",").map((item) => {
    const readings = meanings(item);
    return readings.length > 0 ? readings : item.split(/\D/).flatMap(meanings);
  });
  return [...signed([...whole, ...first]), ...rest.flat()];
}

function meanings(figure: string): Reading[] {
  if (/^\d+$/.test(figure)) return [{ number: Number(figure), isPadded: ZERO_PADDED.test(figure) }];
  const { point, comma } = readingsOf(figure);
  if (point !== undefined && comma !== undefined && point !== comma) {
    return [
      { number: point, mark: "point" },
      { number: comma, mark: "comma" },
    ];
  }
  const number = point ?? comma;
  return number === undefined ? [] : [{ number }];
}
