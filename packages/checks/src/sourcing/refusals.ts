import { clip, count } from "@errand/protocol";
import { type Problems, place, show, showPath } from "../problems.ts";
import type { Item } from "./items.ts";
import type { Match } from "./matching.ts";
import { within } from "./occurrences.ts";
import { fileOf, type ParsedFile } from "./parse.ts";
import type { Layout } from "./placement.ts";
import type { Cell } from "./rows.ts";
import type { Departure } from "./template.ts";
import { firstPast, type Tree } from "./tree.ts";

const OPENING_LENGTH = 60;
const OPENINGS_MAX = 3;

/** Words the faults of one layout so that a model can mend them without looking again. */
export class Refusals {
  readonly #tree: Tree;
  readonly #files: ParsedFile[];
  readonly #layout: Layout;
  #numbered: Item[] | undefined;

  constructor(tree: Tree, files: ParsedFile[], layout: Layout) {
    this.#tree = tree;
    this.#files = files;
    this.#layout = layout;
  }

  /** @param isInvented whether `grounded` has refused a cell already */
  ofMatch({ row, item, departures, sharedWith }: Match, isInvented: (cell: Cell) => boolean, problems: Problems): void {
    const record = place(row.index);
    if (!item) {
      if (row.cells.some(isInvented)) return;
      problems.add("no item", () => `${record}: it is not from an item like those of the other records. Remove it.`);
      return;
    }
    for (const departure of departures) {
      if ("cell" in departure && isInvented(departure.cell)) continue;
      const { name } = "cell" in departure ? departure.cell.column : departure.column;
      problems.add(`${departure.kind} ${name}`, () => this.#describe(departure, row.index, row.cells, item));
    }
    if (!sharedWith || departures.length > 0) return;
    problems.add(
      "shared item",
      () =>
        `${record}: it is from item ${this.#number(item)}, as ${place(sharedWith.index)} is. Give each item one record.`,
    );
  }

  ofMissing(problems: Problems): void {
    const { missing } = this.#layout;
    const [first, ...next] = missing.slice(0, OPENINGS_MAX);
    if (!first) return;
    const lack = `${count(missing.length, "item has", "items have")} no record`;
    const more = next.length > 0 ? `; then come ${next.map((item) => this.#opening(item)).join(" and ")}` : "";
    const which = missing.length > 1 ? "the first" : "it";
    problems.add(`${lack}; ${which} begins ${this.#opening(first)} (${this.#where(first)})${more}.`);
  }

  #describe(departure: Departure, index: number, cells: Cell[], item: Item): string {
    const name = `item ${this.#number(item)}`;
    if (departure.kind === "stray") return `${place(index)}: ${this.#describeStray(departure.cell, cells, item)}`;
    const there = this.#shown(departure.node);
    if (!("cell" in departure)) {
      const fault = departure.kind === "null" ? "it has no value" : "the list is incomplete";
      return `${place(index, departure.column.name)}: ${fault}, but ${name} has ${there} there.`;
    }
    const value = `${place(index, ...departure.cell.path)}: ${show(departure.cell.value.written)}`;
    if (departure.kind === "cut") {
      return `${value} is not cut from its text as in the other records. The whole text there is ${there}.`;
    }
    if (departure.node === 0)
      return `${value} is another field of ${name}, which has nothing for this field. Give null.`;
    return `${value} is from the wrong place in ${name}. Where the other records have this field, it has ${there}.`;
  }

  #describeStray(cell: Cell, cells: Cell[], item: Item): string {
    const { list, template } = this.#layout;
    const own = cells.filter(({ value }) => within(value, item).length > 0);
    const sound = own.find(({ column }) => column === list.anchor) ?? own[0] ?? cell;
    const [other] = list
      .holding(cell.value, 200)
      .sort((a, b) => Math.abs(a.from - item.from) - Math.abs(b.from - item.from));
    const origin = other ? `item ${this.#number(other)}` : "outside the items";
    const right = template.placesIn(item).get(cell.column)?.[0]?.node;
    const has = right === undefined ? "does not have it in the usual place" : `has ${this.#shown(right)} there`;
    const name = `item ${this.#number(item)}`;
    return `${showPath(sound.path)} is from ${name} and ${showPath(cell.path)} from ${origin}. The ${showPath(cell.path)} must be ${name}'s too, which ${has}.`;
  }

  #shown(node: number): string {
    return JSON.stringify(clipped(this.#tree.text(node), 160));
  }

  /** From 1, among the items that have a record or should. */
  #number(item: Item): number {
    this.#numbered ??= [...this.#layout.claims.keys(), ...this.#layout.missing].sort((a, b) => a.from - b.from);
    return firstPast(this.#numbered, ({ from }) => from >= item.from) + 1;
  }

  #leaves({ from, to }: Item): number[] {
    const nodes = Array.from({ length: Math.min(to - from, 500) }, (_, at) => from + at);
    const leaves = nodes.filter((node) => this.#tree.isLeaf(node));
    const visible = leaves.filter((node) => !this.#tree.label(node).tag.startsWith("@"));
    return visible.length > 0 ? visible : leaves;
  }

  #opening(item: Item): string {
    return JSON.stringify(
      clipped(
        this.#leaves(item)
          .map((leaf) => this.#tree.text(leaf))
          .join(" "),
        OPENING_LENGTH,
      ),
    );
  }

  #where(item: Item): string {
    const [leaf = item.head] = this.#leaves(item);
    return `${fileOf(this.#files, leaf).path} at ${this.#tree.span(leaf)[0]}`;
  }
}

const clipped = (text: string, length: number): string =>
  clip(text.replace(/ ?\t ?/g, " ").replace(/\s+/g, " "), length);
