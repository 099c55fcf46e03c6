// Finds the files whose answers depart from the pattern of the other files, such as a subtotal among totals.
import { comparedFields } from "@errand/protocol";
import { inChunks } from "@errand/tables";
import { Problems } from "../problems.ts";
import type { TextFile } from "../records/format.ts";
import { fileOf } from "../sourcing/parse.ts";
import { Refusals } from "../sourcing/refusals.ts";
import { Sourcing } from "../sourcing/sourced.ts";
import { type Answer, sourceOf, type Table } from "./answers.ts";

/** Files are compared in groups, which bounds the memory that a comparison takes. */
const GROUP_MAX = { items: 200, length: 5_000_000 };

/** By row, how each outlier departs from the others. Every answer must be grounded in its own file already. */
export async function findOutliers(
  table: Table,
  answers: { row: number; answer: Answer }[],
): Promise<Map<number, string>> {
  const fields = comparedFields(table.output.checks);
  const outliers = new Map<number, string>();
  if (fields.length === 0) return outliers;
  const all = answers.map((one) => ({ ...one, file: sourceOf(table, one.row) }));
  for (const group of inChunks(all, GROUP_MAX, ({ file }) => file.text.length)) {
    for (const [index, problem] of await departuresIn(group, fields)) outliers.set(group[index]?.row ?? 0, problem);
  }
  return outliers;
}

async function departuresIn(
  group: { answer: Answer; file: TextFile }[],
  fields: string[],
): Promise<[number, string][]> {
  const [records, inputs] = [group.map(({ answer }) => answer), group.map(({ file }) => file)];
  const { tree, files, placement } = await Sourcing.of(records, { kind: "sourced", fields }, inputs);
  return placement.layouts.flatMap((layout) => {
    const refusals = new Refusals(tree, files, layout);
    return layout.matches.flatMap(({ row, item, departures }): [number, string][] => {
      // Two files may hold the same values, and `sourced` may then match an answer with the other file.
      const isOwn = item && fileOf(files, item.head).path === inputs[row.index]?.path;
      if (!isOwn || departures.length === 0 || departures.some(({ kind }) => kind === "stray")) return [];
      const problems = new Problems();
      refusals.ofMatch({ row, item, departures }, () => false, problems);
      const lines = problems.lines().map((line) => line.replace(/^record \d+, /, "").replace(/item \d+/, "the file"));
      return [[row.index, lines.join(" ")]];
    });
  });
}
