import type { JsonSchema, KeyPath } from "@errand/protocol";
import type { CompiledSchema } from "@hyperjump/json-schema/experimental";
import { LRUCache } from "lru-cache";
import { type Problems, place, showPath } from "../problems.ts";
import { compileSchema } from "./compile.ts";
import { explain } from "./explain.ts";
import { failuresOf, pathOf } from "./failures.ts";
import { Shape } from "./shape.ts";

/** A parsed output. `wrapper` is the key under which an object holds the records. */
interface Content {
  value: unknown;
  records?: unknown[];
  wrapper?: string;
}

const SCHEMAS_KEPT_MAX = 32;

const kept = new LRUCache<string, Schema>({ max: SCHEMAS_KEPT_MAX });

/** Throws a `UsageError` for a schema that is not valid. */
export async function loadSchema(source: JsonSchema): Promise<Schema> {
  const key = JSON.stringify(source);
  const schema = kept.get(key) ?? new Schema(await compileSchema(JSON.parse(key)));
  kept.set(key, schema);
  return schema;
}

export class Schema {
  readonly shape: Shape;
  readonly #compiled: CompiledSchema;

  constructor(compiled: CompiledSchema) {
    this.#compiled = compiled;
    this.shape = new Shape(compiled.ast, [compiled.schemaUri]);
  }

  check(content: Content, eachRecord: boolean, problems: Problems): void {
    const report = (value: unknown, prefix: KeyPath): void => {
      for (const failure of failuresOf(this.#compiled, value)) {
        problems.add(
          failure.rule,
          () => `${locate([...prefix, ...pathOf(failure.node)], content)}: ${explain(failure)}.`,
        );
      }
    };
    if (!eachRecord) report(content.value, []);
    else for (const [index, record] of content.records?.entries() ?? []) report(record, [index]);
  }
}

function locate(path: KeyPath, { wrapper }: Content): string {
  const [index, ...rest] = wrapper !== undefined && path[0] === wrapper ? path.slice(1) : path;
  if (typeof index === "number") return place(index, ...rest);
  return path.length > 0 ? showPath(path) : "the output";
}
