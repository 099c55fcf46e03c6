import { clip, messageOf, nestsPast, rawJSON } from "@errand/protocol";
import { z } from "zod";
import { ToolError } from "./tool.ts";

/** As much of JSON Schema as the tools' parameters use. */
interface Shape {
  type?: string | string[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  anyOf?: Shape[];
  [keyword: string]: unknown;
}

const NESTING_MAX = 100;
/** zod states these of every integer and record. A model would pay to read them, and learn nothing. */
const NOISE = [
  "$schema",
  "minimum",
  "exclusiveMinimum",
  "maximum",
  "minLength",
  "maxLength",
  "maxItems",
  "propertyNames",
  "additionalProperties",
];

const shapes = new WeakMap<z.ZodType, Shape>();

export function shapeOf(parameters: z.ZodType): Shape {
  const shape: Shape =
    shapes.get(parameters) ??
    JSON.parse(
      JSON.stringify(z.toJSONSchema(parameters, { io: "input" }), (key, value) =>
        NOISE.includes(key) ? undefined : value,
      ),
    );
  shapes.set(parameters, shape);
  return shape;
}

/**
 * Reads what a model wrote, forgiving what has one meaning: "20" for 20, a list as a string, a blank for an option.
 * @returns the arguments, and a line to add to the result if some were not the tool's
 */
export function readArguments<T>(
  name: string,
  parameters: z.ZodType<T>,
  written: string,
): { value: T; ignored: string } {
  const shape = shapeOf(parameters);
  const known = Object.keys(shape.properties ?? {});
  const usage = usageOf(name, shape);
  const given = read(written, shape, usage);

  const { success, data, error } = parameters.safeParse(given, {
    error: ({ input }) => (input === undefined ? "it is missing" : undefined),
  });
  if (!success) {
    const problems = error.issues
      .slice(0, 5)
      .map(({ path, message }) => `${path.join(".") || "arguments"}: ${message}`);
    throw new ToolError(`Nothing ran. ${problems.join("; ")}. ${usage}`);
  }
  const unknown = Object.keys(given as object).filter((key) => !known.includes(key));
  return { value: data, ignored: unknown.length > 0 ? `\n[Ignored: ${clip(unknown.join(", "), 100)}. ${usage}]` : "" };
}

/** Forgives the same, for one of the user's tools. The guard checks the outcome against the tool's own schema. */
export function readLoosely(name: string, shape: Shape, written: string): unknown {
  return read(written, { ...shape, type: "object" }, usageOf(name, shape), refuseRounding);
}

function usageOf(name: string, { properties = {}, required }: Shape): string {
  const keys = Object.keys(properties).map((key) => (required?.includes(key) ? key : `${key}?`));
  return `${name} takes: ${keys.join(", ") || "no arguments"}.`;
}

/** A number that would lose digits on its way to a string, such as a long id or 1.10. */
class Numeral {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  toJSON(): unknown {
    return rawJSON(this.source);
  }
}

type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

const keepDigits: Reviver = (_, value, { source = "" } = {}) =>
  typeof value === "number" && `${value}` !== source ? new Numeral(source) : value;

/** A rounded id is somebody else's. A number with an exponent is a measure, and is taken as near enough. */
const refuseRounding: Reviver = (_, value, { source = "" } = {}) => {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  const isKept =
    Number.isFinite(value) && (/e/i.test(source) || (source === `${value}` && source === `${BigInt(value)}`));
  if (isKept) return value;
  throw new ToolError(
    `Nothing ran: ${clip(source, 40)} is too large to keep exactly as a number, so the tool would get another. ` +
      "It can be passed only as a string, to a parameter that takes one.",
  );
};

function read(written: string, shape: Shape, usage: string, reviver?: Reviver): unknown {
  return JSON.parse(JSON.stringify(coerce(parseArguments(written, usage), shape)), reviver);
}

function parseArguments(written: string, usage: string): unknown {
  try {
    const value: unknown = JSON.parse(written.trim() || "{}", keepDigits);
    if (nestsPast(value, NESTING_MAX)) throw new Error(`they nest more than ${NESTING_MAX} deep`);
    return value ?? {};
  } catch (error) {
    throw new ToolError(`Nothing ran: the arguments are not valid JSON (${messageOf(error)}). ${usage}`);
  }
}

function coerce(given: unknown, shape: Shape): unknown {
  const value =
    typeof given === "string" && typeof shape.type === "string" && shape.type !== "string"
      ? unquote(given, keepDigits)
      : given;
  if (value instanceof Numeral && shape.type !== "array") return shape.type === "string" ? value.source : value;
  if (shape.type === "string") return typeof value === "string" || value === null ? value : JSON.stringify(value);
  if (shape.type === "array") return [value].flat().map((item) => coerce(item, shape.items ?? {}));
  if (!shape.properties || typeof value !== "object" || value === null || Array.isArray(value)) return value;

  const fields = new Map(Object.entries(shape.properties));
  const isBlank = (field: unknown): boolean => field === null || (typeof field === "string" && !field.trim());
  const isMeant = (key: string, field: unknown): boolean =>
    shape.required?.includes(key) || !isBlank(field) || (field === null && isNullable(fields.get(key) ?? {}));
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key, field]) => isMeant(key, field))
      .map(([key, field]) => [key, coerce(field, fields.get(key) ?? {})]),
  );
}

const isNullable = ({ type, anyOf }: Shape): boolean => [type].flat().includes("null") || !!anyOf?.some(isNullable);

/** The value of a string that holds JSON, or else the string. */
export function unquote(text: string, reviver?: Reviver): unknown {
  try {
    const value: unknown = JSON.parse(text, reviver);
    return nestsPast(value, NESTING_MAX) ? text : value;
  } catch {
    return text;
  }
}
