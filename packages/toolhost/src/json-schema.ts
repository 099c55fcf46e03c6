import { type OutputUnit, type SchemaDraft, type ValidationResult, Validator } from "@cfworker/json-schema";
import { isShape, listOf, propertiesOf, type Shape } from "./parameters.ts";

const ISSUES_SHOWN = 5;
const ON_THE_WAY = ["properties", "items", "prefixItems", "$ref", "allOf", "false"];
/** With any of these, `properties` may not name every key that the tool wants. */
const OPENERS = [
  ...["additionalProperties", "patternProperties", "unevaluatedProperties", "propertyNames"],
  ...["$ref", "allOf", "anyOf", "oneOf", "if", "dependencies", "dependentSchemas", "dependentRequired"],
];

export type Parsed = { value: unknown } | { problem: string };

export function refusal(issues: { path: string; message: string }[]): Parsed {
  const lines = issues.map(({ path, message }) => `${path || "arguments"}: ${message.replace(/\.$/, "")}`);
  return { problem: [...new Set(lines)].slice(0, ISSUES_SHOWN).join("; ") };
}

/** Reads arguments as zod would: defaults filled in, and unknown keys gone. Throws if the schema cannot be used. */
export function parseWith(schema: Shape, args: unknown): Parsed {
  const validator = new Validator(withNullTypes(schema), draftOf(schema), false);
  // A long number is checked as the double nearest to it, and passed on as it is.
  const validate = (value: unknown): ValidationResult => validator.validate(JSON.parse(JSON.stringify(value)));
  const { valid, errors } = validate(args);
  if (!valid) {
    return refusal(
      causes(errors).map(({ instanceLocation, error }) => ({
        path: decodeURI(instanceLocation).slice(2).replaceAll("/", "."),
        message: error,
      })),
    );
  }
  const value = tidied(args, schema);
  // A default need not fit its own schema.
  return { value: validate(value).valid ? value : args };
}

/** A copy in which OpenAPI's `nullable: true` is said as JSON Schema says it. */
function withNullTypes(schema: Shape): Shape {
  return JSON.parse(JSON.stringify(schema), (_, node) =>
    isShape(node) && node.nullable === true && node.type
      ? { ...node, type: [node.type, "null"].flat(), ...(Array.isArray(node.enum) && { enum: [...node.enum, null] }) }
      : node,
  );
}

function draftOf({ $schema }: Shape): SchemaDraft {
  if (/draft-04/.test(`${$schema}`)) return "4";
  return /draft-0[67]/.test(`${$schema}`) ? "7" : "2020-12";
}

/** The library also reports each keyword on the way down to a fault. */
function causes(errors: OutputUnit[]): OutputUnit[] {
  const found = errors.filter(({ keyword }) => !ON_THE_WAY.includes(keyword));
  return found.length > 0 ? found : errors;
}

function tidied(value: unknown, shape: unknown): unknown {
  if (!isShape(shape)) return value;
  if (Array.isArray(value)) return shape.prefixItems ? value : value.map((item) => tidied(item, shape.items));
  const properties = new Map(Object.entries(propertiesOf(shape)));
  if (!isShape(value) || properties.size === 0) return value;
  const isOpen = OPENERS.some((keyword) => keyword in shape);
  const given = Object.entries(value).filter(
    ([key]) => isOpen || properties.has(key) || listOf(shape.required).includes(key),
  );
  const defaults = [...properties].flatMap(([key, property]): [string, unknown][] =>
    isShape(property) && "default" in property && !Object.hasOwn(value, key) ? [[key, property.default]] : [],
  );
  return Object.fromEntries([...given, ...defaults].map(([key, item]) => [key, tidied(item, properties.get(key))]));
}
