// Servers that claim the same API differ in what they leave out or set to null, so replies are read field by field.

import { isLongNumber, parseExactly } from "@errand/protocol";

export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isLongNumber(value);

export const asObject = (value: unknown): Json => (isObject(value) ? value : {});
export const asObjects = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const asText = (value: unknown): string => (typeof value === "string" ? value : "");
export const isBlank = (text: string): boolean => !/[^\s\p{Cc}]/u.test(text);

export function asCount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? value : undefined;
}

/** A call's arguments, which some servers send already parsed. */
export function asArguments(value: unknown): string {
  return typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
}

export const parseObject = (text: string): Json | undefined => objectFrom(text, JSON.parse);

/** For JSON that holds a call's arguments, where a rounded id would name the wrong thing. */
export const parseExactObject = (text: string): Json | undefined => objectFrom(text, parseExactly);

function objectFrom(text: string, parse: (text: string) => unknown): Json | undefined {
  try {
    const value = parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A copy with no undefined field and no half of a surrogate pair, which strict JSON parsers refuse. */
export function wellFormed(object: Json): Json {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(fields.map(([key, value]) => [key.toWellFormed(), mend(value)]));
}

function mend(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(mend);
  return isObject(value) ? wellFormed(value) : value;
}

/** `added` wins. Where both have an object under one name, the result has the fields of both. */
export function merged(base: Json, added: Json = {}): Json {
  const fields = Object.entries(added).map(([name, value]) => {
    const old = base[name];
    return [name, isObject(old) && isObject(value) ? merged(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(fields) };
}
