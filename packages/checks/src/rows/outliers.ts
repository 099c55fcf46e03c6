// Finds the files whose answers depart from the pattern of the other files, such as a subtotal among totals.
import { comparedFields } from "@errand/protocol";
import { inChunks } from "@errand/tables";
import { Problems } from "../problems.ts";
import type { Item } from "../sourcing/items.ts";
import type { Match } from "../sourcing/matching.ts";
import { fileOf } from "../sourcing/parse.ts";
import { Refusals } from "../sourcing/refusals.ts";
import type { Slot } from "../sourcing/slot.ts";
import { Sourcing } from "../sourcing/sourced.ts";
import type { Template } from "../sourcing/template.ts";
import { type Answer, sourceOf, type Table } from "./answers.ts";

/** Files are compared in groups, which bounds the memory that a comparison takes. */
const GROUP_MAX = { items: 200, length: 5_000_000 };
/** Each time that the strong model sides with an outlier, it must confirm this many answers of the majority. */
const CONFIRMATIONS = 2;

export interface RowAnswer {
  row: number;
  answer: Answer;
  byStrong?: boolean;
}

/** An answer to doubt. It has a `problem` if it departs from a clear majority. */
interface Outlier {
  row: number;
  problem?: string;
}

type Placed = RowAnswer & { match: Match; item: Item };

/** Every answer must be grounded in its own file already. */
export async function findOutliers(table: Table, answers: RowAnswer[]): Promise<Outlier[]> {
  const fields = comparedFields(table.output.checks);
  const groups = inChunks(fields.length > 0 ? answers : [], GROUP_MAX, ({ row }) => sourceOf(table, row).text.length);
  const outliers = [];
  for (const group of groups) outliers.push(...(await outliersAmong(table, group, fields)));
  return outliers;
}

async function outliersAmong(table: Table, group: RowAnswer[], fields: string[]): Promise<Outlier[]> {
  const [records, inputs] = [group.map(({ answer }) => answer), group.map(({ row }) => sourceOf(table, row))];
  const { tree, files, placement } = await Sourcing.of(records, { kind: "sourced", fields }, inputs);
  return placement.layouts.flatMap((layout) => {
    const { template } = layout;
    const placed = layout.matches.flatMap(({ row, item, departures }): Placed[] => {
      // Two files may hold the same values, and `sourced` may then match an answer with the other file.
      const isOwn = item && fileOf(files, item.head).path === inputs[row.index]?.path;
      const given = group[row.index];
      return isOwn && given && departures.every(({ kind }) => kind !== "stray")
        ? [{ match: { row, item, departures }, item, ...given }]
        : [];
    });
    const refusals = new Refusals(tree, files, layout);
    const describe = ({ match }: Placed): string => {
      const problems = new Problems();
      refusals.ofMatch(match, () => false, problems);
      const lines = problems.lines().map((line) => line.replace(/^record \d+, /, "").replace(/item \d+/, "the file"));
      return lines.join(" ");
    };
    return [
      ...placed.filter(departs).map((one) => ({ row: one.row, problem: describe(one) })),
      ...[...placed.filter((one) => isContested(template, one)), ...toConfirm(template, placed)].map(({ row }) => ({
        row,
      })),
    ];
  });
}

const departs = ({ match }: Placed): boolean => match.departures.length > 0;

/** Files with the same captions are split on a figure or a date, so that there is no majority to depart from. */
const isContested = (template: Template, { match, item }: Placed): boolean =>
  match.row.cells.some(
    (cell) => (cell.value.claim.number ?? cell.value.claim.date) !== undefined && template.isContested(cell, item),
  );

/** Where the strong model has sided with an outlier, the majority may be wrong. This gives some answers of that majority. */
function toConfirm(template: Template, placed: Placed[]): Placed[] {
  const passedOver = placed.flatMap(({ byStrong, match, item }) =>
    (byStrong ? match.departures : []).flatMap((departure): Slot[] => {
      const column = "cell" in departure ? departure.cell.column : departure.column;
      return (template.placesIn(item).get(column) ?? []).slice(0, 1).map(({ slot }) => slot);
    }),
  );
  return [...Map.groupBy(passedOver, (slot) => slot)].flatMap(([slot, { length: dissents }]) => {
    const hasSlot = ({ item }: Placed): boolean =>
      (template.placesIn(item).get(slot.column) ?? []).some((place) => place.slot === slot);
    const majority = placed.filter((one) => !departs(one) && hasSlot(one));
    const confirmed = majority.filter(({ byStrong }) => byStrong).length;
    return majority.filter(({ byStrong }) => !byStrong).slice(0, Math.max(0, CONFIRMATIONS * dissents - confirmed));
  });
}
