import { isRuled, type Line, type Phrase, type Rule, shareOf, spanOf, textOf, widthOf } from "./page.ts";

export interface Row {
  lines: Line[];
  cells: Phrase[][];
}

/** In font sizes, between the baselines of one cell's lines. */
const LEADING_MAX = 1.6;
/** Rows are set apart by space if they are this much further from each other than the closest lines are. */
const SPACING = 1.15;

/** Joins the lines of a table that make one row, because the text of a cell wraps. */
export function rowsOf(lines: Row[], rules: Rule[]): Row[] {
  const lineOf = (row: Row): Line => row.lines.at(-1) as Line;
  const across = spanOf(lines.map(lineOf));
  const widths = (lines[0] as Row).cells.map((_, at) => widthOf(spanOf(lines.flatMap(({ cells }) => cells[at] ?? []))));
  const stepOf = (above: Row, below: Row): number => (lineOf(below).y - lineOf(above).y) / lineOf(below).size;
  const wraps = (upper: Phrase, lower: Phrase, column: number): boolean =>
    widthOf(upper) + upper.size / 2 + widthOf(lower.words[0] ?? lower) > (widths[column] ?? 0);
  const allWrap = (group: Row[]): boolean =>
    join(group).cells.every((cell, column) =>
      cell.slice(1).every((lower, at) => wraps(cell[at] as Phrase, lower, column)),
    );

  const boxes = groupsOf(lines, (above, below) => isRuled(rules, lineOf(above), lineOf(below), across));
  return boxes.flatMap((box) => {
    if (boxes.length > 1 && (boxes.length > 2 || box.length <= 3) && mayBeOneRow(box, box === boxes[0]))
      return [join(box)];
    const steps = box.slice(1).map((below, at) => stepOf(box[at] as Row, below));
    const closest = Math.min(LEADING_MAX, ...steps.map((step) => Math.max(1, step) * SPACING));
    const groups = groupsOf(box, (above, below) => stepOf(above, below) > closest);
    return groups.flatMap((group) => {
      if (groups.length > 1 && mayBeOneRow(group, false) && allWrap(group)) return [join(group)];
      // With no rule and no space to go by, only a lone cell under a full line of words is taken to run on.
      const runsOn = (above: Row, { cells }: Row): boolean =>
        cells.flat().length === 1 &&
        cells.some(([lower], column) => {
          const upper = above.cells[column]?.at(-1);
          return lower && upper && upper.words.length > 2 && wraps(upper, lower, column);
        });
      return groupsOf(group, (above, below) => !runsOn(above, below)).map(join);
    });
  });
}

function groupsOf(rows: Row[], isParted: (above: Row, below: Row) => boolean): Row[][] {
  const groups: Row[][] = [];
  for (const [at, row] of rows.entries()) {
    if (at === 0 || isParted(rows[at - 1] as Row, row)) groups.push([row]);
    else groups.at(-1)?.push(row);
  }
  return groups;
}

const join = (rows: Row[]): Row => ({
  lines: rows.flatMap(({ lines }) => lines),
  cells: (rows[0] as Row).cells.map((_, at) => rows.flatMap(({ cells }) => cells[at] ?? [])),
});

/** Two figures above each other are two rows. So are lines that all fill the same cells, unless they are the header. */
function mayBeOneRow(rows: Row[], isHeader: boolean): boolean {
  const cells = join(rows).cells.filter(({ length }) => length > 0);
  const figures = cells.map((cell) => cell.filter((phrase) => /^\P{L}*\d\P{L}*$|:$/u.test(textOf(phrase))).length);
  if (figures.some((count) => count > 1)) return false;
  const single = shareOf(cells, ({ length }) => length === 1);
  if (isHeader && rows.length <= 2 && !figures.includes(1)) return true;
  return single >= 0.5 || cells[0]?.length === 1 || (single > 0 && rows.length <= 3);
}
