import { raised } from "../../text.ts";
import {
  type Border,
  CELL_GAP,
  hasBorder,
  type Phrase,
  RIGHT_TO_LEFT,
  spanOf,
  textOf,
  WORD_GAP,
  type Word,
} from "../layout/page.ts";
import type { Glyph } from "./glyphs.ts";

/** In font sizes: how far justified text may stretch a space, and the least gap that parts cells where no space is drawn. */
const [STRETCHED_GAP, UNSPACED_GAP] = [1.15, 0.45];
/** TeX draws an accent as a character of its own, over its letter. */
const ACCENTS: Record<string, string> = {
  "´": "\u0301",
  "`": "\u0300",
  "¨": "\u0308",
  "¸": "\u0327",
  ˆ: "\u0302",
  "˜": "\u0303",
  ˇ: "\u030c",
};

/** Joins glyphs of one direction into words, and words into phrases, which end at a wide gap or at a table's border. */
export function phrasesOf(all: Glyph[], borders: Border[]): Phrase[] {
  const glyphs = withoutLeaders(inLineOrder(withoutDoubles(all)));
  const drawsSpaces = glyphs.filter(({ isSpaced }) => isSpaced).length > glyphs.length / 50;
  const phrases: Phrase[] = [];
  for (const [at, glyph] of glyphs.entries()) {
    const [phrase, before] = [phrases.at(-1), glyphs[at - 1]];
    const { left, right, y, size, isSpaced } = glyph;
    let { text } = glyph;
    if (phrase && before && Math.abs(y - phrase.y) < 0.6 * Math.max(size, phrase.size)) {
      const word = phrase.words.at(-1) as Word;
      const isReversed = RIGHT_TO_LEFT.test(text + word.text + phrase.words[0]?.text);
      const distance = isReversed ? Math.max(left - phrase.right, phrase.left - right) : left - word.right;
      const gap = distance / Math.max(size, before.size);
      const widest = isSpaced ? STRETCHED_GAP : drawsSpaces ? UNSPACED_GAP : CELL_GAP;
      const isParted = gap > WORD_GAP && hasBorder(borders, { left: word.right, right: left }, glyph);
      if (gap < widest && (isReversed || left > before.left - size * 0.7) && !isParted) {
        if (size < 0.85 * phrase.size && phrase.y - y > 0.2 * phrase.size) text = raised(text);
        const isApart = isReversed && Math.max(left - word.right, word.left - right) > WORD_GAP * size;
        if (isApart || gap > WORD_GAP || (isSpaced && (isReversed || gap > WORD_GAP / 3)))
          phrase.words.push({ text, left, right });
        else {
          word.text = gap < -0.2 ? overlaid(word.text, text) : word.text + text;
          Object.assign(word, spanOf([word, glyph]));
        }
        Object.assign(phrase, spanOf([phrase, glyph]), size > phrase.size && { y, size });
        continue;
      }
    }
    if (text.trim()) phrases.push({ words: [{ text, left, right }], left, right, y, size, order: phrases.length });
  }
  return phrases.filter((phrase) => !/^\.{2,}$/.test(textOf(phrase))).map(inReadingOrder);
}

function overlaid(word: string, next: string): string {
  const [rest, last] = [word.slice(0, -1), word.slice(-1)];
  const [letter, accent] = ACCENTS[next] ? [last, ACCENTS[next]] : [next, ACCENTS[last]];
  return accent ? rest + (letter + accent).normalize() : word + next;
}

/** In Hebrew or Arabic, words are read from the right, though a run of Latin words is still read from the left. */
function inReadingOrder(phrase: Phrase): Phrase {
  const isReversed = ({ text }: Word): boolean => RIGHT_TO_LEFT.test(text);
  const isLatin = (word: Word | undefined): boolean => !!word && !isReversed(word) && /\p{L}/u.test(word.text);
  if (phrase.words.filter(isReversed).length <= phrase.words.filter(isLatin).length) return phrase;
  const runs: Word[][] = [];
  for (const word of phrase.words.toSorted((a, b) => b.right - a.right)) {
    if (isLatin(word) && isLatin(runs.at(-1)?.[0])) runs.at(-1)?.unshift(word);
    else runs.push([word]);
  }
  return { ...phrase, words: runs.flat() };
}

/** Some programs make text bold by drawing it twice. */
function withoutDoubles(glyphs: Glyph[]): Glyph[] {
  const seen = new Map<string, Glyph[]>();
  return glyphs.filter((glyph, at) => {
    const { text, left, right, y, size } = glyph;
    const key = `${text} ${Math.round(y / size / 4)}`;
    const others = seen.get(key) ?? [];
    const isDouble = others.some(
      (other) =>
        Math.abs(other.left - left) < (right - left) / 4 &&
        Math.abs(other.y - y) < size / 8 &&
        // The letters of a ligature such as "ff" share one place.
        !(other === glyphs[at - 1] && other.left === left && /[ft]/.test(text)),
    );
    if (others.push(glyph) === 1) seen.set(key, others);
    return !isDouble;
  });
}

/** The order of drawing is kept, unless the page draws its characters in no order at all. */
function inLineOrder(glyphs: Glyph[]): Glyph[] {
  const jumps = glyphs.filter(({ left, y, size }, at) => {
    const before = glyphs[at - 1];
    return before && (Math.abs(y - before.y) > size || Math.abs(left - before.right) > 3 * size);
  });
  if (jumps.length < glyphs.length * 0.7) return glyphs;
  return glyphs.toSorted((a, b) => Math.round(a.y) - Math.round(b.y) || a.left - b.left);
}

/** A row of dots that leads the eye to the next cell is a gap. */
function withoutLeaders(glyphs: Glyph[]): Glyph[] {
  const dots = glyphs.map(({ text }) => (text === "." ? "." : " ")).join("");
  const kept = dots.replace(/\.{5,}/g, (leader) => "x".repeat(leader.length));
  return glyphs.filter((_, at) => kept[at] !== "x");
}
