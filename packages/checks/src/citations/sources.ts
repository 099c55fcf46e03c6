import { isUrl, nearest, pageAddress } from "@errand/protocol";
import { rowTexts } from "../document.ts";
import { describeNearest } from "../grounding/nearest.ts";
import { PhraseSearch } from "../grounding/phrases.ts";
import { Source } from "../grounding/source.ts";
import { BREAK, searchable } from "../grounding/text.ts";
import { show } from "../problems.ts";
import { formatOf, type TextFile } from "../records/format.ts";
import { argumentsFile, resultFile, type SourceTexts } from "../tool-results.ts";
import type { Quote } from "./quotes.ts";

const NAMES_SHOWN = 8;
/** A shorter argument is a name or a key, which a true result repeats. */
const ECHO_WORDS_MIN = 3;

/** An input, or one result of a tool. `calls` is how many calls agents had made by then. */
interface Entry {
  file: TextFile;
  calls: number;
}

/** The inputs, pages and tools that a footnote may name. A source is read when it is first searched. */
export class Sources {
  readonly #entries = new Map<string, Entry[]>();
  readonly #arguments: TextFile[];
  readonly #texts = new Map<TextFile, string[]>();
  readonly #searches = new Map<TextFile, PhraseSearch>();
  readonly #phrases = new Set<string>();

  constructor({ inputs, toolUses }: SourceTexts) {
    const add = (names: string[], entry: Entry): void => {
      for (const name of names) this.#entries.set(name, [...(this.#entries.get(name) ?? []), entry]);
    };
    for (const file of inputs) add([file.path, ...(file.urls ?? [])], { file, calls: 0 });
    for (const [index, use] of toolUses.entries()) {
      if (use.result === undefined) continue;
      const file = resultFile(use, index);
      add(file.urls ? [...file.urls, file.path] : [use.tool], { file, calls: index + 1 });
    }
    this.#arguments = toolUses.map(argumentsFile);
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  /** A path may leave out its folders, if it then still names one input. A URL may be written as a Markdown link. */
  resolve(written: string): string | undefined {
    const name = written.replace(/^\.?\//, "");
    if (this.#entries.has(name)) return name;
    const url = pageAddress(name.replace(/^\[.*\]\((.*)\)$|^<(.*)>$/, "$1$2"));
    if (url !== undefined && this.#entries.has(url)) return url;
    const matches = this.names.filter((path) => path.endsWith(`/${name}`));
    return matches.length === 1 ? matches[0] : undefined;
  }

  /** Takes every quote before any is asked about, so that one pass over a source finds them all. */
  expect(quotes: string[]): void {
    for (const quote of quotes) this.#phrases.add(quote);
  }

  holds({ source, text }: Quote): boolean {
    return this.#entriesOf(source).some(({ file, calls }) => this.#occurs(text, file) && !this.#isEcho(text, calls));
  }

  /** Says how to mend a quote that its source does not hold. */
  advice({ source, text }: Quote): string {
    const entries = this.#entriesOf(source);
    const other = this.names.find((name) => this.holds({ source: name, text }));
    if (entries.length === 0) {
      const meant = other ?? nearest(source, this.names);
      const known = this.names.slice(0, NAMES_SHOWN).join(", ") || "there is none";
      const fix = meant ? `Did you mean ${meant}?` : `Name one of those: ${known}.`;
      if (isUrl(source)) return `${show(source)} has not been fetched. ${fix}`;
      return `${show(source)} is not an input, nor a tool that has returned a result. ${fix}`;
    }
    if (other) return `the quote is in ${other}, not in ${source}.`;
    if (entries.some(({ file }) => this.#occurs(text, file))) {
      return `${show(text)} repeats what an agent passed to a tool, which is no source. Quote what ${source} itself said.`;
    }
    const fix = /…|\.\.\./.test(text)
      ? 'Leave no words out. Give each stretch as its own quote: "one", "two".'
      : describeNearest(
          text,
          entries.flatMap(({ file }) => this.#textsOf(file)),
        );
    return `${show(text)} is not in ${source}. ${fix ?? "Copy one stretch of its text exactly, in whole words."}`;
  }

  #entriesOf(source: string): Entry[] {
    return this.#entries.get(this.resolve(source) ?? "") ?? [];
  }

  /** Whether an agent had passed a tool the whole quote, or a phrase that makes up most of the quote. */
  #isEcho(quote: string, calls: number): boolean {
    const fillsQuote = (phrase: string): boolean =>
      phrase.length > quote.length / 2 && phrase.split(" ").length >= ECHO_WORDS_MIN && quote.includes(phrase);
    return this.#arguments
      .slice(0, calls)
      .some(
        (file) => this.#occurs(quote, file) || this.#textsOf(file).some((text) => text.split(BREAK).some(fillsQuote)),
      );
  }

  #occurs(quote: string, file: TextFile): boolean {
    let search = this.#searches.get(file);
    if (!search) {
      search = new PhraseSearch(this.#phrases);
      for (const text of this.#textsOf(file)) search.scan(text);
      this.#searches.set(file, search);
    }
    return search.found(quote);
  }

  #textsOf(file: TextFile): string[] {
    let texts = this.#texts.get(file);
    if (!texts) {
      texts = new Source(file).passages.map(({ text }) => text);
      // A quote from a table or from JSON may span several values, as the file writes them.
      if (file.isDocument) texts.push(...rowTexts(file.text).map(searchable));
      else if (formatOf(file.path) !== "text") texts.push(searchable(file.text));
      this.#texts.set(file, texts);
    }
    return texts;
  }
}
