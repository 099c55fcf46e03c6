import type { Item } from "./items.ts";
import { DOCUMENT, DOCUMENT_TABLE } from "./parse.ts";
import { Tally } from "./rows.ts";
import { hashOf, mix, type Node, type Tree } from "./tree.ts";

/** A few words, perhaps with a rate as in "VAT (20%)". */
const CAPTION = /^\p{L}[\p{L} .#/'’-]{0,30}(?:\(?[\d.,]+ ?%\)?|\(\p{L}+\))?:?$/u;
const OWN_CAPTION = /^(\p{L}[\p{L} .#/'’-]{0,30})(?:\(?[\d.,]+ ?%\)?)?(?:: |：)\S/u;

/** Each node's path from its item, as a hash. Nodes with one path hold the same field in different items. */
export class Paths {
  /** Each step is a label and a position, such as "the second of three `span`s". An optional sibling gives another path. */
  readonly #exact: Int32Array;
  /** Labels alone, for a field that is a list. */
  readonly #loose: Int32Array;
  readonly #tree: Tree;
  readonly #done = new Set<Item>();
  readonly #headers = new Map<Node, number>();
  /** By label: how many siblings have it, and how many of those have been passed. */
  readonly #totals: Int32Array;
  readonly #passed: Int32Array;

  constructor(tree: Tree) {
    this.#tree = tree;
    this.#exact = new Int32Array(tree.size);
    this.#loose = new Int32Array(tree.size);
    this.#totals = new Int32Array(tree.labels.length);
    this.#passed = new Int32Array(tree.labels.length);
  }

  /** The node's item must have been `enter`ed. */
  of(node: Node, isLoose: boolean): number {
    return (isLoose ? this.#loose : this.#exact)[node] as number;
  }

  enter(item: Item): void {
    if (this.#done.has(item)) return;
    this.#done.add(item);
    const tree = this.#tree;
    const header = this.#headerOf(item.head);
    this.#number(item.from, item.to, header, header, false);
    // The head's own classes differ from item to item: odd, featured, sold-out.
    this.#exact[item.head] = header;
    this.#loose[item.head] = ~header;
    for (let node = item.from; node < item.to; node++) {
      const end = tree.end(node);
      if (end > node + 1) this.#number(node + 1, end, this.of(node, false), this.of(node, true), true);
    }
    if (tree.label(item.head).classes.some((name) => name.endsWith(DOCUMENT))) this.#caption(item);
  }

  /**
   * Where each document is one item, a field's position changes with the length of a table or with the program that saved
   * the file. So the path of a text that has a caption, as in "Total: 12" or in the cell after "Total", is that caption.
   */
  #caption({ from, to }: Item): void {
    const tree = this.#tree;
    const seen = new Tally<string>();
    let [before, row] = ["", 0];
    for (let node = from; node < to; node++) {
      if (!tree.isLeaf(node) || tree.label(node).tag.startsWith("@")) continue;
      const text = tree.text(node);
      if (tree.parent(node) !== row) before = "";
      const own = OWN_CAPTION.exec(text)?.[1];
      const caption = (own ?? (text.endsWith(":") ? "" : before)).toLowerCase().replace(/\P{L}/gu, "");
      [before, row] = [own === undefined && CAPTION.test(text) ? text : "", tree.parent(node)];
      if (caption === "") continue;
      seen.add(caption);
      this.#exact[node] = mix(hashOf(caption), 2 * (seen.get(caption) ?? 0) + Number(own === undefined));
    }
  }

  /** Gives paths to a run of siblings. */
  #number(from: Node, to: Node, exact: number, loose: number, isCounted: boolean): void {
    const [tree, totals, passed] = [this.#tree, this.#totals, this.#passed];
    for (let node = from; node < to; node = tree.end(node)) (totals[tree.label(node).id] as number)++;
    for (let node = from; node < to; node = tree.end(node)) {
      const { id, hash } = tree.label(node);
      const position = (passed[id] as number)++;
      this.#exact[node] = mix(mix(mix(exact, hash), position), isCounted ? (totals[id] as number) : 0);
      this.#loose[node] = mix(loose, ~hash);
      if (passed[id] === totals[id]) passed[id] = totals[id] = 0;
    }
  }

  /** Tables with different headers may have their columns in different orders. */
  #headerOf(head: Node): number {
    const tree = this.#tree;
    const parent = tree.parent(head);
    if (tree.label(head).tag !== "tr") return 0;
    if (!this.#headers.has(parent) && tree.label(parent).tag === DOCUMENT_TABLE) this.#readHeaders(tree.parent(parent));
    if (!this.#headers.has(parent)) {
      let row = tree.label(parent).tag === "tbody" ? tree.parent(parent) : parent;
      while (tree.label(row).tag !== "tr") row++;
      this.#headers.set(parent, mayBeHeader(tree, row) ? hashOf(cellsOf(tree, row).join().toLowerCase()) : 0);
    }
    return this.#headers.get(parent) as number;
  }

  /** In a document, a table with no header of its own goes on from the last table of its width, as on the page before. */
  #readHeaders(file: Node): void {
    const tree = this.#tree;
    const byWidth = new Map<number, { header: number; isPlain: boolean }>();
    // A title may announce another table.
    const titled = new Set(
      tree.children(file).flatMap((node) => (tree.label(node).tag === DOCUMENT_TABLE ? [] : [tree.end(node)])),
    );
    for (const table of tree.children(file).filter((node) => tree.label(node).tag === DOCUMENT_TABLE)) {
      const [first = 0, second = first] = tree.children(table).take(2);
      const cells = cellsOf(tree, first);
      const last = byWidth.get(cells.length);
      const isHeader = mayBeHeader(tree, first);
      const isPlain = mayBeHeader(tree, second);
      // In a table of plain words, any row looks like a header.
      const goesOn = last && (!isHeader || (last.isPlain && isPlain && !titled.has(table)));
      const own = { header: isHeader ? hashOf(cells.join().toLowerCase()) : 0, isPlain };
      byWidth.set(cells.length, goesOn ? last : own);
      this.#headers.set(table, (goesOn ? last : own).header);
    }
  }
}

export const cellsOf = (tree: Tree, row: Node): string[] =>
  tree
    .children(row)
    .filter((node) => !tree.label(node).tag.startsWith("@"))
    .map((node) => tree.text(node))
    .toArray();

/** For a table's first row: it is made of `th`s, or has several cells with neither a figure nor a link. */
export function mayBeHeader(tree: Tree, row: Node): boolean {
  const cells = cellsOf(tree, row);
  const tags = Array.from({ length: tree.end(row) - row }, (_, at) => tree.label(row + at).tag);
  if (cells.length < 2 && tags.includes("th")) return false;
  if (tags.includes("th")) return !tags.includes("td");
  return !tags.includes("@href") && !cells.some((cell) => /^\W{0,3}\d|\/\//.test(cell));
}
