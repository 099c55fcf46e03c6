import { unescape as percentDecode } from "node:querystring";
import { isObject } from "@errand/protocol";
import type { TextFile } from "./records/format.ts";

/** A call to one of the user's tools. A call that failed has no `result`, but its arguments may come back later. */
export interface ToolUse {
  tool: string;
  arguments: unknown;
  result?: string;
  /** Of a fetched page. */
  path?: string;
  urls?: string[];
  isDocument?: boolean;
}

/** What the checks may take values and quotes from. The calls are in the order in which they were made. */
export interface SourceTexts {
  inputs: TextFile[];
  toolUses: ToolUse[];
}

/** A result as a file, whose name says how to read it. `index` is the call's place in the run. */
export function resultFile({ tool, result = "", path, urls, isDocument }: ToolUse, index: number): TextFile {
  if (path !== undefined) return { path, text: result, urls, isDocument };
  return { path: `${tool}#${index + 1}.${isJson(result) ? "json" : "txt"}`, text: result };
}

export const argumentsFile = (use: ToolUse): TextFile => ({
  path: "arguments.json",
  text: JSON.stringify([use.arguments, ...wordsInUrl(use.arguments)]),
});

/** A site may repeat the parts of its address, decoded, as a search page does. */
function wordsInUrl(args: unknown): string[] {
  const url = isObject(args) && typeof args.url === "string" ? URL.parse(args.url) : null;
  return url ? [...url.pathname.split("/").map((part) => percentDecode(part)), ...[...url.searchParams].flat()] : [];
}

/** The inputs, and then each distinct result. */
export function sourceFiles({ inputs, toolUses }: SourceTexts): TextFile[] {
  // The same text has other links at another address.
  const keyOf = ({ urls = [], text }: TextFile): string => (urls.at(-1) ?? "") + text;
  const seen = new Set(inputs.filter(({ urls }) => urls).map(keyOf));
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  const results = toolUses.map(resultFile).filter((file) => file.text !== "" && isNew(keyOf(file)));
  return [...inputs, ...results];
}

/** The inputs, and then each distinct page that an agent fetched. */
export const withPages = ({ inputs, toolUses }: SourceTexts): TextFile[] =>
  sourceFiles({ inputs, toolUses: toolUses.filter(({ path }) => path !== undefined) });

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}
