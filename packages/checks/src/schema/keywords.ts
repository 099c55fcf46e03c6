import { type KeyPath, nearest } from "@errand/protocol";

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

/** JSON Schema ignores a keyword that it does not know, so a typo turns a rule off with no error. */
export function* unknownKeywords(schema: unknown, at: KeyPath = []): Generator<{ at: KeyPath; message: string }> {
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) return;
  for (const [key, value] of Object.entries(schema)) {
    if (MAPPING.includes(key) || (NESTING.includes(key) && Array.isArray(value))) {
      for (const [name, inner] of Object.entries(value ?? {})) yield* unknownKeywords(inner, [...at, key, name]);
    } else if (NESTING.includes(key)) {
      yield* unknownKeywords(value, [...at, key]);
    } else if (!KEYWORDS.has(key) && !key.startsWith("x-")) {
      const fix = `Did you mean "${nearest(key, KEYWORDS)}"? A record's fields go under "properties".`;
      yield { at: [...at, key], message: `this is no keyword of JSON Schema, so it checks nothing. ${fix}` };
    }
  }
}
