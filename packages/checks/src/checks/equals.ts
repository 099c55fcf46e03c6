import { count, type Output } from "@errand/protocol";
import { show, Unreadable } from "../problems.ts";
import { fieldNames } from "../records/fields.ts";
import { isTable, type RecordFile, recordFormatOf, type TextFile } from "../records/format.ts";
import { type Guide, guideFor } from "../records/guide.ts";
import { type Content, readFile } from "../records/read.ts";
import { canonical, isObject } from "../values.ts";

const FIELDS_SHOWN_MAX = 8;

interface CompareJob {
  output: Output;
  candidate: RecordFile;
  answers: TextFile;
}

/** The problems give counts and field names, never an answer. Throws where the answers are at fault. */
export async function compare({ output, candidate, answers }: CompareJob): Promise<string[]> {
  const guide = await guideFor(output);
  const format = recordFormatOf(output.file);
  let given = await readFile(candidate, format, guide);
  const givenIsTable = isTable(format) || candidate.sheets !== undefined;
  const answersAreTable = isTable(recordFormatOf(answers.path));
  const expected = await readAnswers(answers, output, { ...guide, peers: given.records });
  if (format === "text") return tidy(given) === tidy(expected) ? [] : ["The text is not the expected text."];

  if (givenIsTable && !answersAreTable) {
    // A cell that does not fit the answers' type is just a wrong answer, and is counted as one below.
    given = await readFile(candidate, format, { ...guide, peers: expected.records }).catch(() => given);
  }
  const recordsOf = ({ records, value }: Content): unknown[] =>
    (records ?? [value]).map((record) => (givenIsTable || answersAreTable ? withoutBlanks(record) : record));
  return differences(recordsOf(given), recordsOf(expected));
}

export async function readAnswers({ path, text }: TextFile, output: Output, guide: Guide): Promise<Content> {
  const wanted = recordFormatOf(output.file);
  const own = recordFormatOf(path);
  try {
    // A workbook of answers is kept as the JSON of its sheets.
    const file = own === "xlsx" ? { path, text: "", sheets: JSON.parse(text) } : { path, text };
    return await readFile(file, own === "text" || wanted === "text" ? wanted : own, guide);
  } catch (cause) {
    if (!(cause instanceof Unreadable)) throw cause;
    throw new Error(`The \`equals\` file ${path} cannot be read: ${cause.message}`, { cause });
  }
}

const tidy = ({ value }: Content): string => String(value).replace(/\r\n?/g, "\n").trimEnd();

/** A table has one way to write null, "", [] and a missing field. */
function withoutBlanks(record: unknown): unknown {
  if (!isObject(record)) return record;
  const isBlank = (value: unknown): boolean =>
    value === null || value === "" || (Array.isArray(value) && !value.length);
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isBlank(value)));
}

function differences(given: unknown[], expected: unknown[]): string[] {
  const wrong = without(given, expected);
  const missing = without(expected, given);
  if (wrong.length === 0 && missing.length === 0) return [];
  const lines = [
    `The output has ${count(given.length, "record")} and the answer has ${count(expected.length, "record")}: ` +
      `${given.length - wrong.length} right, ${wrong.length} wrong or extra, ${missing.length} missing.`,
  ];
  const fields = wrong.length > 0 && missing.length > 0 ? differingFields(wrong, missing) : [];
  if (fields.length > 0) {
    const more = fields.length > FIELDS_SHOWN_MAX ? ` and ${fields.length - FIELDS_SHOWN_MAX} more` : "";
    lines.push(`Fields that differ: ${fields.slice(0, FIELDS_SHOWN_MAX).map(show).join(", ")}${more}.`);
  }
  return lines;
}

/** What is left of `items` once each of `others` has taken one equal item away. */
function without(items: unknown[], others: unknown[]): unknown[] {
  const left = new Map<string, number>();
  for (const key of others.map((other) => canonical(other))) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = canonical(item);
    const times = left.get(key) ?? 0;
    left.set(key, times - 1);
    return times <= 0;
  });
}

/** Compared from the shorter side, so that a missing record does not put the blame on every field. */
function differingFields(wrong: unknown[], missing: unknown[]): string[] {
  const [fewer, more] = wrong.length <= missing.length ? [wrong, missing] : [missing, wrong];
  const cells = (records: unknown[]): unknown[] => records.filter(isObject).flatMap((record) => Object.entries(record));
  const unmatched = without(cells(fewer), cells(more)) as [string, unknown][];
  const lacking = fieldNames(more);
  for (const name of fieldNames(fewer)) lacking.delete(name);
  return [...new Set([...unmatched.map(([name]) => name), ...lacking])];
}
