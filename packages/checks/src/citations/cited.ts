import { type Check, count } from "@errand/protocol";
import { plain } from "../grounding/text.ts";
import { type Problems, show } from "../problems.ts";
import type { SourceTexts } from "../tool-results.ts";
import { claimedFigures, occursIn, showFigure } from "./figures.ts";
import { type Footnote, readDocument, type Sentence } from "./markdown.ts";
import { type Quote, quotationsIn, quotesOf } from "./quotes.ts";
import { Sources } from "./sources.ts";

/** The quotes of each footnote, by its label. A footnote that cannot be read has none. */
type Citations = Map<string, Quote[]>;

const formOf = (label: string): string => `[^${label}]: SOURCE: "the exact words"`;

/** Each problem is a kind of its own, so that a refusal lists as many of them as it can. */
export function checkCited(
  markdown: string,
  { min }: Extract<Check, { kind: "cited" }>,
  texts: SourceTexts,
  problems: Problems,
): void {
  const { sentences, footnotes } = readDocument(markdown);
  const sources = new Sources(texts);
  sources.expect(sentences.flatMap(({ text }) => quotationsIn(text)));
  const citations = checkFootnotes(footnotes, sources, problems);

  const labels = new Set(sentences.flatMap(({ cites }) => cites));
  for (const label of labels) {
    if (!citations.has(label)) problems.add(`[^${label}] has no footnote. Add a line: ${formOf(label)}`);
  }
  const cited: Citations = new Map([...citations].filter(([label]) => labels.has(label)));
  const distinct = new Set(Array.from(cited, ([label, quotes]) => JSON.stringify(quotes.length > 0 ? quotes : label)));
  if (distinct.size < min) {
    problems.add(
      `The output has ${count(distinct.size, "citation")}, but needs at least ${min}. Each is a marker such as [^1] ` +
        `in a sentence, with a footnote that no other repeats: ${formOf("1")}`,
    );
  }
  const fileNames = sources.names.flatMap((name) => [name, name.replace(/.*\//, "")]);
  const namesWithDigits = fileNames.filter((name) => /\d.*\.\p{L}/u.test(name) && markdown.includes(name));
  for (const sentence of sentences) {
    // A footnote that is missing or cannot be read has been reported already.
    if (sentence.cites.some((label) => !cited.get(label)?.length)) continue;
    checkFigures(sentence, cited, namesWithDigits, problems);
    checkQuotations(sentence, cited, sources, problems);
  }
}

function checkFootnotes(footnotes: Footnote[], sources: Sources, problems: Problems): Citations {
  const isSource = (name: string): boolean => sources.resolve(name) !== undefined;
  const parsed = footnotes.map(({ label, readings }) => ({
    label,
    readings: readings.map((text) => quotesOf(text, isSource)).filter((quotes) => quotes !== undefined),
  }));
  sources.expect(parsed.flatMap(({ readings }) => readings.flat().map(({ text }) => text)));

  const citations: Citations = new Map();
  for (const { label, readings } of parsed) {
    if (citations.has(label)) {
      problems.add(`[^${label}] has two footnotes. Give each its own label.`);
      continue;
    }
    const quotes =
      readings.find((reading) => reading.every((quote) => sources.holds(quote))) ??
      readings.find((reading) => reading.every(({ source }) => isSource(source))) ??
      readings.at(-1);
    citations.set(label, quotes ?? []);
    if (!quotes) problems.add(`[^${label}] must be a source and a quote, with nothing after them: ${formOf(label)}`);
    for (const quote of quotes?.filter((one) => !sources.holds(one)) ?? []) {
      problems.add(`[^${label}] ${quote.text}`, () => `[^${label}]: ${sources.advice(quote)}`);
    }
  }
  return citations;
}

/** A true footnote must not lend its credit to words that the sentence only claims to quote. */
function checkQuotations(sentence: Sentence, cited: Citations, sources: Sources, problems: Problems): void {
  const names = sentence.cites.flatMap((label) => cited.get(label) ?? []).map(({ source }) => source);
  const [source] = names;
  for (const text of quotationsIn(sentence.text)) {
    if (source === undefined || names.some((name) => sources.holds({ source: name, text }))) continue;
    problems.add(`quotation ${text}`, () => `line ${sentence.line}: ${sources.advice({ source, text })}`);
  }
}

function checkFigures(sentence: Sentence, cited: Citations, names: string[], problems: Problems): void {
  const { text, line, cites, isHeading } = sentence;
  // A heading sums up the text, so it may rest on any of the text's quotes.
  const labels = isHeading && cites.length === 0 ? [...cited.keys()] : cites;
  for (const figure of claimedFigures(sentence, names)) {
    const supports = (label: string): boolean => cited.get(label)?.some(({ text }) => occursIn(figure, text)) ?? false;
    if (labels.some(supports)) continue;
    const shown = showFigure(figure);
    problems.add(`${line} ${shown} ${text}`, () => {
      const other = cited.keys().find(supports);
      const fix = other
        ? `[^${other}] has that figure: cite it in this sentence, if it says the same.`
        : "Write the figure as a source does and cite the words around it, or leave it out.";
      return `line ${line}: ${shown} is in no quote that its sentence cites: ${show(plain(text))}. ${fix}`;
    });
  }
}
