import type { Item } from "./items.ts";
import { hashOf, mix, type Node, type Tree } from "./tree.ts";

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
    if (!this.#headers.has(parent)) {
      let row = tree.label(parent).tag === "tbody" ? tree.parent(parent) : parent;
      while (tree.label(row).tag !== "tr") row++;
      this.#headers.set(parent, mayBeHeader(tree, row) ? hashOf(cellsOf(tree, row).join().toLowerCase()) : 0);
    }
    return this.#headers.get(parent) as number;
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
