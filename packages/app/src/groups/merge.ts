import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type RecordFormat, recordFormatOf, writeRecords } from "@errand/checks";
import { type BatchSummary, count, isLongNumber, isObject, messageOf, UsageError } from "@errand/protocol";
import { type LoadedTask, shown } from "@errand/task";
import pMap from "p-map";
import type { App } from "../app.ts";
import { checkWritable } from "../destinations.ts";
import type { Group, GroupItem } from "../group-state/group.ts";
import { openJudge } from "../load.ts";
import { readRecords } from "../result.ts";
import { RunHandle } from "../run.ts";

const COLUMN = "item";
const READS_AT_ONCE = 8;

interface Accepted {
  item: GroupItem;
  run: RunHandle;
}

/** The records of all a batch's accepted items, in the items' order, as one file. */
export class MergedTable {
  private readonly app: App;
  private readonly path: string;
  private readonly format: RecordFormat;
  private readonly accepted: Accepted[] = [];

  constructor(app: App, path: string) {
    const format = recordFormatOf(path);
    if (format === "text") throw new UsageError(`--merge: end ${shown(path)} in .csv, .tsv, .xlsx, .json or .jsonl.`);
    this.app = app;
    this.path = path;
    this.format = format;
  }

  /** Finds out, before anything is spent, whether there will be records and whether the file can be written. */
  check({ job: { output }, paths }: LoadedTask, items: string[]): void {
    if (!output || recordFormatOf(output.file) === "text")
      throw new UsageError(
        "--merge joins records, and the task's output holds none. Make `output.file` a table or JSON.",
      );
    if (paths.has(this.path) || items.includes(this.path))
      throw new UsageError(`--merge would replace ${shown(this.path)}, which the batch reads. Choose another name.`);
    checkWritable("--merge", this.path);
  }

  add(item: GroupItem, run: RunHandle): void {
    if (run.state.ended?.ending.status === "accepted") this.accepted.push({ item, run });
  }

  async write({ id, items }: BatchSummary): Promise<void> {
    const { app, path, accepted } = this;
    if (accepted.length === 0) return;
    try {
      const content = await merge(accepted, this.format, (warning) => app.warn(warning));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    } catch (cause) {
      const fix = `The outputs are safe: \`errand resume ${id} --merge FILE\` merges them again.`;
      throw new UsageError(`Cannot write ${shown(path)} (${messageOf(cause)}). ${fix}`, { cause });
    }
    if (accepted.length < items)
      app.warn(`${shown(path)} leaves out ${count(items - accepted.length, "item")} with no accepted output.`);
  }
}

/** The merged table of a batch as it stands. */
export async function mergeGroup({ bus, id, items }: Group, format: RecordFormat): Promise<Uint8Array> {
  const open = async (item: GroupItem): Promise<Accepted[]> => {
    const run = await RunHandle.open(bus, item.run);
    return run?.state.ended?.ending.status === "accepted" ? [{ item, run }] : [];
  };
  const accepted = (await pMap(items, open, { concurrency: READS_AT_ONCE })).flat();
  if (accepted.length === 0) throw new UsageError(`${id} has no accepted item, so there is nothing to merge.`);
  return merge(accepted, format);
}

async function merge(accepted: Accepted[], format: RecordFormat, warn?: App["warn"]): Promise<Uint8Array> {
  const { output, rows } = accepted[0]?.run.state.plan ?? {};
  const given = rows && [{ name: COLUMN, header: COLUMN }, ...rows.columns.filter(({ name }) => name !== COLUMN)];
  const options = { schema: output?.schema, ...(given ? { given } : { columns: [COLUMN] }) };
  return writeRecords(await rowsOf(accepted, warn), format, options);
}

async function rowsOf(accepted: Accepted[], warn?: App["warn"]): Promise<object[]> {
  await using judge = openJudge();
  const read = async ({ item, run }: Accepted): Promise<[string, object][]> =>
    ((await readRecords(run, judge)) ?? []).map((record) => [item.name, asObject(record)]);
  const inOrder = accepted.toSorted((a, b) => a.item.index - b.item.index);
  const records = (await pMap(inOrder, read, { concurrency: READS_AT_ONCE })).flat();

  // Records may have a field called `item` themselves, as an invoice's lines do.
  let spare = COLUMN;
  while (records.some(([, record]) => Object.hasOwn(record, spare))) spare += "_";
  if (spare !== COLUMN) warn?.(`--merge: the records' own field ${COLUMN} is in the column ${spare}.`);
  return records.map(([name, record]) =>
    Object.fromEntries([
      [COLUMN, name],
      ...Object.entries(record).map(([field, value]) => [field === COLUMN ? spare : field, value]),
    ]),
  );
}

const asObject = (record: unknown): object => (isObject(record) && !isLongNumber(record) ? record : { value: record });
