import {
  type Border,
  type Grid,
  hasBorder,
  isUnspaced,
  type Line,
  overlap,
  type Phrase,
  type Span,
  shareOf,
  spanOf,
  textOf,
  widthOf,
} from "./page.ts";
import { type Row, rowsOf } from "./rows.ts";

/** In font sizes, between the baselines of two rows. */
const ROW_GAP_MAX = 4;
const ALIGNMENT_GAP_MAX = 1.5;
/** How many lines of one cell may follow each other within a table. */
const LONE_LINES_MAX = 12;

export interface Table {
  rows: string[][];
  columns: Span[];
  /** How many of the page's lines it takes up. */
  length: number;
}

/**
 * The table that starts at a line, if one does. Its columns are where phrases line up.
 * @param earlier the columns of the document's last table, which this one may continue
 */
export function tableAt(lines: Line[], start: number, grid: Grid, earlier: Span[]): Table | undefined {
  const [first] = lines.slice(start, start + 1);
  if (!first || cellsIn(first) < 2) return undefined;
  let columns: Span[] = [];
  let settled: Span[] = [];
  const taken: Line[] = [];
  for (let at = start, lone = 0; at < lines.length && lone < LONE_LINES_MAX; at++) {
    const line = splitAt(columns, lines[at] as Line);
    if (line.y - (taken.at(-1) ?? line).y > ROW_GAP_MAX * line.size) break;
    const wider = widen(columns, line, taken.length);
    if (!wider) break;
    columns = wider;
    taken.push(line);
    lone = cellsIn(line) > 1 ? 0 : lone + 1;
    if (lone === 0) settled = columns;
  }
  const own = joinColumns(settled, taken, grid.borders);
  const isLone = taken.filter((line) => cellsIn(line) > 1).length < 2;
  const goesOn = continues(earlier, own, isLone ? earlier.length - 1 : earlier.length / 2, first.size);
  if (isLone && !goesOn) return undefined;
  columns = goesOn ? earlier.map((column) => spanOf([column, ...own.filter((one) => overlap(one, column))])) : own;

  const rows = rowsOf(place(taken, columns), grid.rules);
  while ((rows.at(-1)?.cells.filter(({ length }) => length > 0).length ?? 2) < 2) rows.pop();
  if (rows.length === 0) return undefined;
  return {
    rows: rows.map(({ cells }) => cells.map((phrases) => phrases.map(textOf).reduce(runOn, ""))),
    columns,
    length: rows.reduce((sum, row) => sum + row.lines.length, 0),
  };
}

/** Whether at least `fewest` columns each share an edge or their middle with an earlier column, and none is new. */
function continues(earlier: Span[], columns: Span[], fewest: number, size: number): boolean {
  const isAligned = (a: Span, b: Span): boolean =>
    [a.left - b.left, a.right - b.right, (a.left + a.right - b.left - b.right) / 2].some(
      (by) => Math.abs(by) < size / 4,
    ) ||
    (a.left > b.left && a.right < b.right);
  const places = columns.map((column) => earlier.filter((one) => overlap(one, column)));
  return (
    columns.length >= Math.max(fewest, 3) &&
    new Set(places.flat()).size === columns.length &&
    places.every(([place, other], at) => place && !other && isAligned(columns[at] as Span, place))
  );
}

/** A cell's line may end at a hyphen within a word, or between two characters of a script without spaces. */
const runOn = (text: string, next: string): string =>
  text === "" || /[\p{L}\d]-$/u.test(text) || isUnspaced(text, next) ? text + next : `${text} ${next}`;

/** A list's bullet or number is no cell. */
const cellsIn = ({ phrases }: Line): number =>
  phrases.length -
  Number(phrases.length === 2 && /^(?:[•◦▪●■–*-]|\(?\w{1,2}\)|\d{1,2}\.)$/.test(textOf(phrases[0] as Phrase)));

/** Parts a phrase where it runs from one column into the next, if its words line up with either column's edge. */
function splitAt(columns: Span[], line: Line): Line {
  if (line.phrases.length < 2) return line;
  const phrases = line.phrases.flatMap((phrase) => {
    const [first, second] = columns.filter((column) => overlap(column, phrase));
    if (!first || !second) return [phrase];
    const isAt = (edge: number, x = Infinity): boolean => Math.abs(edge - x) < phrase.size / 10;
    const at = phrase.words.findIndex(
      ({ left }, at) => at > 0 && (isAt(second.left, left) || isAt(first.right, phrase.words[at - 1]?.right)),
    );
    const parts = at < 0 ? [] : [phrase.words.slice(0, at), phrase.words.slice(at)];
    return at < 0 ? [phrase] : parts.map((words) => ({ ...phrase, ...spanOf(words), words }));
  });
  return { ...line, phrases };
}

/** The columns with one more line in them, unless the line does not fit them. A long table forgives one odd cell. */
function widen(columns: Span[], { phrases }: Line, height: number): Span[] | undefined {
  const isOdd = (phrase: Phrase): boolean => {
    const [column, other] = columns.filter((one) => overlap(one, phrase));
    return other !== undefined || (column !== undefined && phrases.filter((one) => overlap(one, column)).length > 1);
  };
  const sound = phrases.filter((phrase) => !isOdd(phrase));
  if (sound.length < phrases.length && (height < 2 || sound.length < Math.max(2, phrases.length / 2))) return undefined;
  const isApart = height > 0 && !phrases.some((phrase) => columns.some((column) => overlap(column, phrase)));
  if (isApart && height > 1) return undefined;
  const joined: Span[] = [];
  for (const { left, right } of [...columns, ...sound].sort((a, b) => a.left - b.left)) {
    const last = joined.at(-1);
    if (last && left < last.right) last.right = Math.max(last.right, right);
    else joined.push({ left, right });
  }
  return joined;
}

/**
 * Joins neighbouring columns that are one column whose cells are aligned in different ways, as a centred heading is over
 * figures. No line fills both, and they lie close together or between the same borders.
 */
function joinColumns(columns: Span[], lines: Line[], borders: Border[]): Span[] {
  const fills = (line: Line, column: Span): boolean => line.phrases.some((one) => overlap(one, column));
  const [head, ...body] = lines as [Line, ...Line[]];
  const isParted = (gap: Span): boolean => lines.some((line) => hasBorder(borders, gap, line));
  const gaps = columns.slice(1).map(({ left }, at) => ({ left: (columns[at] as Span).right, right: left }));
  const isBordered = shareOf(gaps, isParted) >= 0.4;
  const joined = [...columns];
  for (const gap of gaps.toSorted((a, b) => widthOf(a) - widthOf(b))) {
    const at = joined.findIndex(({ right }) => right === gap.left);
    const pair = joined.slice(at, at + 2);
    const hasBoth = ({ phrases }: Line): boolean => phrases.filter((one) => overlap(one, spanOf(pair))).length > 1;
    if (isParted(gap) || lines.some(hasBoth)) continue;
    const isHeading = pair.some((column) => fills(head, column) && !body.some((line) => fills(line, column)));
    if (isBordered || isHeading || widthOf(gap) < ALIGNMENT_GAP_MAX * head.size) joined.splice(at, 2, spanOf(pair));
  }
  return joined;
}

function place(lines: Line[], columns: Span[]): Row[] {
  return lines.map((line) => {
    const cells = columns.map((): Phrase[] => []);
    for (const phrase of line.phrases) cells.at(columns.findIndex(({ right }) => right > phrase.left))?.push(phrase);
    return { lines: [line], cells };
  });
}
