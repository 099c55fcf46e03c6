/* A page as positioned words, whether a PDF or OCR gave them. The text runs to the right, and `y` grows downwards. */

export interface Span {
  left: number;
  right: number;
}

export interface Word extends Span {
  text: string;
}

/** Words that follow each other closely on one line. */
export interface Phrase extends Span {
  words: Word[];
  /** Of the baseline. */
  y: number;
  /** Of the font. Distances are measured in this unit. */
  size: number;
  /** The phrase's place in the order in which the page was drawn. */
  order: number;
}

/** The phrases on one baseline, from left to right. */
export interface Line extends Span {
  phrases: Phrase[];
  y: number;
  size: number;
}

/** A horizontal line that is drawn on the page. */
export interface Rule extends Span {
  y: number;
}

/** A vertical line that is drawn on the page. */
export interface Border {
  x: number;
  top: number;
  bottom: number;
}

export interface Grid {
  rules: Rule[];
  borders: Border[];
}

/** In font sizes: a gap that parts two words, and a gap that parts two cells. */
export const [WORD_GAP, CELL_GAP] = [0.15, 0.9];
export const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}]/u;
const BASELINE_TOLERANCE = 0.4;

export const textOf = ({ words }: Pick<Phrase, "words">): string => words.map(({ text }) => text).join(" ");

/** Chinese and Japanese wrap within words, where a line break would read as a space. */
export const isUnspaced = (before: string, after: string): boolean =>
  /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff00-\uffef]{2}$/u.test(`${before.at(-1)}${after[0]}`);

export const widthOf = ({ left, right }: Span): number => right - left;

export const overlap = (a: Span, b: Span): boolean => a.left < b.right && b.left < a.right;

export const spanOf = (spans: Span[]): Span => ({
  left: spans.reduce((least, { left }) => Math.min(least, left), Infinity),
  right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
});

export const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

export const shareOf = <Item>(items: Item[], holds: (item: Item) => boolean): number =>
  items.filter(holds).length / Math.max(1, items.length);

export const isRuled = (rules: Rule[], above: Line, below: Line, across: Span): boolean =>
  rules.some((rule) => rule.y > above.y && rule.y < below.y - below.size / 2 && overlap(rule, across));

export const hasBorder = (borders: Border[], { left, right }: Span, { y, size }: Pick<Line, "y" | "size">): boolean =>
  borders.some(
    ({ x, top, bottom }) => x > left - 0.5 && x < right + 0.5 && top < y - size / 2 && bottom > y - size / 4,
  );

export function linesOf(phrases: Phrase[]): Line[] {
  const groups: Phrase[][] = [];
  for (const phrase of phrases.toSorted((a, b) => a.y - b.y)) {
    const first = groups.at(-1)?.[0];
    if (first && phrase.y - first.y <= BASELINE_TOLERANCE * Math.min(phrase.size, first.size))
      groups.at(-1)?.push(phrase);
    else groups.push([phrase]);
  }
  return groups.map((group) => ({
    ...spanOf(group),
    phrases: group.sort((a, b) => a.left - b.left),
    y: median(group.map(({ y }) => y)),
    size: median(group.map(({ size }) => size)),
  }));
}
