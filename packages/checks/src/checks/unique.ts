import { plain } from "../grounding/text.ts";
import { type Problems, place, show } from "../problems.ts";
import { fieldOf } from "../records/fields.ts";
import { canonical } from "../values.ts";

/**
 * Text is compared as a reader sees it. A record that has a value for none of the fields agrees with no other.
 * @param identify gives what a field's value stands for
 */
export function checkUnique(
  records: unknown[],
  fields: string[],
  identify: (value: unknown, field: string) => unknown,
  problems: Problems,
): void {
  const label = fields.join(" + ");
  const seen = new Map<string, number>();
  for (const [index, record] of records.entries()) {
    const values = fields.map((field) => fieldOf(record, field) ?? null);
    if (values.every((value) => value === null)) continue;
    const identities = fields.map((field, at) => identify(values[at], field));
    const key = canonical(identities, (text) => plain(text).trim());
    const first = seen.get(key);
    if (first === undefined) {
      seen.set(key, index);
      continue;
    }
    problems.add(`unique ${label}`, () => {
      const shown = show(values.length === 1 ? values[0] : values);
      return `${place(index, label)}: ${shown} repeats ${place(first)}. Remove one if they are the same item; if not, the value comes from the wrong place.`;
    });
  }
}
