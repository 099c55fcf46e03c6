import type { Item, ItemList } from "./items.ts";
import { type Occurrence, within } from "./occurrences.ts";
import { Paths } from "./paths.ts";
import { type Cell, type Column, MOST, type Row } from "./rows.ts";
import { Slot } from "./slot.ts";
import { type Node, TEXT, type Tree } from "./tree.ts";

/** A node of one item that stands at a slot. */
export interface Place {
  slot: Slot;
  node: Node;
}

/** How a record departs from its item. `node` has what the record should have. */
export type Departure =
  | { kind: "stray"; cell: Cell }
  | { kind: "misplaced" | "cut"; cell: Cell; node: Node }
  | { kind: "null" | "short list"; column: Column; node: Node };

export type Pair = [Row, Item];

const NONE: Slot[] = [];
/** Slots whose shares differ by less than this are equally good, as a title's text and its `alt` may be. */
const SHARE_TOLERANCE = 0.03;

/** Where each column stands within the items of one list, as most records show it. */
export class Template {
  /** The columns that lie within the items. Another, such as a section's heading, cannot be held to any item. */
  readonly inside: Set<Column>;
  /** The columns for which several records have a value, and yet agree on no slot. Any of those values may be misplaced. */
  readonly disputed: Set<Column>;
  /** The slots that most records agree on. */
  readonly binding: Slot[];
  readonly #tree: Tree;
  readonly #paths: Paths;
  /** By path: every slot at which some record had its value. */
  readonly #slots = new Map<number, Slot[]>();
  readonly #support: number;

  constructor(tree: Tree, list: ItemList, pairs: Pair[]) {
    this.#tree = tree;
    this.#paths = new Paths(tree);
    this.#support = Math.min(2, pairs.length);
    for (const pair of pairs) this.#propose(pair);
    for (const pair of pairs) this.#learn(pair);
    this.binding = [...this.#slots.values()].flat().filter((slot) => this.#binds(slot));
    const filled = new Map<Column, Set<Cell["value"]>>();
    const counts = new Map<Column, number>();
    for (const [{ cells }] of pairs) {
      for (const { column, value } of cells) filled.set(column, (filled.get(column) ?? new Set()).add(value));
      for (const column of new Set(cells.map((cell) => cell.column))) counts.set(column, (counts.get(column) ?? 0) + 1);
    }
    const isBound = (column: Column): boolean => this.binding.some((slot) => slot.column === column);
    this.disputed = new Set(counts.keys().filter((column) => counts.get(column) !== 1 && !isBound(column)));
    // Any record's value counts, so a column that is shifted by a row is still known to lie within the items.
    const isInside = ([column, values]: [Column, Set<Cell["value"]>]): boolean =>
      new Set(values.values().flatMap((value) => list.holding(value, 10 * pairs.length))).size >=
      (counts.get(column) ?? 0) * MOST;
    this.inside = new Set(
      filled
        .entries()
        .filter(isInside)
        .map(([column]) => column),
    );
  }

  /** By column, the item's nodes at binding slots. The slot that the records agree on most comes first. */
  placesIn(item: Item): Map<Column, Place[]> {
    const places = new Map<Column, Place[]>();
    this.#visit(item, (slot, node) => {
      if (!this.#binds(slot) || !slot.mayHold(node, () => this.#captionOf(node, item))) return;
      places.get(slot.column)?.push({ slot, node }) ?? places.set(slot.column, [{ slot, node }]);
    });
    for (const list of places.values()) list.sort((a, b) => b.slot.share - a.slot.share || b.slot.used - a.slot.used);
    return places;
  }

  departures(row: Row, item: Item): Departure[] {
    const places = this.placesIn(item);
    const departures = row.cells.flatMap((cell) => this.#checkCell(cell, row, item, places) ?? []);
    for (const [column, [best, ...others]] of places) {
      if (!best || departures.some((one) => "cell" in one && one.cell.column === column)) continue;
      const cells = row.cells.filter((cell) => cell.column === column);
      if (cells.length > 0 && !column.isList) continue;
      const { slot } = best;
      const lacking = [best, ...others.filter((place) => place.slot === slot)].find(
        ({ node }) =>
          !cells.some((cell) => this.#at(node, within(cell.value, item)).length > 0) &&
          slot.offersValue(node, this.#untaken(node, row, item, places)),
      );
      if (lacking) departures.push({ kind: cells.length > 0 ? "short list" : "null", column, node: lacking.node });
    }
    return departures;
  }

  /** Whether the value stands only at slots that many other records pass over. */
  isContested({ column, value }: Cell, item: Item): boolean {
    const occurrences = within(value, item);
    return occurrences.length > 0 && occurrences.every((one) => (this.#slotOf(column, one)?.share ?? 1) < MOST);
  }

  /** Where the item has the cell's value: at the column's best slot, if it is there. */
  sourceOf({ column, value }: Cell, item: Item, places: Map<Column, Place[]>): Occurrence | undefined {
    const occurrences = within(value, item);
    return (places.get(column) ?? []).flatMap(({ node }) => this.#at(node, occurrences))[0] ?? occurrences[0];
  }

  #checkCell(cell: Cell, row: Row, item: Item, all: Map<Column, Place[]>): Departure | undefined {
    const { column, value } = cell;
    if (!this.inside.has(column) && !all.has(column)) return undefined;
    const occurrences = within(value, item);
    if (occurrences.length === 0) return { kind: "stray", cell };
    const places = this.#eligible(all.get(column) ?? [], cell);
    const [best] = places;
    if (!best) return this.#trespass(cell, occurrences, all);

    const fits = ({ slot, node }: Place): boolean =>
      this.#at(node, occurrences).some((one) =>
        slot.fits(node, value, one, (margin) => this.#isTaken(margin, cell, row, slot)),
      );
    const nested = ({ node }: Place): Place[] =>
      places.filter((other) => this.#tree.contains(node, other.node) || this.#tree.contains(other.node, node));
    const good = places.filter(({ slot }) => slot.share >= best.slot.share - SHARE_TOLERANCE);
    if (good.some((place) => (column.isList ? fits(place) : nested(place).every(fits)))) return undefined;
    const cut = good.find((place) => this.#at(place.node, occurrences).length > 0 && !fits(place));
    if (cut) return { kind: "cut", cell, node: cut.node };
    // A lone variant, such as the only card with a sale price, is not ruled out by any other record.
    const isVariant = (one: Occurrence): boolean =>
      (this.#slotOf(column, one)?.share ?? 1) === 1 && !this.#isStruckOut(one, item);
    if (best.slot.hasUsualForm(value) && occurrences.some(isVariant)) return undefined;
    return { kind: "misplaced", cell, node: (nested(best).find((place) => !fits(place)) ?? best).node };
  }

  /**
   * A few items may have a further slot, such as a sale price or a sub-brand's heading. That slot may take the place of the usual
   * slot only for a figure, or for a text that the usual slot cuts short.
   */
  #eligible(places: Place[], { column, value }: Cell): Place[] {
    const [usual] = places.length > 1 && !column.isList ? places.toSorted((a, b) => b.slot.used - a.slot.used) : [];
    if (!usual || usual.slot.hasUsualForm(value)) return places;
    const text = this.#tree.text(usual.node);
    const isReplaced =
      !usual.slot.offersValue(usual.node, text) || `${value.written}`.startsWith(text.replace(/\W+$/, ""));
    return isReplaced ? places : places.filter(({ slot }) => slot.used * 2 >= usual.slot.used);
  }

  /** The item lacks the column's slot, so its value may stand anywhere but at the very place of another column. */
  #trespass(cell: Cell, occurrences: Occurrence[], all: Map<Column, Place[]>): Departure | undefined {
    const taken = [...all.values()].flat().filter(({ slot, node }) => {
      const isShared = this.#slots
        .get(this.#paths.of(node, false))
        ?.some((own) => own.column === cell.column && this.#binds(own));
      return (
        slot.isWhole && !slot.column.isList && !isShared && this.#tree.text(node) === `${cell.value.written}`.trim()
      );
    });
    const isElsewhere = (one: Occurrence): boolean => !taken.some(({ node }) => this.#at(node, [one]).length > 0);
    const hasSlots = this.binding.some((slot) => slot.column === cell.column && slot.isDelimited);
    return !hasSlots || occurrences.some(isElsewhere) ? undefined : { kind: "misplaced", cell, node: 0 };
  }

  #propose([row, item]: Pair): void {
    this.#paths.enter(item);
    for (const { column, value } of row.cells) {
      for (const node of within(value, item).flatMap((one) => this.#nodesOf(one, item))) {
        const path = this.#paths.of(node, column.isList);
        const slots = this.#slots.get(path) ?? [];
        if (!slots.some((slot) => slot.column === column))
          this.#slots.set(path, [...slots, new Slot(this.#tree, column)]);
      }
    }
  }

  #learn([row, item]: Pair): void {
    this.#visit(item, (slot, node) => {
      const cells = row.cells.filter(({ column }) => column === slot.column);
      const found = cells.flatMap(({ value }) => within(value, item).map((one) => ({ value, one })));
      if (cells.length === 0) slot.learnNull(node);
      // A value that is not in its item at all is a mistake, and says nothing of the slot.
      if (found.length === 0) return;
      slot.seen++;
      const there = found.filter(({ one }) => this.#at(node, [one]).length > 0);
      const [longest] = there.sort((a, b) => b.one.to - b.one.from - (a.one.to - a.one.from));
      if (longest) slot.learnValue(node, this.#captionOf(node, item), longest.value, longest.one);
    });
  }

  /** Calls back for each of the item's nodes that has text and stands at a slot. */
  #visit(item: Item, visit: (slot: Slot, node: Node) => void): void {
    this.#paths.enter(item);
    for (let node = item.from; node < item.to; node++) {
      if (this.#tree.from(node) >= this.#tree.to(node)) continue;
      for (const slot of this.#slots.get(this.#paths.of(node, false)) ?? NONE) visit(slot, node);
      for (const slot of this.#slots.get(this.#paths.of(node, true)) ?? NONE) visit(slot, node);
    }
  }

  #binds({ used, share }: Slot): boolean {
    return used >= this.#support && share >= MOST;
  }

  /** The smallest node that holds an occurrence and, if that is a run of text, its element. */
  #nodesOf({ first, last }: Occurrence, item: Item): Node[] {
    const node = this.#tree.commonAncestor(first, last);
    const nodes = this.#tree.label(node).tag === TEXT ? [node, this.#tree.parent(node)] : [node];
    return nodes.filter((one) => one >= item.from);
  }

  #slotOf(column: Column, { first, last }: Occurrence): Slot | undefined {
    const path = this.#paths.of(this.#tree.commonAncestor(first, last), column.isList);
    return this.#slots.get(path)?.find((slot) => slot.column === column);
  }

  /** The occurrences that overlap a node's text. An element's attributes are not its text. */
  #at(node: Node, occurrences: Occurrence[]): Occurrence[] {
    const tree = this.#tree;
    const isWrapped = tree.isLeaf(node);
    return occurrences.filter(
      ({ first, last }) =>
        first < tree.end(node) && last >= node && (isWrapped || tree.passage(first) === tree.passage(node)),
    );
  }

  /** The text just before a node, which may name it, as a `dt` does. */
  #captionOf(node: Node, item: Item): string {
    const tree = this.#tree;
    if (tree.isLeaf(node) && tree.label(node).tag !== TEXT) return "";
    for (let leaf = node - 1; leaf >= item.from; leaf--) if (tree.label(leaf).tag === TEXT) return tree.text(leaf);
    return "";
  }

  #isStruckOut({ first }: Occurrence, item: Item): boolean {
    const above = this.#tree.ancestry(first).filter((node) => node >= item.from);
    return above.some((node) => ["del", "s", "strike"].includes(this.#tree.label(node).tag));
  }

  /** Whether a margin holds another value of the record, of a kind that this slot does not usually hold. */
  #isTaken(margin: string, cell: Cell, { cells }: Row, slot: Slot): boolean {
    const neighbours = this.#slots.values().find((slots) => slots.includes(slot)) ?? [];
    const isUsual = (column: Column): boolean =>
      column !== cell.column && neighbours.some((other) => other.column === column && other.used >= slot.used * MOST);
    return cells.some(
      (other) => other !== cell && !isUsual(other.column) && margin.includes(`${other.value.written}`.trim()),
    );
  }

  /** A node's text, less those of the record's values that have no place of their own elsewhere in the item. */
  #untaken(node: Node, { cells }: Row, item: Item, places: Map<Column, Place[]>): string {
    const tree = this.#tree;
    const source = tree.passage(node)?.text ?? "";
    let text = tree.text(node);
    for (const cell of cells) {
      const one = this.sourceOf(cell, item, places);
      const own = places.has(cell.column) ? (one ? [one] : []) : within(cell.value, item);
      for (const { from, to } of this.#at(node, own)) {
        text = text.replace(source.slice(Math.max(from, tree.from(node)), Math.min(to, tree.to(node))), " ");
      }
    }
    return text;
  }
}
