import { posix } from "node:path";

export interface TextFile {
  path: string;
  text: string;
}

export type Format = "json" | "jsonl" | "csv" | "tsv" | "text";

const FORMATS = new Map<string, Format>([
  [".json", "json"],
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
  [".csv", "csv"],
  [".tsv", "tsv"],
]);

export const formatOf = (path: string): Format => FORMATS.get(posix.extname(path).toLowerCase()) ?? "text";

export const isTable = (format: Format): boolean => format === "csv" || format === "tsv";

export const hasHtmlName = (path: string): boolean => /\.[xs]?html?$/i.test(path);

export function isHtml({ path, text }: TextFile): boolean {
  if (hasHtmlName(path)) return true;
  const start = text.slice(0, 4096);
  return /^\s*</.test(start) && /<(?:!doctype html|html|head|body|div|table|ul|section|article)[\s>]/i.test(start);
}
