import { nearest } from "@errand/protocol";
import { show } from "../problems.ts";
import { isBlank, isObject } from "../values.ts";

/** A record's field, or undefined. A dotted name that is not itself a key leads into objects and through lists. */
export function fieldOf(record: unknown, field: string): unknown {
  if (Array.isArray(record)) {
    const found = record.map((item) => fieldOf(item, field)).filter((value) => value !== undefined);
    return found.length > 0 || record.length === 0 ? found : undefined;
  }
  if (!isObject(record)) return undefined;
  if (Object.hasOwn(record, field)) return record[field];
  for (let dot = field.indexOf("."); dot !== -1; dot = field.indexOf(".", dot + 1)) {
    const head = field.slice(0, dot);
    if (Object.hasOwn(record, head)) return record[head] === null ? null : fieldOf(record[head], field.slice(dot + 1));
  }
  return undefined;
}

export function fieldNames(records: unknown[]): Set<string> {
  const names = new Set<string>();
  for (const record of records) if (isObject(record)) for (const name of Object.keys(record)) names.add(name);
  return names;
}

/** A check on a field that no record has would pass without looking at anything. */
export function absenceProblem(records: unknown[], field: string): string | undefined {
  if (records.length === 0 || records.some((record) => fieldOf(record, field) !== undefined)) return undefined;
  const meant = nearest(field, fieldNames(records));
  const hint = meant === undefined ? "" : ` (the nearest is ${show(meant)})`;
  return `No record has the field ${show(field)}${hint}. Add it, as null where there is no value.`;
}

/** For each field, how many records have a value in it. A nested field has a dotted name. */
export function countFilled(records: unknown[]): Map<string, number> {
  const counts = new Map<string, number>();
  const visit = (value: unknown, prefix: string, filled: Set<string>): boolean => {
    if (Array.isArray(value)) return value.map((item) => visit(item, prefix, filled)).includes(true);
    if (!isObject(value)) return !isBlank(value);
    let hasValue = false;
    for (const [name, inner] of Object.entries(value)) {
      const field = prefix + name;
      if (!counts.has(field)) counts.set(field, 0);
      if (!visit(inner, `${field}.`, filled)) continue;
      filled.add(field);
      hasValue = true;
    }
    return hasValue;
  };
  for (const record of records) {
    const filled = new Set<string>();
    visit(record, "", filled);
    for (const field of filled) counts.set(field, (counts.get(field) ?? 0) + 1);
  }
  return counts;
}

/** Without the fields that lie within another of them. */
export function outermost(fields: string[]): string[] {
  const all = new Set(fields);
  return fields.filter((field) => ![...field.matchAll(/\./g)].some(({ index }) => all.has(field.slice(0, index))));
}
