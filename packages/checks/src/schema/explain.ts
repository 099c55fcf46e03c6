import { clip, count } from "@errand/protocol";
import { value } from "@hyperjump/json-schema/instance/experimental";
import { show } from "../problems.ts";
import { canonical } from "../values.ts";
import type { Failure } from "./failures.ts";

const LIST_LENGTH_MAX = 140;

const BOUNDS = new Map(
  Object.entries({
    minimum: "at least",
    maximum: "at most",
    exclusiveMinimum: "more than",
    exclusiveMaximum: "less than",
    multipleOf: "a multiple of",
  }),
);

const FORMAT_EXAMPLES = new Map(
  Object.entries({
    date: "2025-01-31",
    time: "09:30:00Z",
    "date-time": "2025-01-31T09:30:00Z",
    uri: "https://example.com/a%20b",
    "javascript-date": "2025-01-31",
    "javascript-url": "https://example.com/a",
  }),
);

const list = (items: string[], separator = ", "): string => clip(items.join(separator), LIST_LENGTH_MAX);

/** What is wrong with a value and what it should be, without saying where it is. */
export function explain({ keyword, expected, node }: Failure): string {
  const actual = value<unknown>(node);
  const must = (what: string): string => `${show(actual)} must ${what}`;
  if (BOUNDS.has(keyword)) return must(`be ${BOUNDS.get(keyword)} ${expected}`);
  const size = /^(min|max)(Length|Items|Properties)$/.exec(keyword);
  if (size) {
    const bound = `${size[1] === "min" ? "at least" : "at most"}`;
    if (size[2] === "Length") return must(`have ${bound} ${count(Number(expected), "character")}`);
    const noun = size[2] === "Items" ? "item" : "field";
    return `must have ${bound} ${count(Number(expected), noun)}, but has ${node.children.length}`;
  }
  switch (keyword) {
    case "type":
      return must(`be of type ${list([...new Set([expected as string].flat())], " or ")}`);
    case "const":
      return must(`be ${list([expected as string])}`);
    case "enum":
      return must(`be one of ${list(expected as string[])}`);
    case "pattern":
      return must(`match ${list([String(expected).slice(0, -1)])}`);
    case "format": {
      const example = FORMAT_EXAMPLES.get(expected as string);
      return must(`be a valid ${expected}${example ? `, such as ${example}` : ""}`);
    }
    case "required":
      return `add the missing ${missing(expected as string[], actual)}`;
    case "dependentRequired":
    case "dependencies":
      return dependency(expected as [string, unknown][], actual);
    case "uniqueItems":
      return repetition(actual as unknown[]);
    case "oneOf":
      return must("fit only one of the schema's `oneOf` alternatives");
    case "false":
      return "the schema allows nothing here. Remove it";
    default:
      return must(`satisfy the schema's \`${keyword}\``);
  }
}

function missing(names: string[], object: unknown): string {
  const absent = names.filter((name) => !Object.hasOwn(object as object, name));
  return `${absent.length === 1 ? "field" : "fields"} ${list(absent.map(show))}`;
}

function dependency(rules: [string, unknown][], object: unknown): string {
  const has = (name: string): boolean => Object.hasOwn(object as object, name);
  const [name, needed] = rules.find(([key, names]) => has(key) && Array.isArray(names) && !names.every(has)) ?? [];
  return `${show(name)} needs the missing ${missing((needed ?? []) as string[], object)}`;
}

function repetition(items: unknown[]): string {
  const seen = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const key = canonical(item);
    if (seen.has(key)) return `item ${index + 1} repeats item ${seen.get(key)}. Remove it`;
    seen.set(key, index + 1);
  }
  return "its items must all differ";
}
