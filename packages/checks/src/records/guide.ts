import type { Output } from "@errand/protocol";
import type { Schema } from "../schema/schema.ts";
import type { Shape } from "../schema/shape.ts";
import { recordFormatOf } from "./format.ts";

/** What the task says about its records, which is needed to read them. */
export interface Guide {
  schema?: Schema;
  /** The schema describes one record of a JSONL file or a table, not the list. */
  eachRecord: boolean;
  /** What the schema may mean by a record, the likeliest first. An object that holds lists leaves a choice. */
  recordShapes: Shape[];
  /** The fields that checks and the store name. */
  named: string[];
  /** A check or the store sees the records, and nothing else of the file. */
  checksRecords: boolean;
  /** Values are compared or saved, so a number that loses digits would do harm. */
  exact: boolean;
  /** The records that a table is compared with. They name and type the columns that the schema does not. */
  peers?: unknown[];
}

export async function guideFor({ file, schema: source, checks, store }: Output): Promise<Guide> {
  const named = [...checks.flatMap((check) => ("fields" in check ? check.fields : [])), ...(store?.key ?? [])];
  const format = recordFormatOf(file);
  const exact = store !== undefined || format === "xlsx" || checks.some(({ kind }) => kind !== "count");
  const checksRecords = store !== undefined || checks.some(({ kind }) => kind !== "script" && kind !== "command");
  const uses = { named, exact, checksRecords };
  if (source === undefined) return { eachRecord: false, recordShapes: [], ...uses };

  const { loadSchema } = await import("../schema/schema.ts");
  const schema = await loadSchema(source);
  const { shape } = schema;
  const eachRecord = format !== "json" && format !== "text" && !shape.isList && source !== false;
  const wrapped = format === "json" ? shape.names.map((name) => shape.property(name)) : [];
  const lists = wrapped.filter((list) => list.isList && list.items.mayBeObject).map((list) => list.items);
  return { schema, eachRecord, recordShapes: shape.isList ? [shape.items] : [...lists, shape], ...uses };
}
