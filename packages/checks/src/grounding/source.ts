import { unescape as unescapePercent } from "node:querystring";
import { parseTable } from "@errand/tables";
import { decodeHTML } from "entities";
import { linesOf, type Piece } from "../document.ts";
import { Unreadable } from "../problems.ts";
import { formatOf, isHtml, isTable, type TextFile } from "../records/format.ts";
import { closingQuote } from "../records/json.ts";
import { Links } from "./links.ts";
import { readMarkup } from "./markup.ts";
import { BREAK, EDGE, type Passage, searchable, TextBuilder } from "./text.ts";

/** How many wrappings are opened, such as HTML in JSON in a script in a page. */
const LAYERS_MAX = 6;
/** Coordinates of drawings, among which almost any small number could be found. */
export const GEOMETRY = new Set(["d", "points", "transform", "viewbox"]);
const ESCAPES: Record<string, string> = { b: " ", f: " ", n: "\n", r: "\r", t: "\t", v: " " };

/** Everything in one input that a value may have been taken from. */
export class Source {
  readonly links: Links;
  readonly passages: Passage[] = [];
  /** The strings of the passage that is being read. */
  readonly #strings = new TextBuilder(BREAK);
  readonly #jsonNumbers = new TextBuilder(BREAK);

  constructor(file: TextFile) {
    this.links = new Links(file.urls);
    const format = formatOf(file.path);
    const text = file.text.replace(/^\ufeff/, "");
    if (file.isDocument) {
      this.#addDocument(text);
    } else if (isHtml(file)) {
      this.passages.push({ kind: "prose", text: this.#readPage(text, 0) });
      this.#endPassage("code");
    } else if (isTable(format)) {
      for (const column of columnsOf(text, format === "tsv")) {
        for (const cell of column) this.#add(cell, 0);
        this.#endPassage("column");
      }
    } else {
      if (format === "text") this.#add(text, 0);
      else for (const value of format === "jsonl" ? text.split("\n") : [text]) this.#addData(value, 0);
      this.#endPassage("prose");
    }
    this.passages.push({ kind: "json", text: this.#jsonNumbers.take() });
  }

  /** A value may run on over lines and pages. Each column of a table shows by itself how its figures are written. */
  #addDocument(text: string): void {
    const flow: string[] = [];
    let columns: string[][] = [];
    const read = ({ text, links = [] }: Piece): string => {
      for (const piece of [text, ...links.map((link) => link.text)]) this.links.addText(piece);
      return searchable(text);
    };
    for (const line of linesOf(text)) {
      if (line.kind === "text") flow.push(read(line.piece).trim(), " ");
      else if (line.kind === "mark" && line.name) flow.push(BREAK, read(line.name), BREAK);
      else if (line.kind === "row") {
        if (columns.length === 0) flow.push(BREAK);
        for (const [index, cell] of line.cells.entries()) {
          columns[index] ??= [];
          columns[index].push(read(cell));
        }
      } else {
        for (const cells of columns) this.passages.push({ kind: "column", text: cells.join(BREAK) });
        columns = [];
      }
    }
    this.passages.push({ kind: "prose", text: flow.join("") });
  }

  #endPassage(kind: Passage["kind"]): void {
    this.passages.push({ kind, text: this.#strings.take() });
  }

  /** A string as it stands, and whatever is wrapped in it. */
  #add(text: string, layer: number): void {
    if (text === "") return;
    this.#strings.add(searchable(text));
    this.links.addText(text);
    this.#unwrap(text, layer + 1);
  }

  #unwrap(text: string, layer: number): void {
    if (layer > LAYERS_MAX) return;
    if (/^\s*[[{"]/.test(text) && this.#addJson(text, layer)) return;
    if (/<\/?[a-z]/i.test(text)) this.#addMarkup(text, layer);
    else if (/&#?\w+;/.test(text) && decodeHTML(text) !== text) this.#add(decodeHTML(text), layer);
    if (/[({[:,]\s*["']|\\[ux/"]/.test(text)) this.#addCode(text, layer);
    if (/^%(?:7B|5B)/i.test(text)) this.#add(unescapePercent(text), layer);
  }

  #addMarkup(html: string, layer: number): void {
    this.#strings.add(this.#readPage(html, layer));
  }

  /** Adds what the tags and scripts hold. @returns the text between the tags */
  #readPage(html: string, layer: number): string {
    const flow = new TextBuilder(EDGE);
    readMarkup(html, {
      text: (text, tag) => {
        if (tag === "script") this.#addData(text, layer + 1);
        else if (tag === "style") this.links.addStyle(text);
        else {
          flow.add(searchable(text));
          this.links.addText(text);
          this.#unwrap(text, layer + 1);
        }
      },
      element: (tag, attributes) => {
        this.links.addElement(tag, attributes, layer === 0);
        for (const [name, value] of attributes) if (!GEOMETRY.has(name)) this.#add(value, layer);
      },
      comment: (text) => this.links.addComment(text),
    });
    return flow.take().replace(/[ \t]{3,}/g, (gap) => (gap.includes(" ") ? ` ${EDGE}` : EDGE));
  }

  /** JSON if it parses, else a template or a program. */
  #addData(text: string, layer: number): void {
    if (this.#addJson(text, layer)) return;
    if (/^\s*</.test(text) && layer <= LAYERS_MAX) this.#addMarkup(text, layer);
    this.#addCode(text, layer);
  }

  #addJson(text: string, layer: number): boolean {
    if (!isJson(text)) return false;
    // Read from the text, not from the parsed value, so that numbers stay as they were written.
    let quoted = false;
    for (const piece of between(text, '"')) {
      if (quoted) this.#add(unescapeCode(piece), layer);
      else if (/\w/.test(piece)) this.#jsonNumbers.add(piece.replace(/[\s,:[\]{}]+/g, BREAK));
      quoted = !quoted;
    }
    return true;
  }

  /** Takes both sides of every quote for a string, so that a quote in a comment or a regex cannot hide what follows. */
  #addCode(code: string, layer: number): void {
    for (const quote of ['"', "'", "`"]) {
      if (quote !== '"' && !code.includes(quote)) continue;
      for (const piece of between(code, quote)) {
        const text = unescapeCode(piece);
        this.#strings.add(searchable(text));
        // A piece that still holds a bare double quote is code, whose strings the first round has read.
        if (quote !== '"' && !/^\s*[[{<]/.test(text) && piece.includes('"')) continue;
        this.links.addText(text);
        if (text !== piece || /[<&]|^\s*[[{]/.test(text)) this.#unwrap(text, layer + 2);
      }
    }
  }
}

function* between(code: string, quote: string): Generator<string> {
  for (let from = 0; from <= code.length; ) {
    const end = closingQuote(code, from, quote);
    yield code.slice(from, end);
    from = end + 1;
  }
}

export function unescapeCode(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(/\\(u\{10?[\da-fA-F]{4}\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, (_, escaped: string) =>
    escaped.length > 1
      ? String.fromCodePoint(Number.parseInt(escaped.replace(/[ux{}]/g, ""), 16))
      : (ESCAPES[escaped] ?? escaped),
  );
}

function isJson(text: string): boolean {
  // A parse that fails is slow, and a script holds many strings that only start with a bracket.
  if (!/^[\s[]*(?:\{\s*["}]|["\d\]-]|true|false|null)/.test(text) || !/[\]}"]$/.test(text.trimEnd())) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The whole text stands in for the cells of a table that is too malformed to parse. */
export function rowsOf(text: string, tabs: boolean): string[][] {
  try {
    const { titles, rows } = parseTable(text, tabs, []);
    return [...titles, ...rows].map(({ cells }) => cells);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return [[text]];
  }
}

function columnsOf(text: string, tabs: boolean): string[][] {
  const columns: string[][] = [];
  for (const cells of rowsOf(text, tabs)) {
    for (const [index, cell] of cells.entries()) {
      columns[index] ??= [];
      columns[index].push(cell);
    }
  }
  return columns;
}
