import { type FileData, isLongNumber, isWorkbook } from "@errand/protocol";
import { type RecordFormat, recordFormatOf } from "../records/format.ts";
import { writeRecords } from "../records/write.ts";
import { type Answer, cellsOf, type Table } from "./answers.ts";

export interface Joined {
  file: FileData;
  /** The table as JSON, for the checks and the store. A number that a double would round is text there. */
  records: string;
}

/** The input's columns, unchanged and in order, and then the answer's. */
export async function join(table: Table, answers: { row: number; answer: Answer }[]): Promise<Joined> {
  const { output, plan } = table;
  const joined = answers.map(({ row, answer }) =>
    Object.fromEntries([
      ...Object.entries(cellsOf(table, row)),
      ...plan.fields.flatMap(([field, column]) => (Object.hasOwn(answer, field) ? [[column, answer[field]]] : [])),
    ]),
  );
  const options = { schema: output.schema, given: plan.columns };
  const content = await writeRecords(joined, recordFormatOf(output.file) as RecordFormat, options);
  const records = JSON.stringify(joined, (_, value) => (isLongNumber(value) ? JSON.stringify(value) : value));
  return { file: { content, ...(isWorkbook(output.file) && { text: records }) }, records };
}
