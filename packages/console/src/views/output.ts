import { readDifference } from "@errand/app/difference";
import type { Trace } from "@errand/app/watch/trace";
import {
  type Assurance,
  assuranceOfRun,
  clip,
  groundedFields,
  ResultFormat,
  rowGroundedFields,
} from "@errand/protocol";
import { LRUCache } from "lru-cache";
import { excerptOf } from "./excerpt.ts";
import { refFrom } from "./file-ids.ts";
import { type FileView, fileView } from "./files.ts";
import { type Asked, mapPage, type Page, pageOf } from "./paging.ts";
import { findRecords, type NumberedRecord, sortRecords, type Table, tableIn } from "./records.ts";
import { isInColumn } from "./sources.ts";
import { outputOf, type Version } from "./versions.ts";

const RECORDS_A_PAGE = 100;
const LINES_A_PAGE = 2000;
const CELL_MAX = 2000;

export type OutputView = {
  /** The accepted file, or the file for which the run was rejected. */
  file?: Version;
  assurance?: Assurance;
  /** What the records can be converted to. */
  formats?: ResultFormat[];
} & (
  | { kind: "none" }
  /** `total` counts all the records, and `rows` has those that the search found. */
  | ({ kind: "table"; hasSources: boolean[]; total: number; rows: Page<NumberedRecord> } & Omit<Table, "records">)
  | { kind: "diff"; lines: Page<string> }
  | ({ kind: "text" } & FileView)
);

export async function outputView(trace: Trace, asked: Asked): Promise<OutputView> {
  const { ended, plan } = trace.state;
  if (ended?.ending.status === "unchecked") return { kind: "text", ...excerptOf(ended.ending.answer, asked) };
  const file = outputOf(trace);
  if (!file || !plan.output) return { kind: "none" };

  const ref = refFrom(file.id);
  const accepted = ended?.ending.status === "accepted" ? ended.ending : undefined;
  const formats = typeof accepted?.records === "number" ? ResultFormat.options : [];
  const about = { file, formats, assurance: accepted && assuranceOfRun(trace.state) };
  if (plan.output.changes && !asked.search && !asked.at)
    return { kind: "diff", ...about, lines: pageOf(linesOf(await trace.read(ref)), LINES_A_PAGE, asked.page) };

  const table = plan.output.changes
    ? undefined
    : (await tables.fetch(`${file.id} ${file.path}`, { context: [trace, file] }))?.table;
  // The validator may have taken the whole object for one record, with a list among its fields.
  const isOneRecord = table?.wrapper !== undefined && accepted && accepted.records !== table.records.length;
  if (!table || isOneRecord) return { kind: "text", ...about, ...(await fileView(trace, ref, asked)) };
  const fields = accepted ? [...groundedFields(plan.output.checks), ...rowGroundedFields(plan.output.checks)] : [];
  return {
    kind: "table",
    ...about,
    columns: table.columns,
    lengths: table.lengths,
    wrapper: table.wrapper,
    hasSources: table.columns.map((column) => fields.some((field) => isInColumn(field, column))),
    total: table.records.length,
    rows: mapPage(pageOf(arranged(table, asked), RECORDS_A_PAGE, asked.page), ({ number, cells }) => ({
      number,
      cells: cells.map((cell) => clip(cell, CELL_MAX)),
    })),
  };
}

/** A table can have half a million records, and each keystroke of a search asks for it again. */
const tables = new LRUCache<string, { table?: Table }, [Trace, Version]>({
  max: 2,
  ignoreFetchAbort: true,
  fetchMethod: async (_key, _stale, { context: [trace, { path, id }] }) => ({
    table: tableIn(path, await trace.read(refFrom(id))),
  }),
});

/** The order in which each table was last asked for. */
const orders = new WeakMap<Table, { key: string; records: NumberedRecord[] }>();

/** `sort` is a column's number, from 1. Without it, the records are in the file's order, or in reverse. */
function arranged(table: Table, { search, sort, order }: Asked): NumberedRecord[] {
  const [key, column, isDescending] = [`${sort} ${order}`, Number(sort) - 1, order === "descending"];
  if (!(column in table.columns))
    return isDescending ? findRecords(table, search).toReversed() : findRecords(table, search);
  const last = orders.get(table);
  const records = last?.key === key ? last.records : sortRecords(table.records, column, isDescending);
  orders.set(table, { key, records });
  if (!search) return records;
  const found = new Set(findRecords(table, search));
  return records.filter((record) => found.has(record));
}

/** How a follow-up's or a fork's output differs from the last. */
export interface DifferenceView {
  lines: string[];
  more: number;
}

export async function differenceView(trace: Trace): Promise<DifferenceView> {
  const lines = linesOf(await readDifference(trace));
  return { lines: lines.slice(0, LINES_A_PAGE), more: Math.max(0, lines.length - LINES_A_PAGE) };
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);
