import type { Item, ItemList } from "./items.ts";
import { isWholeWithin, type Value, within } from "./occurrences.ts";
import { type Column, type Row, sampleOf } from "./rows.ts";
import { type Departure, type Pair, Template } from "./template.ts";
import type { Tree } from "./tree.ts";

const LEARNING_ROWS = 1000;
/** How many occurrences of a row's rarest values are tried, while the template is learnt and afterwards. */
const TRIED_WHILE_LEARNING = 300;
const TRIED = 24;

/** A row and the item that it comes from, if any item holds one of its values. */
export interface Match {
  row: Row;
  item: Item | undefined;
  departures: Departure[];
  /** The row that had the item first. */
  sharedWith?: Row;
}

export interface Matching {
  template: Template;
  matches: Match[];
  claims: Map<Item, Row>;
}

/** Learns a list's template from a sample of the rows, and gives each row its item. */
export function matchRows(tree: Tree, list: ItemList, rows: Row[]): Matching {
  const template = new Template(tree, list, pairsToLearnFrom(tree, list, rows));
  const claims = new Map<Item, Row>();
  const lookAlikes = new LookAlikes(tree, list, template, rows);

  // Rows that fit an item exactly choose first, so that a wrong row cannot take a right row's item.
  const matches = rows.map((row): Match => {
    const isCommon = row.cells.every(({ value }) => value.occurrences.length > TRIED);
    const item = itemsFor(row, isCommon).find((one) => !claims.has(one) && template.departures(row, one).length === 0);
    if (item) claims.set(item, row);
    return { row, item, departures: [] };
  });
  for (const match of matches.filter(({ item }) => !item)) {
    const { row } = match;
    const options = [...lookAlikes.claimed(row), ...list.candidates(row, TRIED).map(({ item }) => item)]
      .slice(0, TRIED)
      .map((item) => ({ item, departures: template.departures(row, item) }));
    const cost = ({ item, departures }: (typeof options)[number]): number =>
      departures.reduce((sum, { kind }) => sum + (kind === "stray" ? 1.1 : 1), claims.has(item) ? 0.5 : 0);
    const [best] = options.sort((a, b) => cost(a) - cost(b));
    if (!best) continue;
    Object.assign(match, best, { sharedWith: claims.get(best.item) });
    if (!match.sharedWith) claims.set(best.item, row);
  }
  return { template, matches, claims };

  function* itemsFor(row: Row, isCommon: boolean): Generator<Item> {
    if (isCommon) yield* lookAlikes.take(row);
    const anchored = row.cells.filter(({ column }) => template.inside.has(column));
    for (const { item } of list.candidates({ ...row, cells: anchored }, TRIED)) yield item;
  }
}

function pairsToLearnFrom(tree: Tree, list: ItemList, rows: Row[]): Pair[] {
  const taken = new Set<Item>();
  // Where every value is common, a row is found only by trying many items, so fewer rows are tried.
  const isRare = ({ cells }: Row): boolean => cells.some(({ value }) => value.occurrences.length <= TRIED);
  const { rare = [], common = [] } = Object.groupBy(sampleOf(rows, LEARNING_ROWS), (row) =>
    isRare(row) ? "rare" : "common",
  );
  const tried = [...rare, ...sampleOf(common, 100)].map((row) => {
    const candidates = list.candidates(row, isRare(row) ? TRIED_WHILE_LEARNING : 5000);
    return { row, candidates, most: candidates[0]?.found ?? 0 };
  });
  // The best matches choose first, so that a row of another list cannot take an item for one value that it has by chance.
  return tried
    .sort((a, b) => b.most - a.most)
    .flatMap(({ row, candidates, most }): Pair[] => {
      const wholes = (item: Item): number => row.cells.filter(({ value }) => isWholeWithin(tree, value, item)).length;
      const [item] = candidates
        .filter(({ item, found }) => found === most && !taken.has(item))
        .slice(0, TRIED)
        .map(({ item }) => item)
        .sort((a, b) => wholes(b) - wholes(a));
      if (item) taken.add(item);
      return item ? [[row, item]] : [];
    });
}

/** Finds a row's items by all its values at once. That keeps matching linear where no single value is rare. */
class LookAlikes {
  readonly #build: () => Map<string, Item[]>;
  readonly #columns: Column[];
  readonly #taken = new Map<string, Item>();
  #index: Map<string, Item[]> | undefined;

  constructor(tree: Tree, list: ItemList, template: Template, rows: Row[]) {
    this.#columns = [...new Set(template.binding.map(({ column }) => column))].filter(({ isList }) => !isList);
    this.#build = () => {
      const values = new Set(rows.flatMap(({ cells }) => cells.map(({ value }) => value)));
      const held = new Map<Item, Value[]>();
      for (const value of values)
        for (const item of list.holding(value)) held.get(item)?.push(value) ?? held.set(item, [value]);
      const keyOf = ([item, own]: [Item, Value[]]): string => {
        const places = template.placesIn(item);
        const longest = (column: Column): Value | undefined => {
          const { slot, node } = places.get(column)?.[0] ?? {};
          if (!slot || node === undefined) return undefined;
          const range = { from: node, to: tree.end(node) };
          const fitting = own.filter(
            (value) =>
              column.values.get(value.written) === value &&
              within(value, range).some((one) => slot.fits(node, value, one, () => false)),
          );
          return fitting.sort((a, b) => `${b.written}`.length - `${a.written}`.length)[0];
        };
        return this.#columns.map((column) => longest(column)?.id).join();
      };
      const groups = Map.groupBy(
        [...held].sort(([a], [b]) => b.from - a.from),
        keyOf,
      );
      return new Map(groups.entries().map(([key, entries]) => [key, entries.map(([item]) => item)]));
    };
  }

  /** The next item with the row's values, which no other row will be offered. */
  take(row: Row): Item[] {
    this.#index ??= this.#build();
    const key = this.#keyOf(row);
    const item = this.#index.get(key)?.pop();
    if (item) this.#taken.set(key, item);
    return item ? [item] : [];
  }

  /** An item with the row's values that has been offered already. */
  claimed(row: Row): Item[] {
    return [this.#taken.get(this.#keyOf(row)) ?? []].flat();
  }

  #keyOf({ cells }: Row): string {
    return this.#columns.map((column) => cells.find((cell) => cell.column === column)?.value.id).join();
  }
}
