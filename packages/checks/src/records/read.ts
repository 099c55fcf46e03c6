import { RECORDS_MAX } from "../limits.ts";
import { show, Unreadable } from "../problems.ts";
import { isObject } from "../values.ts";
import { fieldOf } from "./fields.ts";
import type { Format, RecordFile, RecordFormat } from "./format.ts";
import type { Guide } from "./guide.ts";
import { parseJson } from "./json.ts";
import { besideRecords } from "./unchecked.ts";

export interface Content {
  /** The parsed file: a list for JSONL and CSV, the text for plain text. */
  value: unknown;
  records?: unknown[];
  /** The key under which an object holds the records. */
  wrapper?: string;
  /** Describes each part of the file that no check on its records would see. */
  skipped: string[];
}

type Parsed = Omit<Content, "skipped">;

/** Reads a workbook's sheets, or text of a format. The text for an `xlsx` is its records. Throws `Unreadable`. */
export async function readFile(
  { text, sheets }: RecordFile,
  format: RecordFormat | "text",
  guide: Guide,
): Promise<Content> {
  if (sheets) {
    if (format === "text") throw new Unreadable("it is a workbook, and the task's output is plain text.");
    const skipped: string[] = [];
    const records = (await import("./sheets.ts")).readSheets(sheets, guide, skipped);
    if (records.length > RECORDS_MAX) throw tooMany();
    return { value: records, records, skipped };
  }
  if (format !== "xlsx") return read(text, format, guide);
  const { records, wrapper, skipped } = await read(text, formatOfRecords(text), guide);
  if (wrapper !== undefined) throw new Unreadable(`its records are inside ${show(wrapper)}. Write the list alone.`);
  return { value: records, records, skipped };
}

/** An agent is asked for JSON, but a workbook can be made as well from its JSONL or CSV. */
function formatOfRecords(text: string): Format {
  if (!/^\s*[[{]/.test(text)) return "csv";
  return /^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text) ? "jsonl" : "json";
}

/** Throws `Unreadable`. */
export async function read(written: string, format: Format, guide: Guide): Promise<Content> {
  const text = written.replace(/^\ufeff+/, "");
  if (format === "text") return { value: text, skipped: [] };
  if (text.slice(0, 4).includes("\0")) throw new Unreadable("it looks like UTF-16. Save it as UTF-8.");
  if (/^\s*```/.test(text)) throw new Unreadable("it starts with a Markdown fence. Remove the ``` lines.");
  const skipped: string[] = [];
  const content =
    format === "json"
      ? findRecords(parseJson(text, { ...guide, skipped }), guide)
      : await readList(text, format, guide, skipped);
  if ((content.records?.length ?? 0) > RECORDS_MAX) throw tooMany();
  const { value, wrapper } = content;
  const beside =
    wrapper !== undefined && isObject(value) && guide.checksRecords ? besideRecords(value, wrapper, guide) : [];
  return { ...content, skipped: [...skipped, ...beside] };
}

const tooMany = (): Unreadable =>
  new Unreadable(`it has more than ${RECORDS_MAX.toLocaleString("en-US")} records, the most that are checked.`);

async function readList(text: string, format: Format, guide: Guide, skipped: string[]): Promise<Parsed> {
  const records =
    format === "jsonl"
      ? readLines(text, guide, skipped)
      : (await import("./csv.ts")).readCsv(text, format === "tsv", guide, skipped);
  return { value: records, records };
}

function readLines(text: string, { exact }: Guide, skipped: string[]): unknown[] {
  const records: unknown[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    if (records.length === RECORDS_MAX) throw tooMany();
    records.push(parseJson(line, { exact, line: index + 1, skipped }));
  }
  return records;
}

/** An object that wraps one list of objects stands for that list, unless the task names the object's own fields. */
function findRecords(value: unknown, { named, schema }: Guide): Parsed {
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
  if (fitting.length > 1 && !named.some((field) => has(value, field))) {
    const keys = fitting.map(({ wrapper }) => show(wrapper)).join(" and ");
    throw new Unreadable(`it has records in ${keys}, and only one list can be checked. Put them all in one list.`);
  }
  return [fitting, filled, lists].find((choice) => choice.length === 1)?.[0] ?? { value, records: [value] };
}
