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

  /** Takes the passages of one input. */
  scan(passages: Passage[]): void {
    const conventions = new Conventions();
    const ambiguous: (Pick<Sighting, "figure" | "passage" | "currency"> & { number: number; mark: Mark })[] = [];
    for (const passage of passages) {
      for (const pattern of [FIGURE, SPACED_FIGURE, SPLIT_FIGURE]) {
        for (const { 0: written, index } of passage.text.matchAll(pattern)) {
          if (this.#missing.size === 0) return;
          const before = passage.text.slice(Math.max(0, index - NEIGHBOURS), index);
          const after = passage.text.slice(index + written.length, index + written.length + NEIGHBOURS);
          const figure = pattern === SPLIT_FIGURE ? written.replace(/[ \t]/g, "") : written;
          const sighting = sightingOf(figure, before, after, passage);
          if (sighting) conventions.learn(sighting);
          for (const { number, mark, isPadded } of readingsAt(figure, before, after, passage)) {
            if (number < 0 && this.#missing.has(-number)) this.#misread.set(-number, `-${figure}`);
            if (!this.#missing.has(number)) continue;
            if (mark) ambiguous.push({ number, mark, figure, passage, currency: sighting?.currency });
            else if (isPadded) this.#padded.add(number);
            else this.#missing.delete(number);
          }
        }
      }
    }
    for (const { number, mark, ...sighting } of ambiguous) {
      if (conventions.allows(mark, sighting)) this.#missing.delete(number);
      else this.#misread.set(number, sighting.figure);
    }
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
