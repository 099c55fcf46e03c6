import { type Occurrence, type Range, type Value, within } from "./occurrences.ts";
import type { Column, Row } from "./rows.ts";
import { firstPast, type Node } from "./tree.ts";

const RARE_VALUES_TRIED = 3;
export const OCCURRENCES_TRIED = 300;

/** What one record may come from: a card, a row, an object, a block or a file. `head` is the sibling that has the anchor. */
export interface Item extends Range {
  head: Node;
}

/** One list of the inputs. */
export class ItemList {
  /** In document order. Not all are like the records' items: a table's header is here too. */
  readonly items: Item[];
  /** The column whose values told the items apart. */
  readonly anchor: Column;

  constructor(items: Item[], anchor: Column) {
    this.items = items;
    this.anchor = anchor;
  }

  at({ first, last }: Pick<Occurrence, "first" | "last">): Item | undefined {
    const item = this.items[firstPast(this.items, ({ to }) => to > first)];
    return item && item.from <= first && last < item.to ? item : undefined;
  }

  /** The items that hold a value, among its first `most` occurrences. */
  holding({ occurrences }: Value, most = Infinity): Item[] {
    const found: Item[] = [];
    for (let at = 0; at < occurrences.length && at < most; at++) {
      const item = this.at(occurrences[at] as Occurrence);
      if (item && item !== found.at(-1)) found.push(item);
    }
    return found;
  }

  /** The items that hold a row's rarest values, with how many of its values each holds. The likeliest comes first. */
  candidates({ cells }: Row, most: number): { item: Item; found: number }[] {
    const items = new Set<Item>();
    const count = (item: Item): number => cells.filter(({ value }) => within(value, item).length > 0).length;
    const anchor = cells.find(({ column }) => column === this.anchor)?.value;
    const byRarity = cells.toSorted((a, b) => a.value.occurrences.length - b.value.occurrences.length);
    const scored: { item: Item; found: number }[] = [];
    for (const { value } of byRarity.filter(({ value }) => value.occurrences.length > 0).slice(0, RARE_VALUES_TRIED)) {
      for (const item of this.holding(value, most)) {
        if (!items.has(item)) scored.push({ item, found: count(item) });
        items.add(item);
      }
      if (scored.some(({ found }) => found === cells.length)) break;
    }
    const hasAnchor = ({ item }: { item: Item }): number => Number(anchor && within(anchor, item).length > 0);
    return scored.sort((a, b) => b.found - a.found || hasAnchor(b) - hasAnchor(a));
  }
}

type Homes = Map<Item, { row: Row; found: number }>;

/** For each item, the row of which it holds most values. */
export function explain(list: ItemList, rows: Row[]): Homes {
  const homes: Homes = new Map();
  for (const row of rows) {
    const candidates = list.candidates(row, OCCURRENCES_TRIED);
    const best =
      candidates.find(({ item, found }) => found === candidates[0]?.found && !homes.has(item)) ?? candidates[0];
    if (best && best.found > (homes.get(best.item)?.found ?? 0)) homes.set(best.item, { row, found: best.found });
  }
  return homes;
}

export const valuesIn = (homes: Homes): number => homes.values().reduce((sum, { found }) => sum + found, 0);
