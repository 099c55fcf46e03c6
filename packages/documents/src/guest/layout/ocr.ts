import type { Block } from "../../text.ts";
import { layOut } from "./index.ts";
import { CELL_GAP, linesOf, median, type Phrase, type Rule } from "./page.ts";

/** Below this, on tesseract's scale of 100, a whole line is taken for specks or part of a picture. */
const CONFIDENCE_MIN = 30;
/** On the same scale: a word that can be trusted, and by how much one reading must beat another. */
const [SURE, LEAD] = [75, 20];
const [LINE, WORD] = [4, 5];

interface Box {
  text: string;
  /** Of the centre. */
  x: number;
  y: number;
  width: number;
  height: number;
  confidence: number;
}

/** Two readings of a page in tesseract's TSV, laid out as a PDF's page is. The second fills the gaps of the first. */
export function layOutScan(first: string, second: string, rules: Rule[]): Block[] {
  const lines = parse(first);
  const angle = angleOf(lines);
  if (angle === 0) for (const word of parse(second).flat()) if (word.confidence >= SURE) add(word, lines);
  // tesseract reads many tables column by column, so its order says nothing of what belongs together.
  const phrases = linesOf(phrasesOf(turned(lines, angle))).flatMap((line) => line.phrases);
  return layOut(
    phrases.map((phrase, order) => ({ ...phrase, order })),
    { rules: angle === 0 ? rules : [], borders: [] },
  );
}

function parse(tsv: string): Box[][] {
  const lines: Box[][] = [];
  for (const row of tsv.split("\n")) {
    const fields = row.split("\t");
    const [level, , , , , , left = 0, top = 0, width = 0, height = 0, confidence = 0] = fields.map(Number);
    const text = fields[11]?.trim() ?? "";
    // A table's border is often read as a bar, and a speck as punctuation.
    const isWord = /[\p{L}\d\p{Sc}]/u.test(text) || (confidence >= SURE && /[^|_.]/.test(text)) || /^[-−]$/.test(text);
    if (level === LINE) lines.push([]);
    else if (isWord && level === WORD)
      lines.at(-1)?.push({ text, x: left + width / 2, y: top + height / 2, width, height, confidence });
  }
  return lines.filter((line) => line.some(({ confidence }) => confidence >= CONFIDENCE_MIN));
}

/** Puts a word into its line, in place of any far less certain words that stand there. */
function add(word: Box, lines: Box[][]): void {
  const isLevel = (other: Box): boolean => Math.abs(other.y - word.y) < Math.max(other.height, word.height) / 2;
  const isRival = (other: Box): boolean =>
    isLevel(other) && Math.abs(other.x - word.x) < (other.width + word.width) / 2;
  const rivals = lines.flatMap((line) => line.filter(isRival));
  if (rivals.some(({ confidence, width }) => confidence > word.confidence - LEAD || width > 1.5 * word.width)) return;
  for (const [at, line] of lines.entries()) lines[at] = line.filter((other) => !rivals.includes(other));
  const line = lines.find((one) => one.some((other) => isLevel(other) && Math.abs(other.x - word.x) < 8 * word.height));
  if (line) line.splice(line.filter(({ x }) => x < word.x).length, 0, word);
  else lines.push([word]);
}

/** The direction in which the lines run, to a quarter turn, since a scan may lie on its side. */
function angleOf(lines: Box[][]): number {
  const runs = lines
    .filter(({ length }) => length > 1)
    .map((line) => [line[0], line.at(-1)] as [Box, Box])
    .map(([first, last]) => ({ x: last.x - first.x, y: last.y - first.y }));
  const sum = (axis: "x" | "y"): number => runs.reduce((all, run) => all + run[axis], 0);
  return (Math.round(Math.atan2(sum("y"), sum("x")) / (Math.PI / 2)) * Math.PI) / 2;
}

function turned(lines: Box[][], angle: number): Box[][] {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return lines.map((line) =>
    line.map(({ x, y, width, height, ...box }) => ({
      ...box,
      x: x * cos + y * sin,
      y: y * cos - x * sin,
      ...(Math.abs(sin) > Math.abs(cos) ? { width: height, height: width } : { width, height }),
    })),
  );
}

function phrasesOf(lines: Box[][]): Phrase[] {
  const phrases: Phrase[] = [];
  const usual = median(lines.flat().map(({ height }) => height));
  for (const line of lines) {
    // A word's box is that of its ink, which is about three quarters of the font's size.
    const size = median(line.map(({ text, height }) => (/[\p{L}\d]/u.test(text) ? height : usual))) / 0.75;
    const middle = median(line.map(({ y }) => y));
    for (const [at, { text, x, y, width }] of line.entries()) {
      const word = { text, left: x - width / 2, right: x + width / 2 };
      const last = phrases.at(-1);
      if (at > 0 && last && word.left > last.left && word.left - last.right < CELL_GAP * size) {
        last.words.push(word);
        last.right = word.right;
      } else {
        // Small lines beside a large heading may be given as one line.
        const baseline = (Math.abs(y - middle) > size / 2 ? y : middle) + size / 3;
        phrases.push({ words: [word], left: word.left, right: word.right, y: baseline, size, order: 0 });
      }
    }
  }
  return phrases;
}
