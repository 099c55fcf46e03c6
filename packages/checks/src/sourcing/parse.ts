import { posix } from "node:path";
import { decodeHTML } from "entities";
import { linesOf, type Piece } from "../document.ts";
import { readMarkup } from "../grounding/markup.ts";
import { GEOMETRY, rowsOf, unescapeCode } from "../grounding/source.ts";
import { BREAK } from "../grounding/text.ts";
import { formatOf, isHtml, isTable, type TextFile } from "../records/format.ts";
import { closingQuote } from "../records/json.ts";
import { firstPast, type Label, type LeafPassage, type Node, type Span, TEXT, Tree } from "./tree.ts";

export const FILE = "#file";
export const DOCUMENT = "#document";
export const DOCUMENT_TABLE = "#table";

const DEPTH_MAX = 256;
/** How many wrappings are opened, such as HTML in JSON in a script. */
const LAYERS_MAX = 3;

const words = (list: string): Set<string> => new Set(list.split(" "));
const VOID = words("area base br col embed hr img input link meta param source track wbr");
const CELL = { closes: words("td th"), within: words("tr table") };
const TERM = { closes: words("dt dd"), within: words("dl") };
const SECTION = { closes: words("thead tbody tfoot"), within: words("table") };
const BLOCK = { closes: words("p"), within: words("div li td th dd section article blockquote form button body") };
/** The end tags that HTML lets a page leave out: an opening tag `closes` an open element, but none outside `within`. */
const IMPLIED_ENDS = new Map([
  ["li", { closes: words("li"), within: words("ul ol menu") }],
  ["tr", { closes: words("tr"), within: words("table") }],
  ["option", { closes: words("option"), within: words("select datalist") }],
  ["a", { closes: words("a"), within: words("div li td") }],
  ...["td", "th"].map((tag) => [tag, CELL] as const),
  ...["dt", "dd"].map((tag) => [tag, TERM] as const),
  ...["tbody", "tfoot"].map((tag) => [tag, SECTION] as const),
  ...[...words("p div ul ol dl table hr h1 h2 h3 h4 h5 h6")].map((tag) => [tag, BLOCK] as const),
]);
/** Attributes that say what an element is for. */
const ROLES = words("class itemprop property data-testid data-label");

const DATA_TOKEN = /["'[\]{}:]|-?\b\d[\d.]*(?:[eE][+-]?\d+)?|[A-Za-z_$][\w$]*/g;
const LINE_ROLE = /^\s*(?:[^\p{L}\d\s"(]{1,6}|\d+[.)])?\s*(?:\p{L}[\p{L} -]{0,24}(?=\**:))?/u;
const COLUMN_GAP = /(?<=\S)(?=\t| {2}|\s?[|;])|(?<=[|;])/;

export interface ParsedFile extends TextFile {
  node: Node;
  passages: LeafPassage[];
}

export const fileOf = (files: ParsedFile[], node: Node): ParsedFile =>
  files[firstPast(files, (file) => file.node > node) - 1] as ParsedFile;

export function parseInputs(inputs: TextFile[]): { tree: Tree; files: ParsedFile[] } {
  const tree = new Tree();
  const files = inputs.map((file) => {
    const [node, first] = [tree.size, tree.passages.length];
    new FileParser(tree, file).parse();
    return { ...file, node, passages: tree.passages.slice(first) };
  });
  tree.close();
  return { tree, files };
}

/** Where a piece of text lies in its file. All that is wrapped in an encoded string lies where that string does. */
type Locate = (start: number, end: number) => Span;

const spanOf = ({ text, start }: Piece): Span => [start, start + text.length];

/** Adds one input to the tree. */
class FileParser {
  readonly #tree: Tree;
  readonly #file: TextFile;
  readonly #flow: LeafPassage;
  readonly #strings: LeafPassage;
  readonly #numbers: LeafPassage;

  constructor(tree: Tree, file: TextFile) {
    this.#tree = tree;
    this.#file = file;
    this.#flow = tree.addPassage("prose");
    this.#strings = tree.addPassage(isHtml(file) ? "code" : "prose");
    this.#numbers = tree.addPassage("json");
  }

  parse(): void {
    const { path, text } = this.#file;
    const format = formatOf(path);
    // A folder's documents are of one kind, whichever programs saved them.
    const kind = this.#file.isDocument ? DOCUMENT : posix.extname(path);
    const whole: Locate = (start, end) => [start, end];
    this.#tree.open(this.#tree.labelFor(FILE, `${posix.dirname(path)}/${kind}`.replaceAll(" ", "")));
    if (this.#file.isDocument) this.#document(text);
    else if (isHtml(this.#file) || /^\s*<[?a-z]/i.test(text.slice(0, 100))) this.#markup(text, whole, 0);
    else if (isTable(format)) this.#table(text, format === "tsv");
    else if (format !== "text" || /^\s*(?:\{\s*"|\[\s*[{[])/.test(text.slice(0, 100))) this.#data(text, whole, 0);
    else this.#lines(text);
    this.#tree.close();
  }

  #markup(html: string, locate: Locate, layer: number): void {
    const tree = this.#tree;
    const textLabel = tree.labelFor(TEXT);
    const open: string[] = [];
    const closeFrom = (depth: number): void => {
      for (; depth >= 0 && open.length > depth; open.pop()) tree.close();
    };
    this.#flow.gap = BREAK;
    readMarkup(html, {
      text: (text, tag, start, end) => {
        if (tag === "script") this.#data(text, (from, to) => locate(start + from, start + to), layer);
        else if (tag !== "style") this.#leaf(textLabel, text, this.#flow, locate(start, end), layer, true);
      },
      element: (tag, attributes, { spans, isEmpty, end }) => {
        const ends = IMPLIED_ENDS.get(tag);
        const last = ends ? open.findLastIndex((one) => ends.closes.has(one) || ends.within.has(one)) : -1;
        if (last >= 0 && ends?.closes.has(open[last] as string)) closeFrom(last);
        let role = "";
        for (const name of attributes.keys()) if (ROLES.has(name)) role += ` ${attributes.get(name)}`;
        tree.open(tree.labelFor(tag, role), this.#flow, layer === 0 ? end : 0);
        let at = 0;
        for (const [name, value] of attributes) {
          const span = locate(spans[at++] as number, spans[at++] as number);
          if (!GEOMETRY.has(name)) this.#leaf(tree.labelFor(`@${name}`), value, this.#strings, span, layer);
        }
        if (isEmpty || VOID.has(tag) || open.length === DEPTH_MAX) tree.close();
        else open.push(tag);
      },
      // Browsers ignore these two, and go on within the body.
      endTag: (tag) => closeFrom(tag === "body" || tag === "html" ? -1 : open.lastIndexOf(tag)),
    });
    closeFrom(0);
    if (layer > 0) this.#flow.gap = BREAK;
  }

  /** JSON, or the literals of a program. */
  #data(code: string, locate: Locate, layer: number): void {
    const tree = this.#tree;
    const tokens = new RegExp(DATA_TOKEN);
    let [depth, key] = [0, ""];
    for (let match = tokens.exec(code); match; match = tokens.exec(code)) {
      const { 0: token, index } = match;
      if (token === ":") continue;
      const isString = token === '"' || token === "'";
      if (isString) tokens.lastIndex = closingQuote(code, index + 1, token) + 1;
      const text = isString ? unescapeCode(code.slice(index + 1, tokens.lastIndex - 1)) : token;
      if (token === "{" || token === "[") {
        if (depth++ < DEPTH_MAX) tree.open(tree.labelFor(token, key));
      } else if (token === "}" || token === "]") {
        if (depth > 0 && --depth < DEPTH_MAX) tree.close();
      } else if (/^\s{0,3}:/.test(code.slice(tokens.lastIndex, tokens.lastIndex + 4))) {
        // A key's digits are kept, as letters, since `line1` is not `line2`.
        key = text.replace(/[\s\d]/g, (character) => String.fromCharCode(character.charCodeAt(0) + 0x100));
        continue;
      } else if (isString || /^(?:[-\d]|true$|false$)/.test(token)) {
        const span = isString ? locate(index + 1, tokens.lastIndex - 1) : locate(index, tokens.lastIndex);
        this.#leaf(tree.labelFor("value", key), text, isString ? this.#strings : this.#numbers, span, layer);
      } else if (token === "null") {
        tree.open(tree.labelFor("value", key));
        tree.close();
      }
      key = "";
    }
    for (depth = Math.min(depth, DEPTH_MAX); depth > 0; depth--) tree.close();
  }

  #table(text: string, tabs: boolean): void {
    const tree = this.#tree;
    const columns: LeafPassage[] = [];
    const [row, cell] = [tree.labelFor("tr"), tree.labelFor("td")];
    let cursor = 0;
    for (const cells of rowsOf(text, tabs)) {
      tree.open(row);
      for (const [index, value] of cells.entries()) {
        // The parser gives no offsets. A cell is as written up to its first quote or line break.
        const start = Math.max(cursor, text.indexOf(value.split(/["\n]/, 1)[0] as string, cursor));
        cursor = start + value.length;
        columns[index] ??= tree.addPassage("column");
        if (this.#leaf(cell, value, columns[index], [start, cursor], 0)) continue;
        tree.open(cell);
        tree.close();
      }
      tree.close();
    }
  }

  /** Blocks of lines. A line's bullet or `Name:` is its class, and a wide gap or a bar parts its columns. */
  #lines(text: string): void {
    const tree = this.#tree;
    const file = tree.current;
    for (const { 0: line, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
      const isBlank = !/[^\s=_*|:-]/.test(line);
      if (isBlank && tree.current !== file && !line.includes("|")) tree.close();
      if (isBlank) continue;
      if (tree.current === file) tree.open(tree.labelFor("block"), this.#flow);
      this.#line({ text: line, start: index });
    }
    if (tree.current !== file) tree.close();
  }

  #line({ text, start: index, links }: Piece): void {
    const tree = this.#tree;
    const role = LINE_ROLE.exec(text)?.[0].replaceAll(/\s/g, "");
    tree.open(tree.labelFor(role === "|" ? "tr" : "line", role), this.#flow);
    let start = index;
    for (const piece of text.split(COLUMN_GAP)) {
      if (tree.openLeaf(tree.labelFor(TEXT), piece, this.#flow, [start, start + piece.length], true)) tree.close();
      start += piece.length;
    }
    this.#links(links);
    tree.close();
  }

  /** A document's paragraphs are blocks of lines. Pages are no nodes, since a list runs on over them. */
  #document(text: string): void {
    const tree = this.#tree;
    const file = tree.current;
    let columns: LeafPassage[] = [];
    for (const line of linesOf(text)) {
      if (line.kind === "text") {
        if (tree.current === file) tree.open(tree.labelFor("block"), this.#flow);
        this.#line({ ...line.piece, text: `${line.piece.text}\n` });
      } else if (line.kind === "row") {
        if (tree.current === file) tree.open(tree.labelFor(DOCUMENT_TABLE));
        this.#flow.gap = BREAK;
        tree.open(tree.labelFor("tr"));
        for (const [index, cell] of line.cells.entries()) {
          columns[index] ??= tree.addPassage("column");
          if (!tree.openLeaf(tree.labelFor("td"), cell.text, columns[index], spanOf(cell)))
            tree.open(tree.labelFor("td"));
          this.#links(cell.links);
          tree.close();
        }
        tree.close();
      } else {
        if (tree.current !== file) tree.close();
        columns = [];
        const name = line.kind === "mark" ? line.name : undefined;
        if (name) this.#leaf(tree.labelFor("sheet"), name.text, this.#strings, spanOf(name), LAYERS_MAX);
      }
    }
  }

  #links(links: Piece[] = []): void {
    for (const link of links)
      this.#leaf(this.#tree.labelFor("@href"), link.text, this.#strings, spanOf(link), LAYERS_MAX);
  }

  #leaf(label: Label, text: string, passage: LeafPassage, span: Span, layer: number, flows = false): boolean {
    const tree = this.#tree;
    if (!tree.openLeaf(label, text, passage, span, flows)) return false;
    if (layer < LAYERS_MAX && /[<&{[]/.test(text)) {
      const here: Locate = () => span;
      if (/^\s*(?:\{\s*"|\[\s*[{["])/.test(text)) this.#data(text, here, layer + 1);
      else if (/<\/[a-z]|<br|<img/i.test(text)) this.#markup(text, here, layer + 1);
      else if (/&#?\w+;/.test(text))
        this.#leaf(tree.labelFor("decoded"), decodeHTML(text), this.#strings, span, layer + 1);
    }
    tree.close();
    return true;
  }
}
