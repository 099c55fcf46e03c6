import { RECORDS_MAX } from "../limits.ts";
import { Unreadable } from "../problems.ts";
import { fieldOf, isObject } from "./fields.ts";
import type { Format } from "./format.ts";
import type { Guide } from "./guide.ts";
import { parseJson } from "./json.ts";

export interface Content {
  /** The parsed file: a list for JSONL and CSV, the text for plain text. */
  value: unknown;
  records?: unknown[];
  /** The key under which an object holds the records. */
  wrapper?: string;
}

/** Throws `Unreadable`. */
export async function read(written: string, format: Format, guide: Guide): Promise<Content> {
  const text = written.replace(/^\ufeff+/, "");
  if (format === "text") return { value: text };
  if (text.slice(0, 4).includes("\0")) throw new Unreadable("it looks like UTF-16. Save it as UTF-8.");
  if (/^\s*```/.test(text)) throw new Unreadable("it starts with a Markdown fence. Remove the ``` lines.");
  const content = format === "json" ? findRecords(parseJson(text, guide), guide) : await readList(text, format, guide);
  if ((content.records?.length ?? 0) > RECORDS_MAX) throw tooMany();
  return content;
}

const tooMany = (): Unreadable =>
  new Unreadable(`it has more than ${RECORDS_MAX.toLocaleString("en-US")} records, the most that are checked.`);

async function readList(text: string, format: Format, guide: Guide): Promise<Content> {
  const records =
    format === "jsonl" ? readLines(text, guide) : (await import("./csv.ts")).readCsv(text, format === "tsv", guide);
  return { value: records, records };
}

function readLines(text: string, { exact }: Guide): unknown[] {
  const records: unknown[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    if (records.length === RECORDS_MAX) throw tooMany();
    records.push(parseJson(line, { exact, line: index + 1 }));
  }
  return records;
}

/** An object that wraps one list of objects stands for that list, unless the task names the object's own fields. */
function findRecords(value: unknown, { named, schema }: Guide): Content {
  if (Array.isArray(value)) return { value, records: value };
  if (!isObject(value)) return { value };

  const has = (record: unknown, field: string): boolean => fieldOf(record, field) !== undefined;
  const lists = Object.entries(value).flatMap(([wrapper, records]) => {
    if (!Array.isArray(records) || !records.every(isObject)) return [];
    if (records.length === 0 && schema?.shape.property(wrapper).items.mayBeObject === false) return [];
    const outside = named.some((field) => has(value, field) && !records.some((record) => has(record, field)));
    return outside ? [] : [{ value, records, wrapper }];
  });
  const filled = lists.filter(({ records }) => records.length > 0);
  const fitting = filled.filter(({ records }) => named.some((field) => records.some((record) => has(record, field))));
  return [fitting, filled, lists].find((choice) => choice.length === 1)?.[0] ?? { value, records: [value] };
}
