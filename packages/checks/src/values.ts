export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The same text for equal JSON values, whatever the order of their keys. */
export function canonical(value: unknown, tidy = (text: string): string => text): string {
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, tidy)).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(typeof value === "string" ? tidy(value) : value) ?? "";
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key], tidy)}`).join(",")}}`;
}

/** Null, whitespace, or a list or object that holds nothing else. Zero and false are values. */
export function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === undefined || value === null || (typeof value === "object" && Object.values(value).every(isBlank));
}

/** The JSON Schema type of a value. */
export function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
