import type { Check } from "@errand/protocol";
import type { Claimed } from "../grounding/grounded.ts";
import type { Problems } from "../problems.ts";
import type { TextFile } from "../records/format.ts";
import type { Item } from "./items.ts";
import { locate, type Occurrence, within } from "./occurrences.ts";
import { type ParsedFile, parseInputs } from "./parse.ts";
import { type Layout, type Placement, placeRows, placeRowsIn } from "./placement.ts";
import { Refusals } from "./refusals.ts";
import { type Cell, type Column, type Row, rowsOf } from "./rows.ts";
import { selectItems } from "./selector.ts";
import type { Template } from "./template.ts";
import { firstPast, type Tree } from "./tree.ts";

const NEARBY_MAX = 20;

export type SourcedCheck = Extract<Check, { kind: "sourced" }>;

/** Whether an output is a faithful table of something in the inputs. docs/sourced.md has the method. */
export class Sourcing {
  readonly check: SourcedCheck;
  readonly tree: Tree;
  readonly files: ParsedFile[];
  readonly rows: Row[];
  readonly columns: Column[];
  placement: Placement = { layouts: [], apart: new Map() };

  private constructor(records: unknown[], check: SourcedCheck, inputs: TextFile[]) {
    const { rows, columns, values } = rowsOf(records, check.fields);
    const { tree, files } = parseInputs(inputs);
    locate(values, tree, files);
    this.check = check;
    this.tree = tree;
    this.files = files;
    this.rows = rows.filter(({ cells }) => cells.length > 0);
    this.columns = columns;
  }

  static async of(records: unknown[], check: SourcedCheck, inputs: TextFile[]): Promise<Sourcing> {
    const sourcing = new Sourcing(records, check, inputs);
    const { tree, files, rows } = sourcing;
    const items = check.selector === undefined ? undefined : await selectItems(check.selector, tree, files);
    sourcing.placement = items ? placeRowsIn(tree, rows, items) : placeRows(tree, rows);
    return sourcing;
  }

  /** The values that `grounded` has still to look for. It compares links with each other, so it gets all or none of those. */
  get unconfirmed(): Claimed[] {
    const isOpen = ({ value }: Cell): boolean => !value.isGrounded;
    const hasLink = this.rows.some(({ cells }) =>
      cells.some((cell) => isOpen(cell) && cell.value.claim.link !== undefined),
    );
    return this.rows.flatMap(({ index, cells }) =>
      cells
        .filter((cell) => isOpen(cell) || (hasLink && cell.value.claim.link !== undefined))
        .map(({ path, value: { written, claim } }) => ({ index, path, value: written, claim })),
    );
  }

  /** The fields whose values lie outside the items, in prose, or at no place that the records agree on. Those fields are only grounded. */
  get unplacedFields(): string[] {
    const { layouts } = this.placement;
    const isPlaced = (column: Column): boolean =>
      layouts.some(({ template }) => template.inside.has(column) && !template.disputed.has(column));
    return this.columns.filter((column) => !isPlaced(column)).map(({ name }) => name);
  }

  /** Whether an item with no record would have been noticed. */
  get showsCompleteness(): boolean {
    if (this.check.selector !== undefined || this.rows.length === 0) return true;
    const { layouts } = this.placement;
    const isFile = ({ head }: Item): boolean => this.tree.parent(head) === 0;
    const hasForm = ({ template, list }: Layout): boolean =>
      template.binding.some((slot) => slot.isDelimited) || list.items.every(isFile);
    return layouts.length > 0 && layouts.every(hasForm);
  }

  /** Each cell with its item, if it has one, and its occurrences there. The likeliest occurrence comes first. */
  *origins(): Generator<{ row: Row; cell: Cell; item: Item | undefined; occurrences: Occurrence[] }> {
    const homes = new Map<Row, { item: Item | undefined; template?: Template }>();
    for (const [row, item] of this.placement.apart) homes.set(row, { item });
    for (const { matches, template } of this.placement.layouts) {
      for (const { row, item } of matches) homes.set(row, { item, template });
    }
    for (const row of this.rows) {
      const { item, template } = homes.get(row) ?? {};
      const places = item && template?.placesIn(item);
      for (const cell of row.cells) {
        const best = item && places && template?.sourceOf(cell, item, places);
        const own = item ? within(cell.value, item) : [];
        if (own.length > 0) yield { row, cell, item, occurrences: best ? [best, ...own] : this.#visibleFirst(own) };
        else yield { row, cell, item: undefined, occurrences: this.#nearest(cell, row, item) };
      }
    }
  }

  /** For a value outside its record's item, such as a section's heading: the occurrences before the record, the nearest first. */
  #nearest({ value: { occurrences } }: Cell, { cells }: Row, item: Item | undefined): Occurrence[] {
    const counts = cells.map(({ value }) => value.occurrences).filter(({ length }) => length > 0);
    const near = item?.from ?? counts.sort((a, b) => a.length - b.length)[0]?.[0]?.last ?? 0;
    const at = firstPast(occurrences, ({ first }) => first > near);
    const before = occurrences.slice(Math.max(0, at - NEARBY_MAX), at).reverse();
    return this.#visibleFirst([...before, ...occurrences.slice(at, at + NEARBY_MAX)]);
  }

  #visibleFirst(occurrences: Occurrence[]): Occurrence[] {
    const isHidden = ({ first }: Occurrence): number => Number(this.tree.passage(first)?.kind === "code");
    return occurrences.toSorted((a, b) => isHidden(a) - isHidden(b));
  }

  report(isInvented: (cell: Cell) => boolean, problems: Problems): void {
    for (const layout of this.placement.layouts) {
      const refusals = new Refusals(this.tree, this.files, layout);
      for (const match of layout.matches) refusals.ofMatch(match, isInvented, problems);
      if (this.check.complete !== false) refusals.ofMissing(problems);
    }
  }
}
