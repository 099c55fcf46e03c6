import { isDeepStrictEqual } from "node:util";
import { countFilled, isBlank, outermost } from "@errand/checks";
import { jsonOrText, type SavedScript } from "@errand/protocol";

type Sample = SavedScript["sample"];

/**
 * How often a sound script may be taken for stale, for each field of each input. Each false alarm costs one run with a
 * model.
 */
const FALSE_ALARM_CHANCE = 1e-4;
const FIELDS_MAX = 100;

/** Whether two outputs are equal, apart from their layout and the order of their keys. */
export const saysTheSame = (a: string, b: string): boolean =>
  isDeepStrictEqual(jsonOrText(a.trim()), jsonOrText(b.trim()));

/** Which fields an output fills, and how often. This shows whether a script still finds what it was written to find. */
export class OutputProfile {
  private readonly records: unknown[];
  private readonly filled: Map<string, number>;

  /** @param records the output's records, if its format has records */
  constructor(text: string, records: unknown[] | undefined) {
    this.records = records ?? [jsonOrText(text.trim())];
    this.filled = countFilled(this.records);
  }

  get isEmpty(): boolean {
    return this.records.every(isBlank);
  }

  get sample(): Sample {
    const filled = this.filled.entries().take(FIELDS_MAX).toArray();
    return { records: this.records.length, filled };
  }

  /** How many values the output holds. */
  get size(): number {
    return this.sample.filled.reduce((sum, [, count]) => sum + count, 0);
  }

  /** The fields that have a value in no record, but had one in some sample. */
  blanks(samples: Sample[]): string[] {
    const known = new Set(
      samples.flatMap(({ filled }) => filled.flatMap(([field, count]) => (count > 0 ? [field] : []))),
    );
    return outermost([...known].filter((field) => this.filledIn(field) === 0));
  }

  /** The fields that have a value in no record, where the sample makes that too unlikely to be chance. */
  lacking({ records, filled }: Sample): string[] {
    // Laplace's rule of succession, for one blank after another.
    const chance = (blanks: number): number =>
      this.records.reduce<number>((product, _, seen) => (product * (blanks + seen + 1)) / (records + seen + 2), 1);
    const lacking = filled.flatMap(([field, count]) =>
      this.filledIn(field) === 0 && chance(records - count) < FALSE_ALARM_CHANCE ? [field] : [],
    );
    return outermost(lacking);
  }

  private filledIn(field: string): number {
    return this.filled.get(field) ?? 0;
  }
}
