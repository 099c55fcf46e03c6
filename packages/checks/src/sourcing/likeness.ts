import type { Item, ItemList } from "./items.ts";
import type { Matching } from "./matching.ts";
import { type Range, type Value, within } from "./occurrences.ts";
import { FILE } from "./parse.ts";
import { mayBeHeader } from "./paths.ts";
import { type Column, MOST, type Row, sampleOf, Tally } from "./rows.ts";
import { firstPast, mix, type Node, type Tree } from "./tree.ts";

const SAMPLE_ITEMS = 200;
const NOT_AN_ITEM =
  /(?:^|[^a-z])(?:ads?|advert|sponsor|promo(?:ted)?\b|template|placeholder|skeleton|clone)(?![a-z]{4})/i;
const TOTAL = /^\W*(?:(?:sub-?|grand )?totals?|sum|summe|gesamt)\b/i;
const AROUND_CONTENT = new Set(["nav", "footer", "select", "head"]);

/** The items that are like the records' items and have no record. */
export function unclaimedItems(tree: Tree, list: ItemList, { template, claims }: Matching): Item[] {
  const claimed = [...claims.keys()];
  if (claimed.length === list.items.length) return [];
  const containers = new Set(
    [...new Set(claimed.map(({ head }) => tree.parent(head)))].map((node) => classPath(tree, node)),
  );
  const labels = new Set(claimed.map(({ head }) => tree.label(head)));
  const classes = new Set(labels.values().flatMap((label) => (label.classes.length > 0 ? label.classes : [""])));
  const hasOwnClass = labels.size > Math.max(2, claimed.length * MOST);

  const offered = (item: Item): Column[] =>
    [...template.placesIn(item)].flatMap(([column, places]) =>
      places.some(({ slot, node }) => slot.offersValue(node, tree.text(node))) ? [column] : [],
    );
  const sample = sampleOf(claimed, SAMPLE_ITEMS);
  const counts = new Tally<Column>();
  for (const item of sample) for (const column of offered(item)) counts.add(column);
  const usual = [...counts].flatMap(([column, count]) => (count >= sample.length * MOST ? [column] : []));
  const isEmbedded = (item: Item, column: Column): boolean =>
    (template.placesIn(item).get(column) ?? []).every(({ node }) =>
      tree.ancestry(node).some((one) => tree.label(one).tag === "script"),
    );
  // Records that are read from the items' embedded data say nothing of an item that has none.
  const embedded = usual.filter(
    (column) => counts.get(column) === sample.length && sample.every((item) => isEmbedded(item, column)),
  );

  return list.items.filter((item) => {
    if (claims.has(item)) return false;
    const label = tree.label(item.head);
    const own = label.classes.length > 0 ? label.classes : [""];
    if (!hasOwnClass && !own.some((name) => classes.has(name))) return false;
    if (own.some((name) => !classes.has(name) && NOT_AN_ITEM.test(name))) return false;
    if (!containers.has(classPath(tree, tree.parent(item.head))) || isHeaderOrTotal(tree, item.head)) return false;
    if (usual.length === 0) return label.tag === FILE && tree.end(item.head) > item.head + 1;
    const has = offered(item);
    if (embedded.length > 0 && !embedded.some((column) => has.includes(column))) return false;
    return usual.filter((column) => has.includes(column)).length >= usual.length * MOST;
  });
}

function classPath(tree: Tree, node: Node): number {
  const path = tree.ancestry(node).filter((one) => !["html", "body", FILE].includes(tree.label(one).tag));
  return path.reduce((hash, one) => mix(hash, tree.label(one).hash), 0);
}

function isHeaderOrTotal(tree: Tree, row: Node): boolean {
  if (!["tr", "line"].includes(tree.label(row).tag)) return false;
  if (TOTAL.test(tree.text(row) || tree.text(row + 1))) return true;
  const parent = tree.parent(row);
  const earlier = tree
    .children(parent)
    .take(12)
    .filter((node) => node < row && tree.label(node).tag === tree.label(row).tag);
  const hasHead = tree
    .children(tree.parent(parent))
    .take(12)
    .some((node) => tree.label(node).tag === "thead");
  // Titles may stand above a header, and each has fewer cells.
  const isFirst = earlier.every(
    (node) => tree.end(node) - node < tree.end(row) - row && !/\d.*\d/.test(tree.text(node + 2)),
  );
  return isFirst && !hasHead && mayBeHeader(tree, row);
}

/**
 * The record of which an item is a second showing, as in a carousel or a list that is there twice.
 * Within one table or list, equal items are two items unless they have one link.
 */
export function copiesAmong(tree: Tree, list: ItemList, items: Item[], homes: Map<Row, Item>): Map<Item, Row> {
  const open = new Set(items);
  const copies = new Map<Item, Row>();
  const byAnchor = Map.groupBy(homes.keys(), ({ cells }) => cells.find(({ column }) => column === list.anchor)?.value);
  for (const [value, rows] of open.size > 0 ? byAnchor : []) {
    for (const item of value ? list.holding(value).filter((one) => open.has(one)) : []) {
      const original = rows.slice(0, SAMPLE_ITEMS).find((row) => {
        const home = homes.get(row) as Item;
        const shown = row.cells.filter((cell) => within(cell.value, item).length > 0);
        const hasLink = shown.some((cell) => cell.value.claim.link !== undefined && rows.length === 1);
        const isApart = tree.parent(home.head) !== tree.parent(item.head);
        const isOfAnotherList = tree.tagPath(home.head) !== tree.tagPath(item.head);
        return isOfAnotherList || (shown.length === row.cells.length && (isApart || hasLink));
      });
      if (original) copies.set(item, original);
    }
  }
  return copies;
}

/**
 * An item for a row that its list does not explain, such as a featured card above the list: the smallest node that holds all
 * of the row's values and no other record's. A link in a menu would do for a title and a link, so a row of one text also
 * needs markup like the list's, or a file of its own.
 */
export function itemApart(tree: Tree, row: Row, others: Others): Item | undefined {
  const values = row.cells.filter(({ column }) => others.inside.has(column)).map(({ value }) => value);
  const [rarest] = values.toSorted((a, b) => a.occurrences.length - b.occurrences.length);
  for (const { first } of rarest?.occurrences.slice(0, 10) ?? []) {
    const holdsAll = (node: Node): boolean =>
      values.every((value) => within(value, { from: node, to: tree.end(node) }).length > 0);
    const head = tree.ancestry(first).find(holdsAll);
    if (head === undefined) continue;
    const item = { from: head, to: tree.end(head), head };
    if (others.intrude(item, values)) continue;
    const above = tree.ancestry(first).toArray();
    if (above.some((node) => AROUND_CONTENT.has(tree.label(node).tag))) continue;
    const marks = [...above.slice(0, 5).flatMap((node) => others.marksOf(node)), ...values.flatMap(folderOf)];
    const isMarkedAlike = marks.some((mark) => others.marks.has(mark));
    const texts = new Set(values.filter(({ claim }) => claim.link === undefined));
    if (texts.size > 1 || isMarkedAlike || !others.files.has(above.at(-1) as Node)) return item;
  }
  return undefined;
}

/** The `/jobs/` of a link to /jobs/12. */
const folderOf = ({ claim }: Value): string[] =>
  claim.link?.replace(/^\w+:\/\/[^/]+/, "").match(/^\/?[^/]+\/(?=.)/) ?? [];

/** What the records that have an item in a list show of it. */
export class Others {
  readonly inside: Set<Column>;
  readonly files = new Set<Node>();
  /** The classes and headings around the values, and the folders of the links. */
  readonly marks = new Set<string>();
  readonly #tree: Tree;
  readonly #anchors: { node: Node; value: Value }[];

  constructor(tree: Tree, list: ItemList, { template, matches }: Matching) {
    this.#tree = tree;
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
  intrude({ from, to }: Range, own: Value[]): boolean {
    const isOwn = ({ written }: Value): boolean => own.some((value) => `${value.written}`.includes(`${written}`));
    const start = firstPast(this.#anchors, ({ node }) => node >= from);
    return this.#anchors.slice(start, start + 50).some(({ node, value }) => node < to && !isOwn(value));
  }
}
