import { isDeepStrictEqual } from "node:util";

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

  /** The fields that have a value in every record. */
  get filled(): string[] {
    const [first] = this.records;
    const fields = typeof first === "object" && first !== null && !Array.isArray(first) ? Object.keys(first) : [];
    return fields.filter((field) => !this.valuesOf(field).some(isBlank));
  }

  /** Those of the fields that have a value in no record. */
  lacking(fields: string[]): string[] {
    return fields.filter((field) => this.valuesOf(field).every(isBlank));
  }

  private valuesOf(field: string): unknown[] {
    return this.records.map((record) => Object(record)[field]);
  }
}
