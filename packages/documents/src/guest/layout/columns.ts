import {
  isRuled,
  type Line,
  linesOf,
  median,
  type Phrase,
  type Rule,
  shareOf,
  spanOf,
  textOf,
  widthOf,
} from "./page.ts";

/** A gap of this many font sizes across the whole page parts two strips. A larger one also ends the columns. */
const [STRIP_GAP, SECTION_GAP] = [1.9, 5];
const GUTTERS_TRIED = 12;
const FOOTNOTE_CROSSINGS_MAX = 3;
const DEPTH_MAX = 12;

/** The regions of a page in reading order. Columns of text are read one by one, and a table's columns stay together. */
export function regionsOf(phrases: Phrase[], rules: Rule[], depth = 0): Line[][] {
  const lines = linesOf(phrases);
  let best: { x: number; band: Line[] } | undefined;
  for (const x of depth < DEPTH_MAX ? guttersOf(phrases) : []) {
    for (const band of bandsAt(x, lines, rules)) {
      if (band.length > (best?.band.length ?? 0) && isColumns(x, band)) best = { x, band };
    }
  }
  if (!best) return [lines];
  const { x, band } = best;
  const start = lines.indexOf(band[0] as Line);
  const parts = [phrasesOf(lines.slice(0, start)), ...sidesOf(x, band), phrasesOf(lines.slice(start + band.length))];
  return parts.flatMap((part) => (part.length > 0 ? regionsOf(part, rules, depth + 1) : []));
}

const phrasesOf = (lines: Line[]): Phrase[] => lines.flatMap(({ phrases }) => phrases);

function sidesOf(x: number, lines: Line[]): [Phrase[], Phrase[]] {
  const phrases = phrasesOf(lines);
  return [phrases.filter(({ left }) => left < x), phrases.filter(({ left }) => left >= x)];
}

/** Just left of where several phrases start. */
function guttersOf(phrases: Phrase[]): number[] {
  const size = median(phrases.map((phrase) => phrase.size));
  const margin = spanOf(phrases).left + 4 * size;
  const starts = Map.groupBy(phrases, ({ left }) => Math.round(left / size));
  return [...starts.values()]
    .filter((group) => group.length > 1 && spanOf(group).left > margin)
    .sort((a, b) => b.length - a.length)
    .slice(0, GUTTERS_TRIED)
    .map((group) => spanOf(group).left - size / 4)
    .sort((a, b) => a - b);
}

/** The runs of lines that leave `x` clear, without the strips that are read across it, such as a running head. */
function bandsAt(x: number, lines: Line[], rules: Rule[]): Line[][] {
  const strips: { lines: Line[]; isJoined: boolean }[] = [];
  let above: Line | undefined;
  for (const line of lines) {
    const isClear = line.phrases.every(({ left, right }) => right <= x || left >= x);
    const gap = above ? (line.y - above.y) / line.size : Infinity;
    const isJoined = above !== undefined && !isRuled(rules, above, line, { left: x - 1, right: x });
    if (isClear && isJoined && gap < STRIP_GAP) strips.at(-1)?.lines.push(line);
    else if (isClear) strips.push({ lines: [line], isJoined: isJoined && gap < SECTION_GAP });
    above = isClear ? line : undefined;
  }
  const bands: Line[][] = [[]];
  for (const strip of strips) {
    const isAcross = isReadAcross(x, strip.lines);
    if (isAcross || !strip.isJoined) bands.push([]);
    if (!isAcross) bands.at(-1)?.push(...strip.lines);
  }
  return bands;
}

/** Programs draw a table row by row, and columns of text one after the other. */
function isReadAcross(x: number, lines: Line[]): boolean {
  const sides = sidesOf(x, lines);
  const orders = new Set(sides[1].map(({ order }) => order));
  const crossings = sides[0].filter(({ order }) => orders.has(order + 1)).length;
  if (crossings < Math.min(2, lines.length)) return false;
  // Footnotes add a crossing or two, and a program may draw its columns line by line.
  const isByLine = crossings >= 0.8 * Math.min(...sides.map((side) => linesOf(side).length));
  return !((crossings <= FOOTNOTE_CROSSINGS_MAX || isByLine) && lines.length >= 4 && sides.every(isProse));
}

function isColumns(x: number, band: Line[]): boolean {
  const sides = sidesOf(x, band);
  const [left = [], right = []] = sides.map((side) => linesOf(side).map(({ phrases }) => phrases));
  if (left.length < 2 || right.length < 2 || isReadAcross(x, band)) return false;
  const isCaption = (phrase: Phrase | undefined): boolean => phrase !== undefined && textOf(phrase).endsWith(":");
  const [before, after] = [left.map((line) => line.at(-1) as Phrase), right.map(([first]) => first as Phrase)];
  if (shareOf(before, isCaption) > 0.5) return false;
  const isWordy = (phrases: Phrase[]): boolean => median(phrases.map(wordsIn)) >= (phrases.length > 2 ? 3 : 5);
  const shareLines = left.length + right.length - band.length;
  return (
    (isWordy(before) && isWordy(after)) ||
    shareOf(right, (line) => line.length > 1 && isCaption(line[0])) > 0.5 ||
    shareLines < Math.min(left.length, right.length) / 2
  );
}

/** Two characters of a script without spaces count as a word. */
const wordsIn = (phrase: Phrase): number =>
  textOf(phrase).match(/[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]{2}|\p{L}[^\s\p{scx=Han}]*/gu)?.length ?? 0;

/** Lines of many words, of like width, that run on from each other. */
function isProse(phrases: Phrase[]): boolean {
  const width = median(phrases.map(widthOf));
  return (
    median(phrases.map(wordsIn)) >= 4 &&
    shareOf(phrases, (phrase) => Math.abs(widthOf(phrase) - width) < width / 5) > 0.6 &&
    shareOf(phrases, (phrase) => /^[\p{Ll}\p{Lo}]/u.test(textOf(phrase))) > 0.3
  );
}
