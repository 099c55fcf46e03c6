import { clip, isObject, isRawJSON, messageOf, nestsPast, type UserTool } from "@errand/protocol";
import { z } from "zod";
import { ToolError } from "../errors.ts";
import { forgive } from "./forgive.ts";
import { listOf, type Shape } from "./forms.ts";
import { keepDigits, keepUnrounded, NESTING_MAX, type Reviver, spellingOf } from "./numerals.ts";

/** zod adds these keywords to every integer and record. A model would pay to read them, and learn nothing. */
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
 * Reads a call's arguments, and mends slips that have only one meaning.
 * @returns the arguments, and a line to add to the result if the tool does not know some of them
 */
export function readArguments<T>(
  name: string,
  parameters: z.ZodType<T>,
  written: string,
): { value: T; ignored: string } {
  const shape = shapeOf(parameters);
  const known = Object.keys(propertiesOf(shape));
  const usage = usageOf(name, shape);
  const json = JSON.stringify(forgive(parseArguments(written, usage), shape));
  const given: unknown = JSON.parse(json);
  // A parameter that takes any JSON is only passed on, so its numbers keep every digit.
  for (const [key, property] of Object.entries(propertiesOf(shape))) {
    const takesAnything = Object.keys(Object(property)).every((keyword) => keyword === "description");
    if (takesAnything && isObject(given) && key in given) given[key] = JSON.parse(json, keepUnrounded)[key];
  }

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

/** Like `readArguments`, for one of the user's tools. The guard then checks the arguments against the tool's own schema. */
export function readLoosely(
  { name, parameters, schema }: Pick<UserTool, "name" | "parameters" | "schema">,
  written: string,
): unknown {
  const given = parseArguments(written, usageOf(name, parameters));
  return JSON.parse(JSON.stringify(forgive(given, schema ?? parameters)), keepExact);
}

const propertiesOf = ({ properties }: Shape): Shape => (isObject(properties) ? properties : {});

function usageOf(name: string, shape: Shape): string {
  const keys = Object.keys(propertiesOf(shape)).map((key) => (listOf(shape.required).includes(key) ? key : `${key}?`));
  return `${name} takes: ${keys.join(", ") || "no arguments"}.`;
}

/** Every digit travels to the tool, but a number outside a double's range cannot even be checked. */
const keepExact: Reviver = (key, value, context) => {
  const kept = keepUnrounded(key, value, context);
  if (!isRawJSON(kept) || (Number.isFinite(value) && value !== 0)) return kept;
  throw new ToolError(`Nothing ran: ${clip(spellingOf(kept), 40)} is out of range for a number. Pass it as a string.`);
};

function parseArguments(written: string, usage: string): unknown {
  try {
    const value: unknown = JSON.parse(written.trim() || "{}", keepDigits);
    if (nestsPast(value, NESTING_MAX)) throw new Error(`they nest more than ${NESTING_MAX} deep`);
    return value ?? {};
  } catch (error) {
    throw new ToolError(`Nothing ran: the arguments are not valid JSON (${messageOf(error)}). ${usage}`);
  }
}
