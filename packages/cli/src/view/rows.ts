import { clip, count, type Disagreement, describeRows, oneLine, type RunSummary } from "@errand/protocol";
import { headedTable } from "./terminal.ts";

const DISAGREEMENTS_SHOWN_MAX = 10;
const VALUE_MAX = 40;

/** How far a table has come, and the first rows on which the two models disagreed. */
export function renderRows({ id, rows }: RunSummary): string[] {
  if (!rows) return [];
  const { disagreed = 0, disagreements = [] } = rows.audit ?? {};
  if (disagreed === 0) return [`${describeRows(rows)}.`];
  const more = disagreements.length > DISAGREEMENTS_SHOWN_MAX;
  return [
    `${describeRows(rows)}. The models disagreed on ${count(disagreed, "row")}, where the strong model's answer stands:`,
    ...renderDisagreements(disagreements.slice(0, DISAGREEMENTS_SHOWN_MAX)),
    ...(more ? [`\`errand result ${id} --disagreements\` lists them all.`] : []),
  ];
}

export function renderDisagreements(disagreements: Disagreement[]): string[] {
  const cell = (value: unknown): string =>
    oneLine(clip(typeof value === "string" ? value : JSON.stringify(value), VALUE_MAX));
  const lines = disagreements.map(({ row, field, cheap, strong }) => [`${row}`, ...[field, cheap, strong].map(cell)]);
  return lines.length > 0 ? headedTable([["row", "field", "cheap model", "strong model"], ...lines], 4) : [];
}
