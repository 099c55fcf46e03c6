import { posix } from "node:path";
import type { Sheet } from "@errand/documents";
import { type FileRef, isWorkbook } from "@errand/protocol";

export interface TextFile {
  path: string;
  text: string;
  /** As in a `FileRef`. */
  urls?: string[];
  /** The text is what errand read in a document, whatever the path's extension says. */
  isDocument?: boolean;
}

/** A file that may hold records. A workbook has `sheets` in place of its text. */
export interface RecordFile extends TextFile {
  sheets?: Sheet[];
}

export type Format = "json" | "jsonl" | "csv" | "tsv" | "text";
export type RecordFormat = Exclude<Format, "text"> | "xlsx";

const FORMATS = new Map<string, Format>([
  [".json", "json"],
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
  [".csv", "csv"],
  [".tsv", "tsv"],
]);

export const formatOf = (path: string): Format => FORMATS.get(posix.extname(path).toLowerCase()) ?? "text";

/** To the checks, a workbook among the inputs is a document's text. As an output or as answers it holds records. */
export const recordFormatOf = (path: string): RecordFormat | "text" => (isWorkbook(path) ? "xlsx" : formatOf(path));

export const isTable = (format: RecordFormat | "text"): boolean => ["csv", "tsv", "xlsx"].includes(format);

export const hasHtmlName = (path: string): boolean => /\.[xs]?html?$/i.test(path);

export function isHtml({ path, text, isDocument }: TextFile): boolean {
  if (isDocument) return false;
  if (hasHtmlName(path)) return true;
  const start = text.slice(0, 4096);
  return /^\s*</.test(start) && /<(?:!doctype html|html|head|body|div|table|ul|section|article)[\s>]/i.test(start);
}

export const factsOf = (ref: FileRef | undefined): Pick<TextFile, "urls" | "isDocument"> => ({
  urls: ref?.urls,
  isDocument: ref?.binary === true && ref.text !== undefined,
});
