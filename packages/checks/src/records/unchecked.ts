import { show } from "../problems.ts";
import { isBlank, isObject } from "../values.ts";
import { fieldOf } from "./fields.ts";
import type { Guide } from "./guide.ts";

/**
 * Describes what stands beside an object's list of records and could be taken for more of them: another list, or a field
 * that the checks name. What the schema declares is there by the task's wish.
 */
export function besideRecords(whole: Record<string, unknown>, wrapper: string, { named, schema }: Guide): string[] {
  const declared = new Set([wrapper, ...(schema?.shape.names ?? [])]);
  const mayHoldRecords = (value: unknown): boolean =>
    Array.isArray(value) ||
    (isObject(value) &&
      (named.some((field) => fieldOf(value, field) !== undefined) || Object.values(value).some(mayHoldRecords)));
  return Object.entries(whole)
    .filter(([key, value]) => !declared.has(key) && !isBlank(value) && mayHoldRecords({ [key]: value }))
    .map(([key, value]) => `${show(key)}, beside the records in ${show(wrapper)}, holds ${show(value)}`);
}
