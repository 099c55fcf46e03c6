import { unescape as unescapeUri } from "node:querystring";
import { isObject } from "@errand/protocol";

/** A JSON Schema object. A user's schema may hold anything under any keyword. */
export type Shape = Record<string, unknown>;

/** One way to satisfy a schema, with its references followed and its choices made. */
export interface Form {
  /** Undefined if any type is allowed. */
  types: string[] | undefined;
  /** The values of an `enum` or a `const`. */
  values: unknown[] | undefined;
  /** The schemas that all apply, for their keywords on properties and items. */
  shapes: Shape[];
}

/** Choices multiply, so at most this many forms are kept. */
const FORMS_MAX = 256;
const ANY: Form = { types: undefined, values: undefined, shapes: [] };

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The forms that the parts of one schema allow. */
export class Forms {
  readonly #document: Shape;
  readonly #known = new Map<Shape, Form[]>();

  constructor(document: Shape) {
    this.#document = document;
  }

  /** The forms that satisfy every one of these schemas. */
  of(schemas: unknown[]): Form[] {
    return schemas.reduce<Form[]>((forms, schema) => product(forms, this.#ofOne(schema)), [ANY]);
  }

  #ofOne(schema: unknown): Form[] {
    if (!isObject(schema)) return schema === false ? [] : [ANY];
    const known = this.#known.get(schema);
    if (known) return known;
    // A schema that leads back to itself adds nothing the second time.
    this.#known.set(schema, []);
    const { $ref, allOf, anyOf, oneOf, if: condition, then: met, else: unmet } = schema;
    const parts = this.of([...listOf(allOf), typeof $ref === "string" ? this.#target($ref) : true]);
    const choices = [anyOf, oneOf, condition && [{ allOf: [condition, met] }, unmet]].filter(Array.isArray);
    const forms = choices
      .map((options) => options.flatMap((option) => this.#ofOne(option)))
      .reduce(product, product([ownForm(schema)], parts));
    this.#known.set(schema, forms);
    return forms;
  }

  #target(reference: string): unknown {
    const [address = "", fragment = ""] = reference.split("#");
    const base = address
      ? find(this.#document, ({ $id }) => typeof $id === "string" && `/${$id}`.endsWith(`/${address}`))
      : this.#document;
    if (/^[^/]/.test(fragment)) return find(base, ({ $anchor, $id }) => $anchor === fragment || $id === `#${fragment}`);
    const keys = unescapeUri(fragment).split("/").slice(1);
    return keys.reduce<unknown>((node, key) => Object(node)[key.replaceAll("~1", "/").replaceAll("~0", "~")], base);
  }
}

function find(node: unknown, isWanted: (shape: Shape) => boolean): unknown {
  if (typeof node !== "object" || node === null) return undefined;
  if (isObject(node) && isWanted(node)) return node;
  return Object.values(node).reduce((found, child) => found ?? find(child, isWanted), undefined);
}

function ownForm(shape: Shape): Form {
  const { type, nullable, enum: listed } = shape;
  const types =
    type === undefined
      ? undefined
      : [type, nullable === true ? "null" : []].flat().filter((name) => typeof name === "string");
  const values = "const" in shape ? [shape.const] : Array.isArray(listed) ? listed : undefined;
  return {
    // Every integer is a number, so this makes the two intersect.
    types: types?.includes("number") ? [...types, "integer"] : types,
    values: values && types && nullable === true ? [...values, null] : values,
    shapes: [shape],
  };
}

function product(some: Form[], others: Form[]): Form[] {
  const forms = some.flatMap((one) =>
    others.map((other) => ({
      types: common(one.types, other.types),
      values: common(one.values, other.values),
      shapes: [...new Set([...one.shapes, ...other.shapes])],
    })),
  );
  return forms.filter(({ types }) => types?.length !== 0).slice(0, FORMS_MAX);
}

const common = <T>(some: T[] | undefined, others: T[] | undefined): T[] | undefined =>
  some && others ? some.filter((item) => others.includes(item)) : (some ?? others);

/** The schemas that apply to an object's field. `isNamed` says whether `properties` lists the field. */
export function fieldOf({ shapes }: Form, key: string): { schemas: unknown[]; isNamed: boolean } {
  const named = ({ properties }: Shape): unknown[] =>
    isObject(properties) && Object.hasOwn(properties, key) ? [properties[key]] : [];
  const schemas = shapes.flatMap((shape) => {
    if (named(shape).length > 0) return named(shape);
    const { patternProperties: patterns, additionalProperties: others } = shape;
    // A user's pattern could hang on a model's text, and nothing here could stop it. So any of the patterns is assumed
    // to match.
    if (isObject(patterns)) return [{ anyOf: [...Object.values(patterns), others ?? false] }];
    return others === undefined ? [] : [others];
  });
  return { schemas, isNamed: shapes.flatMap(named).length > 0 };
}

/** The schemas of a list's item. */
export const itemOf = ({ shapes }: Form, index: number): unknown[] =>
  shapes.map(({ prefixItems, items }) => listOf(prefixItems)[index] ?? items);
