export type Shape = Record<string, unknown>;

const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const HOLD_A_MAP = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const HOLD_A_LIST = ["anyOf", "oneOf", "allOf", "prefixItems"];
const HOLD_ONE = ["items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else"];
const NESTING_MAX = 50;

export const isShape = (value: unknown): value is Shape =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const propertiesOf = ({ properties }: Shape): Shape => (isShape(properties) ? properties : {});

/**
 * A tool's schema in a form that every provider takes: draft 2020-12, with a plain object at the root. The result may
 * allow more than the original, so calls are checked against the original. Undefined if the arguments are not an
 * object.
 */
export function parametersOf(schema: unknown): Shape | undefined {
  if (!isShape(schema)) return undefined;
  const root = flattened(schema, schema, new Set());
  return root && (modern(root, 0) as Shape);
}

/**
 * The schema with its original root, if `parametersOf` changes the root. A model's slips are mended against this
 * schema.
 */
export function unmerged(schema: unknown): Shape | undefined {
  const isMerged = isShape(schema) && ["$ref", "allOf", "anyOf", "oneOf"].some((keyword) => keyword in schema);
  return isMerged ? (modern(schema, 0) as Shape) : undefined;
}

/** Providers refuse a choice or a reference at the root, so the forms' properties are put together. */
function flattened(node: unknown, document: Shape, within: Set<unknown>): Shape | undefined {
  if (!isShape(node) || within.has(node) || within.size > NESTING_MAX) return undefined;
  const { $ref, allOf, anyOf, oneOf, not, enum: values, const: only, ...own } = node;
  if (![own.type ?? "object"].flat().includes("object")) return undefined;
  const forms = (nodes: unknown[]): Shape[] =>
    nodes.map((form) => flattened(form, document, new Set([...within, node]))).filter(isShape);
  const parts = [...listOf(allOf), ...(typeof $ref === "string" ? [target($ref, document)] : [])];
  const choices = [...listOf(anyOf), ...listOf(oneOf)];
  const [all, some] = [[own, ...forms(parts)], forms(choices)];
  if (all.length <= parts.length || (choices.length > 0 && some.length === 0)) return undefined;

  const entries = [...all, ...some].flatMap((form) => Object.entries(propertiesOf(form)));
  const properties = Array.from(
    Map.groupBy(entries, ([name]) => name),
    ([name, group]) => {
      const kinds = [...new Map(group.map(([, kind]) => [JSON.stringify(kind), kind])).values()];
      return [name, kinds.length > 1 ? { anyOf: kinds } : kinds[0]];
    },
  );
  const inEvery = listOf(some[0]?.required).filter((name) =>
    some.every((form) => listOf(form.required).includes(name)),
  );
  const required = [...new Set([...all.flatMap((form) => listOf(form.required)), ...inEvery])];
  return {
    ...own,
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

function target(reference: string, document: Shape): unknown {
  if (!reference.startsWith("#/")) return undefined;
  const keys = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.slice(1).reduce<unknown>((node, key) => (isShape(node) ? node[key] : undefined), document);
}

/** Whether this keyword commonly has a boolean for its schema, so that every server takes one there. */
const isUsualFlag = (keyword: string, flag: boolean): boolean =>
  keyword === "additionalProperties" || (keyword === "items" && !flag);

/** Rewrites what older drafts said in other ways, and drops what no draft allows. */
function modern(node: unknown, depth: number): unknown {
  // Ollama cannot decode a schema that is `true` or `false`, and these say the same.
  if (node === false) return { not: {} };
  if (!isShape(node) || depth > NESTING_MAX) return {};
  const { $schema, ...shape } = node;
  const inner = (child: unknown): unknown => modern(child, depth + 1);
  if (Array.isArray(shape.items)) [shape.prefixItems, shape.items] = [shape.items, shape.additionalItems ?? {}];
  if ([shape.type].flat().includes("array")) shape.items ??= {};
  if (![shape.type].flat().every((type) => TYPES.has(type))) delete shape.type;
  for (const key of ["required", "enum"]) if (!Array.isArray(shape[key])) delete shape[key];
  if (typeof shape.description !== "string") delete shape.description;
  for (const key of ["exclusiveMinimum", "exclusiveMaximum"]) if (typeof shape[key] !== "number") delete shape[key];
  for (const [key, value] of Object.entries(shape)) {
    if (HOLD_ONE.includes(key) && !(typeof value === "boolean" && isUsualFlag(key, value))) shape[key] = inner(value);
    if (HOLD_A_LIST.includes(key)) shape[key] = listOf(value).map(inner);
    if (HOLD_A_MAP.includes(key)) {
      shape[key] = Object.fromEntries(Object.entries(value ?? {}).map(([name, child]) => [name, inner(child)]));
    }
  }
  return shape;
}
