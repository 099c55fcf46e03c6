import { z } from "zod";
import { Config, Pipeline, Task } from "../../../packages/protocol/src/index.ts";

/** Draft 7, which every editor knows, of what a user may write. */
export const jsonSchemaOf = (schema, io = "input") =>
  z.toJSONSchema(schema, { io, target: "draft-07", unrepresentable: "any" });

export const USER_FILES = { task: Task, pipeline: Pipeline, errand: Config };

/** `[path, schema]` for each key. `*` stands for any name, and a list's items go by the list's path. */
export function* keysOf(schema, path = []) {
  if (typeof schema !== "object") return;
  for (const [key, inner] of Object.entries(schema.properties ?? {})) {
    yield [[...path, key].join("."), inner];
    yield* keysOf(inner, [...path, key]);
  }
  yield* keysOf(schema.additionalProperties, [...path, "*"]);
  for (const inner of [schema.items, ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])]) yield* keysOf(inner, path);
}
