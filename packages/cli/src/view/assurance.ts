import { type Assurance, oneLine, type ValueSource } from "@errand/protocol";
import { type JsonFlag, print, printJson, table } from "./terminal.ts";

/** At most two lines: what the checks proved, and what they did not. */
export function renderAssurance({ proven, unproven }: Assurance = { proven: [], unproven: [] }): string[] {
  const rows = [
    ["Proven", oneLine(proven.join(" "))],
    ["Unproven", oneLine(unproven.join(" "))],
  ];
  return table(rows.filter(([, sentences]) => sentences));
}

export function printSources(sources: ValueSource[], { json }: JsonFlag): void {
  const rows = sources.map(({ record, field, file, page, start, end }) => [
    `${record}`,
    oneLine(field),
    page === undefined ? oneLine(file) : `${oneLine(file)}, page ${page}`,
    `${start}-${end}`,
  ]);
  if (json) printJson(sources);
  else print(table([["record", "field", "file", "characters"], ...rows]).join("\n"));
}
