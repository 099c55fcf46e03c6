import { fold } from "@errand/tables";
import type { Item, ItemList } from "./items.ts";
import type { Matching } from "./matching.ts";
import { within } from "./occurrences.ts";
import { DOCUMENT_TABLE, FILE } from "./parse.ts";
import { cellsOf, mayBeHeader } from "./paths.ts";
import { type Column, MOST, type Row, sampleOf, Tally } from "./rows.ts";
import { mix, type Node, type Tree } from "./tree.ts";

const SAMPLE_ITEMS = 200;
const HEADER_ROWS_MAX = 12;
const NOT_AN_ITEM =
  /(?:^|[^a-z])(?:ads?|advert|sponsor|promo(?:ted)?\b|template|placeholder|skeleton|clone)(?![a-z]{4})/i;
const TOTAL = /^\W*(?:(?:sub-?|grand )?totals?|sum|summe|gesamt)\b/i;
const BELOW_ITEMS =
  /^(?:vat|gst|mwst|ust|tva|iva|(?:sales )?tax|discount|shipping|net|gross|balance(?: due)?|amount (?:due|paid))\P{L}*$/iu;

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
    if (!containers.has(classPath(tree, tree.parent(item.head)))) return false;
    if (isTotal(tree, item.head) || isHeader(tree, item.head, claims, sample)) return false;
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

const isRow = (tree: Tree, node: Node): boolean => ["tr", "line"].includes(tree.label(node).tag);

function isTotal(tree: Tree, row: Node): boolean {
  if (!isRow(tree, row)) return false;
  if (TOTAL.test(tree.text(row) || tree.text(row + 1))) return true;
  // An invoice's sums go on in the columns of its items, and leave some of those empty.
  const cells = tree.label(tree.parent(row)).tag === DOCUMENT_TABLE ? cellsOf(tree, row) : [];
  const caption = cells.find(Boolean) ?? "";
  return (cells.includes("") || cells.length === 2) && (TOTAL.test(caption) || BELOW_ITEMS.test(caption));
}

/**
 * Whether a row above a table's records is its header or a title. It is, if it names a field, or has no figure or link where the
 * records' rows have. In a table of plain words, only the first full row is.
 */
function isHeader(tree: Tree, row: Node, claims: Map<Item, Row>, sample: Item[]): boolean {
  if (!isRow(tree, row)) return false;
  const parent = tree.parent(row);
  const above = tree
    .children(parent)
    .filter((node) => isRow(tree, node))
    .take(HEADER_ROWS_MAX)
    .toArray();
  const earlier = above.slice(0, above.indexOf(row));
  const hasHead = tree
    .children(tree.parent(parent))
    .take(HEADER_ROWS_MAX)
    .some((node) => tree.label(node).tag === "thead");
  if (!above.includes(row) || hasHead || claims.keys().some(({ head }) => earlier.includes(head))) return false;
  const fields = new Set(
    claims
      .values()
      .next()
      .value?.cells.map(({ column }) => fold(column.name)),
  );
  if (cellsOf(tree, row).some((cell) => fields.has(fold(cell)))) return true;
  const filled = (node: Node): number => cellsOf(tree, node).filter(Boolean).length;
  const isPlain = sample.some(({ head }) => mayBeHeader(tree, head));
  return mayBeHeader(tree, row) && (!isPlain || earlier.every((node) => filled(node) < filled(row)));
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
