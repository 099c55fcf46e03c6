import type { TextFile } from "./records/format.ts";

/** A call to one of the user's tools. A call that failed has no `result`, but its arguments may come back later. */
export interface ToolUse {
  tool: string;
  arguments: unknown;
  result?: string;
}

/** What the checks may take values and quotes from. The calls are in the order in which they were made. */
export interface SourceTexts {
  inputs: TextFile[];
  toolUses: ToolUse[];
}

/** A result as a file, whose name says how to read it. `index` is the call's place in the run. */
export function resultFile({ tool, result = "" }: ToolUse, index: number): TextFile {
  return { path: `${tool}#${index + 1}.${isJson(result) ? "json" : "txt"}`, text: result };
}

export const argumentsFile = (use: ToolUse): TextFile => ({
  path: "arguments.json",
  text: JSON.stringify([use.arguments]),
});

/** The inputs, and then each distinct result. */
export function sourceFiles({ inputs, toolUses }: SourceTexts): TextFile[] {
  const seen = new Set<string>();
  const results = toolUses.map(resultFile).filter(({ text }) => text !== "" && !seen.has(text) && seen.add(text));
  return [...inputs, ...results];
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}
