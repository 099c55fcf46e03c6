import type { CompiledSchema } from "@hyperjump/json-schema/experimental";
import { typeOf } from "../values.ts";

type Ast = CompiledSchema["ast"];
/** One subschema's compiled keywords, by name. Subschemas within are given by their URI. */
type Keywords = Map<string, unknown>;

export const keywordName = (id: string): string => id.slice(id.lastIndexOf("/") + 1);

const LIST_KEYWORDS = ["items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems"];

/**
 * What a schema says about one place in a value, with references followed and branches pooled.
 * It guides reading and never decides validity.
 */
export class Shape {
  readonly #ast: Ast;
  readonly #parts: Keywords[] = [];

  constructor(ast: Ast, uris: unknown[]) {
    this.#ast = ast;
    const pending = new Set(uris);
    for (const uri of pending) {
      const nodes = typeof uri === "string" ? ast[uri] : undefined;
      if (!Array.isArray(nodes)) continue;
      const part = new Map(nodes.map(([id, , value]) => [keywordName(id), value]));
      this.#parts.push(part);
      // `then` and `else` are compiled to the condition followed by the branch.
      const branches = ["then", "else"].map((name) => [part.get(name)].flat().at(-1));
      const applied = ["ref", "allOf", "anyOf", "oneOf"].flatMap((name) => part.get(name));
      for (const next of [...applied, ...branches]) pending.add(next);
    }
  }

  /** Empty if the schema does not say. */
  get types(): Set<string> {
    const listed = [...this.#all<string[]>("enum").flat(), ...this.#all<string>("const")];
    return new Set([...this.#all<string | string[]>("type").flat(), ...listed.map((json) => typeOf(JSON.parse(json)))]);
  }

  get formats(): string[] {
    return this.#all("format");
  }

  get isList(): boolean {
    const { types } = this;
    return types.size > 0 ? types.has("array") : LIST_KEYWORDS.some((name) => this.#all(name).length > 0);
  }

  get mayBeObject(): boolean {
    const { types } = this;
    return types.size === 0 || types.has("object");
  }

  /** Whether the schema says outright that the value may be null or empty. */
  get allowsEmpty(): boolean {
    const bounds = ["minItems", "maxItems", "minLength", "minProperties"].flatMap((name) => this.#all(name));
    return this.types.has("null") || bounds.includes(0);
  }

  get items(): Shape {
    return new Shape(this.#ast, this.#all("items").flat());
  }

  /** What a dotted name steps into: a list's items, or else the value itself. */
  get element(): Shape {
    return this.isList ? this.items : this;
  }

  get names(): string[] {
    const declared = this.#all<object>("properties").flatMap((properties) => Object.keys(properties));
    return [...new Set([...declared, ...this.#all<string[]>("required").flat()])];
  }

  property(name: string): Shape {
    const uris = this.#parts.flatMap((part) => {
      const [covered, rest] = (part.get("additionalProperties") ?? []) as [RegExp?, string?];
      return [...declaring(part, name), covered?.test(name) ? undefined : rest];
    });
    return new Shape(this.#ast, uris);
  }

  requires(name: string): boolean {
    return this.#all<string[]>("required").some((names) => names.includes(name));
  }

  /** True only where no valid value can have the field. */
  rulesOut(name: string): boolean {
    if (!this.mayBeObject && !this.isList) return true;
    const forbids = (uri: unknown): boolean => typeof uri === "string" && this.#ast[uri] === false;
    if (this.#parts.some((part) => !declaring(part, name).every(forbids))) return false;
    const closes = (part: Keywords): boolean =>
      [...declaring(part, name), part.get("additionalProperties"), part.get("unevaluatedProperties")]
        .flat()
        .some(forbids);
    const hasChoice = ["anyOf", "oneOf", "if", "dependentSchemas"].some((keyword) => this.#all(keyword).length > 0);
    const open = this.#parts.some((part) => part.has("properties") && !closes(part));
    return this.#parts.some(closes) && !(hasChoice && open);
  }

  #all<Value>(keyword: string): Value[] {
    return this.#parts.filter((part) => part.has(keyword)).map((part) => part.get(keyword) as Value);
  }
}

/** The subschemas that `properties` and `patternProperties` give a field. */
function declaring(part: Keywords, name: string): unknown[] {
  const properties = (part.get("properties") ?? {}) as Record<string, string>;
  const patterns = (part.get("patternProperties") ?? []) as [RegExp, string][];
  const matched = patterns.filter(([pattern]) => pattern.test(name)).map(([, uri]) => uri);
  return Object.hasOwn(properties, name) ? [properties[name], ...matched] : matched;
}
