import { isObject, type KeyPath, misspelt, type Output } from "@errand/protocol";
import type { Fault } from "../problems.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Keywords whose value is a schema or a list of them; a map of them; and anything else. */
const NESTING = words(`additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf
  prefixItems propertyNames then unevaluatedItems unevaluatedProperties`);
const MAPPING = words("$defs definitions dependencies dependentSchemas patternProperties properties");
const PLAIN = words(`$anchor $comment $dynamicAnchor $dynamicRef $id $ref $schema $vocabulary const contentEncoding
  contentMediaType default dependentRequired deprecated description enum examples exclusiveMaximum exclusiveMinimum format
  maxContains maxItems maxLength maxProperties maximum minContains minItems minLength minProperties minimum multipleOf
  pattern readOnly required title type uniqueItems writeOnly`);
const KEYWORDS = new Set([...NESTING, ...MAPPING, ...PLAIN]);
const FORMATS =
  words(`date date-time duration email hostname idn-email idn-hostname ipv4 ipv6 iri iri-reference javascript-date
  javascript-url json-pointer regex relative-json-pointer time uri uri-reference uri-template uuid`);

/** JSON Schema ignores a keyword that it does not know, so a typo turns a rule off with no error. */
export function* unknownKeywords(schema: unknown, at: KeyPath = []): Generator<Fault> {
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) return;
  for (const [key, value] of Object.entries(schema)) {
    if (MAPPING.includes(key) || (NESTING.includes(key) && Array.isArray(value))) {
      for (const [name, inner] of Object.entries(value ?? {})) yield* unknownKeywords(inner, [...at, key, name]);
    } else if (NESTING.includes(key)) {
      yield* unknownKeywords(value, [...at, key]);
    } else if (!KEYWORDS.has(key) && !key.startsWith("x-")) {
      const meant = misspelt(key, KEYWORDS);
      const fix = `${meant ? `Did you mean "${meant}"? ` : ""}A record's fields go under "properties".`;
      yield { at: [...at, key], message: `this is no keyword of JSON Schema, so it checks nothing. ${fix}` };
    } else if (key === "format" && typeof value === "string" && !FORMATS.includes(value)) {
      const meant = misspelt(value, FORMATS);
      if (meant)
        yield { at: [...at, key], message: `this format is unknown, so it checks nothing. Did you mean "${meant}"?` };
    }
  }
}

/** A schema that leaves its objects open allows any field, so a check's misspelt field would show only in a run. */
export function* misspeltFields({ schema, checks }: Output): Generator<Fault> {
  const declared = new Set(propertyNames(schema));
  for (const [index, check] of checks.entries()) {
    const undeclared = "fields" in check ? check.fields.filter((field) => !declared.has(field)) : [];
    for (const name of undeclared.flatMap((field) => field.split("."))) {
      const meant = !declared.has(name) && misspelt(name, declared);
      if (meant)
        yield { at: ["checks", index], message: `the schema has no field "${name}". Did you mean "${meant}"?` };
    }
  }
}

function propertyNames(schema: unknown): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const own = "properties" in schema && isObject(schema.properties) ? Object.keys(schema.properties) : [];
  return [...own, ...Object.values(schema).flatMap(propertyNames)];
}
