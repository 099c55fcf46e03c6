import { type Output, type Rows, rowGroundedFields, type ValueSource } from "@errand/protocol";
import type { TextFile } from "../records/format.ts";
import { findSources } from "../sourcing/sources.ts";
import { isObject } from "../values.ts";

/** Where each grounded value of a joined table stands in its own row or file. */
export async function findRowSources(
  records: unknown[],
  { checks }: Output,
  { fields: renamed, columns, shared }: Rows,
  inputs: TextFile[],
): Promise<ValueSource[]> {
  const columnOf = new Map(renamed);
  const fields = rowGroundedFields(checks).map((field) => columnOf.get(field) ?? field);
  if (!shared) {
    // The input's own cells tie each record to its row.
    const anchors = columns.flatMap(({ name, shownAs }) => (shownAs === undefined ? [] : name));
    const found = await findSources(records, [{ kind: "sourced", fields: [...anchors, ...fields] }], inputs);
    return found.filter(({ field }) => !anchors.includes(field));
  }
  const byPath = Map.groupBy(inputs, ({ path }) => path);
  const sources = [];
  for (const [index, record] of records.filter(isObject).entries()) {
    const found = await findSources([record], [{ kind: "sourced", fields }], byPath.get(`${record.file}`) ?? []);
    sources.push(...found.map((source) => ({ ...source, record: index + 1 })));
  }
  return sources;
}
