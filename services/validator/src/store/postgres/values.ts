export interface Column {
  name: string;
  /** The column's type without its length or precision, since a cast to those would silently cut a value. */
  type: string;
  /** The type's `typcategory`: A for arrays, B for booleans, N for numbers, S for strings, and so on. */
  category: string;
  notNull: boolean;
  computed: boolean;
  /** The column's default, as SQL. */
  fallback: string | null;
}

const isJson = ({ type }: Column): boolean => type === "json" || type === "jsonb";

/** The type of a new column for these values, and for later ones of the JSON Schema types that are `declared`. */
export function typeFor(values: unknown[], declared: Iterable<string> = []): string {
  const types = [...declared, ...values.map((value) => (value === null ? "null" : typeof value))];
  const kinds = new Set(types.filter((type) => type !== "null").map((type) => (type === "integer" ? "number" : type)));
  if (kinds.has("object") || kinds.has("array")) return "jsonb";
  if (kinds.size === 1 && kinds.has("number")) return "numeric";
  return kinds.size === 1 && kinds.has("boolean") ? "boolean" : "text";
}

/** The JSON Schema types that a column takes. Undefined if it takes any type. */
export function typesTakenBy(column: Column): string[] | undefined {
  const { type, category } = column;
  if (isJson(column) || category === "S") return undefined;
  if (category === "N") return ["integer", "boolean", ...(/^(small|big)?int/.test(type) ? [] : ["number"])];
  if (category === "B") return ["boolean", "integer"];
  if (category === "A") return ["array"];
  // An extension's type, such as a vector, may read any JSON.
  return ["D", "E", "I"].includes(category) || type === "uuid" ? ["string"] : undefined;
}

/** A value as the column's type reads it. */
export function textFor(value: unknown, column: Column): string | null {
  if (value === null) return null;
  if (isJson(column)) return JSON.stringify(value);
  if (column.category === "A" && Array.isArray(value)) return arrayLiteral(value);
  if (column.category === "N" && typeof value === "boolean") return value ? "1" : "0";
  return plain(value);
}

const plain = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function arrayLiteral(value: unknown): string {
  if (Array.isArray(value)) return `{${value.map(arrayLiteral)}}`;
  return value === null ? "NULL" : `"${plain(value).replace(/["\\]/g, "\\$&")}"`;
}

/** SQL that is true if the column's value, `saved`, has lost nothing of the text `sent`. */
export function sameness(column: Column, saved: string, sent: string): string {
  const { type, category } = column;
  if (isJson(column)) return `${saved}::jsonb = ${sent}::jsonb`;
  if (category === "S") return `${saved}::text COLLATE "C" = ${sent}`;
  // 7.50 is still 7.5, but 7 is not "007".
  const number = type === "money" ? `${saved}::numeric` : `${saved}::text::numeric`;
  if (category === "N") return `${number} = ${sent}::numeric AND ${sent} !~ '^[ +-]*0[0-9]'`;
  // These two types silently drop a time of day or an offset.
  if (type === "date") return `${saved} = ${sent}::timestamp`;
  if (type === "timestamp without time zone") return `${sent}::timestamptz IN (${saved}, ${saved} AT TIME ZONE 'UTC')`;
  return `${saved}::text = ${sent}::${type}::text`;
}
