import { FigureSearch } from "../grounding/figures.ts";
import { currencyOf, isFraction, NEIGHBOURS, signsOf } from "../grounding/notation.ts";
import { PhraseSearch } from "../grounding/phrases.ts";
import { searchable } from "../grounding/text.ts";
import { readingsOf } from "../numbers.ts";
import type { Sentence } from "./markdown.ts";
import { MARKER } from "./sentences.ts";

/** A date or a version, a time, or a number. */
const FIGURE = /\d+([-/])\d+\1\d+|\d+(?::\d\d)+|\d+(?:[.,'’\v]\d+)*/g;
/** Q3, A-17, or Table 2. */
const NAME_BEFORE = /(?:\p{sc=Latin}|\p{Lu}-|\b(?:Section|Table|Figure|Step|Part|Chapter|Appendix) )$/u;
/** The number of a section, or of a point in a sentence. */
const NUMBERING = /^\d{1,2}(?:\.\d{1,2})*[.)] |(?<!\S)\(\d\)(?= \S)/gu;
const SECTION_OR_YEAR = /^\d{1,2}(?:\.\d{1,2})+ (?=\p{Lu}\p{Ll})|(?<![\d\p{Sc}.,-])\b(?:19|20)\d\d\b(?![.,-]?\d|%)/gu;
const SCALES = [
  /^ ?(?:%|per ?cent\b)/i,
  /^(?:k|[ -]thousand)\b/i,
  /^(?:m|[ -]?mn|[ -]million)\b/i,
  /^(?:b|[ -]?bn|[ -]billion)\b/i,
  /^(?:[ -]?tn|[ -]trillion)\b/i,
];

export interface Figure {
  written: string;
  /** What it may mean. A date, a time or a version has no number, and must be quoted as it is written. */
  numbers: number[];
  /** What follows it, such as "%" or " million", and which of the SCALES that is. */
  scale: { written: string; index: number } | undefined;
  currencySign: string | undefined;
}

const normalized = (text: string): string => searchable(text).normalize("NFKC");

/** The figures that a sentence must support. `names` are those of the sources, which a sentence may mention. */
export function claimedFigures({ text, isHeading }: Sentence, names: string[]): Figure[] {
  const unnamed = names.reduce((rest, name) => rest.replaceAll(name, " "), text);
  const prose = normalized(unnamed.replace(MARKER, " ")).replace(NUMBERING, " ");
  return figuresIn(isHeading ? prose.replace(SECTION_OR_YEAR, " ") : prose);
}

function figuresIn(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].flatMap(({ 0: digits, index }) => {
    const before = text.slice(Math.max(0, index - NEIGHBOURS), index);
    const after = text.slice(index + digits.length, index + digits.length + NEIGHBOURS);
    const currency = currencyOf(before, after);
    const scales = SCALES.map((pattern, index) => ({ written: pattern.exec(after)?.[0] ?? "", index }));
    const scale = scales.find(({ written }) => written !== "");
    if (NAME_BEFORE.test(before) && !currency && !scale) return [];
    const written = isFraction(before) ? `.${digits}` : digits;
    const { point, comma } = readingsOf(written);
    const sizes = [point, comma].filter((size) => size !== undefined);
    // A shop's "-20%" may be a discount of 20, but a sentence means its minus sign.
    const signs = signsOf(isFraction(before) ? before.slice(0, -1) : before, after.replace("%", ""));
    return {
      written: `${signs.includes(1) ? "" : "-"}${written.replaceAll("\v", " ")}`,
      numbers: signs.flatMap((sign) => sizes.map((size) => sign * size)),
      scale,
      currencySign: currency?.length === 1 ? currency : undefined,
    };
  });
}

export const showFigure = ({ currencySign = "", written, scale }: Figure): string =>
  `${currencySign}${written}${scale?.written ?? ""}`;

export function occursIn(figure: Figure, quote: string): boolean {
  const text = normalized(quote);
  if (figure.numbers.length === 0) {
    const search = new PhraseSearch(new Set([figure.written]));
    search.scan(text);
    return search.found(figure.written);
  }
  const search = new FigureSearch(figure.numbers);
  search.scan([{ kind: "prose", text }]);
  if (!figure.numbers.some((number) => search.found(number))) return false;
  const alike = figuresIn(text).filter(({ numbers }) => numbers.some((number) => figure.numbers.includes(number)));
  return alike.length === 0 || alike.some((other) => !contradicts(figure, other));
}

/** $4 million is neither $4 billion nor €4 million. A unit that only one side gives may be in a table's header. */
function contradicts(one: Figure, other: Figure): boolean {
  const differ = (a: unknown, b: unknown): boolean => a !== undefined && b !== undefined && a !== b;
  return differ(one.scale?.index, other.scale?.index) || differ(one.currencySign, other.currencySign);
}
