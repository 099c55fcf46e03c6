import { copiesAmong, unclaimedItems } from "./completeness.ts";
import { itemApart, ListedRecords } from "./featured.ts";
import type { Item, ItemList } from "./items.ts";
import { findList, givenList } from "./lists.ts";
import { type Match, type Matching, matchRows } from "./matching.ts";
import type { Value } from "./occurrences.ts";
import { MOST, type Row, Tally } from "./rows.ts";
import type { Tree } from "./tree.ts";

/** A page may have a list and its featured cards, and each file may have a layout of its own. */
const LISTS_MAX = 20;
/** Where more of the records than this share an item with a different record, the items are paragraphs of prose. */
const SHARING_MAX = 0.4;

/** One list of the inputs, with the records that come from it. */
export interface Layout extends Matching {
  list: ItemList;
  /** The items like the others that have no record, and are no second showing of a record. */
  missing: Item[];
}

export interface Placement {
  layouts: Layout[];
  /** The rows that are in no list, each with its own item if one was found. */
  apart: Map<Row, Item | undefined>;
}

/** Explains the rows by the list that fits most of them, then the rest by another, and so on. */
export function placeRows(tree: Tree, all: Row[]): Placement {
  const found: (Matching & { list: ItemList })[] = [];
  let apart: Placement["apart"] = new Map(all.map((row) => [row, undefined]));
  while (apart.size > 0 && found.length < LISTS_MAX) {
    const rows = [...apart.keys()];
    const list = rows.length > 1 || found.length === 0 ? findList(tree, rows) : undefined;
    const matching = list && matchRows(tree, list, rows);
    if (!list || !matching || isProse(matching)) break;

    const doubtful = matching.matches.filter(
      ({ item, departures, sharedWith }) => !item || sharedWith || departures.length > 0,
    );
    const listed = doubtful.length > 0 ? new ListedRecords(tree, list, matching) : undefined;
    const earlier = apart;
    apart = new Map();
    const uses = new Tally<Value>();
    for (const { cells } of listed ? all : []) for (const { value } of cells) uses.add(value);
    for (const { row, item, departures, sharedWith } of doubtful) {
      // A record whose values other records have too may match an item by chance, and belong to another list.
      const isCommon = row.cells.every(({ value }) => (uses.get(value) ?? 0) > 1);
      const isExplained =
        item &&
        !(isCommon && (sharedWith || row.cells.length === 1) && !hasRareAnchor(row, list)) &&
        !departures.some(({ kind }) => kind === "stray") &&
        !isByChance(departures, row);
      const own = isExplained ? undefined : (earlier.get(row) ?? (listed && itemApart(tree, row, listed)));
      if (!own || list.at({ first: own.from, last: own.to - 1 })) continue;
      apart.set(row, own);
      if (item && matching.claims.get(item) === row) matching.claims.delete(item);
    }
    found.push({ ...matching, list, matches: matching.matches.filter(({ row }) => !apart.has(row)) });
    if (apart.size === rows.length) break;
  }

  const homes = new Map(found.flatMap(({ claims }) => [...claims].map(([item, row]) => [row, item] as const)));
  for (const [row, item] of apart) if (item) homes.set(row, item);
  return { layouts: found.map((layout) => ({ ...layout, missing: missingItems(tree, layout, homes) })), apart };
}

/** With a selector there is one list, and each of its items needs a record. */
export function placeRowsIn(tree: Tree, rows: Row[], items: Item[]): Placement {
  const list = givenList(tree, rows, items);
  if (!list) return { layouts: [], apart: new Map() };
  const matching = matchRows(tree, list, rows);
  const missing = list.items.filter((item) => !matching.claims.has(item));
  return { layouts: [{ ...matching, list, missing }], apart: new Map() };
}

/** A record that is there twice has only common values too, but its anchor shows that it is a repeat. */
const hasRareAnchor = ({ cells }: Row, { anchor }: ItemList): boolean =>
  anchor.values.size >= anchor.filled * MOST && cells.some(({ column }) => column === anchor);

/** A short value may turn up in some other item by chance, which is no reason to hold the row to that item. */
const isByChance = (departures: Match["departures"], { cells }: Row): boolean =>
  departures.filter((one) => "cell" in one).length === cells.length;

function isProse({ matches, template }: Matching): boolean {
  const isSame = (a: Row, b: Row): boolean => a.cells.every(({ value }, at) => value === b.cells[at]?.value);
  const sharing = matches.filter(
    ({ row, sharedWith, departures }) =>
      sharedWith && !isSame(row, sharedWith) && departures.every(({ kind }) => kind !== "stray"),
  );
  const has = (quality: "isWhole" | "isDelimited"): boolean => template.binding.some((slot) => slot[quality]);
  const tolerated = has("isWhole") ? SHARING_MAX : has("isDelimited") ? SHARING_MAX / 3 : 0;
  return sharing.length > matches.length * tolerated;
}

/** Also marks a record that is there twice because its list is. */
function missingItems(tree: Tree, layout: Matching & { list: ItemList }, homes: Map<Row, Item>): Item[] {
  const unclaimed = unclaimedItems(tree, layout.list, layout);
  const copies = copiesAmong(tree, layout.list, unclaimed, homes);
  if (copies.size > 0) {
    const firsts = new Map<string, Match>();
    for (const match of layout.matches) {
      const key = match.row.cells.map(({ value }) => value.id).join();
      const first = firsts.get(key) ?? match;
      firsts.set(key, first);
      const isApart = first.item && match.item && tree.parent(first.item.head) !== tree.parent(match.item.head);
      if (isApart) match.sharedWith ??= first.row;
    }
  }
  return unclaimed.filter((item) => !copies.has(item));
}
