import type { Item, ItemList } from "./items.ts";
import type { Matching } from "./matching.ts";
import { type Range, type Value, within } from "./occurrences.ts";
import { FILE } from "./parse.ts";
import { type Column, type Row, sampleOf } from "./rows.ts";
import { firstPast, type Node, type Tree } from "./tree.ts";

const AROUND_CONTENT = new Set(["nav", "footer", "select", "head"]);

/**
 * An item for a row that its list does not explain, such as a featured card above the list: the smallest node that holds all
 * of the row's values and no other record's. A link in a menu would do for a title and a link, so a row of one text also
 * needs markup like the list's, or a file of its own.
 */
export function itemApart(tree: Tree, row: Row, listed: ListedRecords): Item | undefined {
  const values = row.cells.filter(({ column }) => listed.inside.has(column)).map(({ value }) => value);
  const [rarest] = values.toSorted((a, b) => a.occurrences.length - b.occurrences.length);
  for (const { first } of rarest?.occurrences.slice(0, 10) ?? []) {
    const holdsAll = (node: Node): boolean =>
      values.every((value) => within(value, { from: node, to: tree.end(node) }).length > 0);
    const head = tree.ancestry(first).find(holdsAll);
    if (head === undefined) continue;
    const item = { from: head, to: tree.end(head), head };
    if (listed.list.at({ first: head, last: item.to - 1 }) || listed.areNamedIn(item, values)) continue;
    const above = tree.ancestry(first).toArray();
    if (above.some((node) => AROUND_CONTENT.has(tree.label(node).tag))) continue;
    const marks = [...above.slice(0, 5).flatMap((node) => listed.marksOf(node)), ...values.flatMap(folderOf)];
    const isMarkedAlike = marks.some((mark) => listed.marks.has(mark));
    const texts = new Set(values.filter(({ claim }) => claim.link === undefined));
    if (texts.size > 1 || isMarkedAlike || !listed.files.has(above.at(-1) as Node)) return item;
  }
  return undefined;
}

/** The `/jobs/` of a link to /jobs/12. */
const folderOf = ({ claim }: Value): string[] =>
  claim.link?.replace(/^\w+:\/\/[^/]+/, "").match(/^\/?[^/]+\/(?=.)/) ?? [];

/** What the records that have an item in a list show of it. */
export class ListedRecords {
  readonly list: ItemList;
  readonly inside: Set<Column>;
  readonly files = new Set<Node>();
  /** The classes and headings around the values, and the folders of the links. */
  readonly marks = new Set<string>();
  readonly #tree: Tree;
  readonly #anchors: { node: Node; value: Value }[];

  constructor(tree: Tree, list: ItemList, { template, matches }: Matching) {
    this.#tree = tree;
    this.list = list;
    this.inside = template.inside;
    const placed = matches.flatMap(({ row, item, departures }) =>
      item && departures.length === 0 ? [{ row, item }] : [],
    );
    for (const { item } of placed) this.files.add(tree.ancestry(item.head).toArray().at(-1) as Node);
    for (const { row, item } of sampleOf(placed, 20)) {
      const nodes = row.cells
        .flatMap(({ value }) => within(value, item))
        .flatMap(({ first }) => [...tree.ancestry(first)]);
      const marks = nodes.filter((node) => node >= item.from).flatMap((node) => this.marksOf(node));
      for (const mark of [...marks, ...row.cells.flatMap(({ value }) => folderOf(value))]) this.marks.add(mark);
    }
    const anchors = new Set(
      matches.flatMap(({ row }) => row.cells.filter(({ column }) => column === list.anchor).map(({ value }) => value)),
    );
    this.#anchors = [...anchors]
      .flatMap((value) => value.occurrences.map(({ first }) => ({ node: first, value })))
      .sort((a, b) => a.node - b.node);
  }

  marksOf(node: Node): string[] {
    const { tag, classes } = this.#tree.label(node);
    if (tag === FILE) return [];
    return [
      ...classes.flatMap((name) => name.split(/[-_]+/)).filter((part) => part.length > 2),
      ...(/^h\d$/.test(tag) ? ["heading"] : []),
    ];
  }

  /** Whether a range names another record, and so is a list and no item. */
  areNamedIn({ from, to }: Range, own: Value[]): boolean {
    const isOwn = ({ written }: Value): boolean => own.some((value) => `${value.written}`.includes(`${written}`));
    const start = firstPast(this.#anchors, ({ node }) => node >= from);
    return this.#anchors.slice(start, start + 50).some(({ node, value }) => node < to && !isOwn(value));
  }
}
