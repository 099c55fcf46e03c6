import { isDeepStrictEqual } from "node:util";
import type { SavedScript } from "@errand/protocol";

type Sample = SavedScript["sample"];

/** How often a sound script may be taken for a stale one, for each field of each input. That costs one model's run. */
const FALSE_ALARM_CHANCE = 1e-4;
const FIELDS_MAX = 100;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/** Layout and the order of keys aside. */
export const saysTheSame = (a: string, b: string): boolean => isDeepStrictEqual(parsed(a), parsed(b));

function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === undefined || value === null || (typeof value === "object" && Object.values(value).every(isBlank));
}

/** What an output holds, as far as that shows whether a script still finds what it was written to find. */
export class Substance {
  private readonly records: unknown[];

  /** @param records its records, if it is of a form that has them */
  constructor(text: string, records: unknown[] | undefined) {
    this.records = records ?? [parsed(text)];
  }

  get isEmpty(): boolean {
    return this.records.every(isBlank);
  }

  get sample(): Sample {
    const fields = new Set(this.records.flatMap((record) => (isFields(record) ? Object.keys(record) : [])));
    const filled = Array.from(fields)
      .slice(0, FIELDS_MAX)
      .map((field): [string, number] => [field, this.filledIn(field)]);
    return { records: this.records.length, filled };
  }

  /** How many values it holds. */
  get size(): number {
    return this.sample.filled.reduce((sum, [, count]) => sum + count, 0);
  }

  /** The fields that have a value in no record, but had one in some sample. */
  blanks(samples: Sample[]): string[] {
    const known = new Set(
      samples.flatMap(({ filled }) => filled.flatMap(([field, count]) => (count > 0 ? [field] : []))),
    );
    return [...known].filter((field) => this.filledIn(field) === 0);
  }

  /** The fields that have a value in no record, where the sample makes that too unlikely to be chance. */
  lacking({ records, filled }: Sample): string[] {
    // Laplace's rule of succession, for one blank after another.
    const chance = (blanks: number): number =>
      this.records.reduce<number>((product, _, seen) => (product * (blanks + seen + 1)) / (records + seen + 2), 1);
    return filled.flatMap(([field, count]) =>
      this.filledIn(field) === 0 && chance(records - count) < FALSE_ALARM_CHANCE ? [field] : [],
    );
  }

  private filledIn(field: string): number {
    return this.records.filter((record) => !isBlank(Object(record)[field])).length;
  }
}

const isFields = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);
