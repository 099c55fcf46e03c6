/* Whether a page still has the layout that a saved script was right for. The hashes here are stored with scripts. */
import type { PageLayout } from "@errand/protocol";
import { Problems, place, show } from "../problems.ts";
import { fieldNames } from "../records/fields.ts";
import type { TextFile } from "../records/format.ts";
import type { Item } from "./items.ts";
import { holderOf, type Occurrence } from "./occurrences.ts";
import { Sourcing } from "./sourced.ts";
import { hashOf, mix, type Node, TEXT, type Tree } from "./tree.ts";

const FIELDS_MAX = 50;
const HASHES_MAX = 600;
const STEPS_MAX = 3;
const SIBLINGS_MAX = 40;
const ITEMS_MAX = 200;

export interface Page {
  records: unknown[];
  inputs: TextFile[];
}

const sourcingOf = ({ records, inputs }: Page): Promise<Sourcing> =>
  Sourcing.of(records, { kind: "sourced", fields: [...fieldNames(records)].slice(0, FIELDS_MAX) }, inputs);

/** Where an accepted output's values stand. A field with a value that is not on the page is the script's own work, and is left out. */
export async function describeLayout(page: Page): Promise<PageLayout> {
  const sourcing = await sourcingOf(page);
  const { tree, placement, rows } = sourcing;
  const fields = new Map<string, { places: Set<number>; tags: Set<number> } | undefined>();
  for (const { cell, item, occurrences } of sourcing.origins()) {
    const { name } = cell.column;
    if (!fields.has(name)) fields.set(name, { places: new Set(), tags: new Set() });
    if (occurrences.length === 0 || typeof cell.value.written === "boolean") fields.set(name, undefined);
    for (const node of occurrences.slice(0, item ? 1 : STEPS_MAX).map((one) => holderOf(tree, one))) {
      for (const hash of stored(placeOf(tree, node, item, cell.column.isList))) fields.get(name)?.places.add(hash);
      fields.get(name)?.tags.add(tagsOf(tree, node, item));
    }
  }
  const items = placement.layouts.flatMap(({ claims }) => [...claims.keys()]).slice(0, ITEMS_MAX);
  const known = new Set(
    items.flatMap((item) => textHolders(tree, item).flatMap((node) => stored(placeOf(tree, node, item, true)))),
  );
  return {
    fields: sourcing.columns.flatMap(({ name, filled }) => {
      const { places, tags } = fields.get(name) ?? {};
      if (!places || !tags || places.size > HASHES_MAX) return [];
      return { name, places: [...places], tags: [...tags], isAlwaysFilled: filled === rows.length };
    }),
    known: [...known].slice(0, HASHES_MAX),
    isFaithful: faultsOf(sourcing).length === 0,
  };
}

/** How a script's output shows that the page departs from the layout, if it does. */
export async function findDrift({ layout, ...page }: Page & { layout: PageLayout }): Promise<string | undefined> {
  const sourcing = await sourcingOf(page);
  const { tree } = sourcing;
  const fields = new Map(layout.fields.map((field) => [field.name, field]));
  for (const { row, cell, item, occurrences } of sourcing.origins()) {
    const { name, isList } = cell.column;
    const places = fields.get(name)?.places;
    if (
      !places ||
      occurrences.some((one) => holdersOf(tree, one).some((node) => isAmong(places, placeOf(tree, node, item, isList))))
    )
      continue;
    return `${place(row.index, ...cell.path)}: ${show(cell.value.written)} is not from where the script used to find that field.`;
  }

  // A null is suspect where its item has text of a new kind, as when the field's class has been renamed.
  const { known } = layout;
  for (const [item, row] of sourcing.placement.layouts.flatMap(({ claims }) => [...claims])) {
    const nulls = layout.fields.filter(({ name }) => !row.cells.some(({ column }) => column.name === name));
    if (nulls.length === 0 || known.length === 0) continue;
    for (const node of textHolders(tree, item).filter((one) => !isAmong(known, placeOf(tree, one, item, true)))) {
      const field = nulls.find(({ tags, isAlwaysFilled }) => isAlwaysFilled || tags.includes(tagsOf(tree, node, item)));
      if (field)
        return `${place(row.index, field.name)}: it has no value, and its item has ${show(tree.text(node))} in a new place.`;
    }
  }
  const faults = layout.isFaithful ? faultsOf(sourcing, (name) => fields.has(name)) : [];
  return faults[0];
}

function faultsOf(sourcing: Sourcing, isCopied = (_: string): boolean => true): string[] {
  const problems = new Problems();
  sourcing.report(({ column, value }) => !isCopied(column.name) || value.occurrences.length === 0, problems);
  return problems.lines();
}

/** A value may also fill its usual element through a child, as a title that is all bold does. */
function holdersOf(tree: Tree, occurrence: Occurrence): Node[] {
  const node = holderOf(tree, occurrence);
  return tree.text(tree.parent(node)) === tree.text(node) ? [node, tree.parent(node)] : [node];
}

function textHolders(tree: Tree, { from, to }: Item): Node[] {
  const nodes = Array.from({ length: to - from }, (_, at) => from + at);
  const leaves = nodes.filter((node) => tree.isLeaf(node) && !tree.label(node).tag.startsWith("@"));
  return leaves.map((leaf) => (tree.label(leaf).tag === TEXT ? tree.parent(leaf) : leaf));
}

const stepsOf = (tree: Tree, node: Node, item: Item | undefined): Node[] =>
  tree
    .ancestry(node)
    .filter((one) => one !== item?.head && one >= (item?.from ?? 0) && tree.parent(one) !== 0)
    .take(STEPS_MAX)
    .toArray();

const tagsOf = (tree: Tree, node: Node, item: Item | undefined): number =>
  stepsOf(tree, node, item).reduce((hash, one) => mix(hash, tree.label(one).tagHash), 0);

/**
 * A node's place, as hashes that each add one more fact: its tag, its first class, its position, and the two elements above it.
 * The facts end at the node's item, whose own classes and position differ from record to record.
 */
function placeOf(tree: Tree, node: Node, item: Item | undefined, isLoose: boolean): number[] {
  const label = tree.label(node);
  const nameOf = (one: Node): number => hashOf(`${tree.label(one).tag} ${tree.label(one).classes[0] ?? ""}`);
  const facts = [label.tagHash, ...(node === item?.head ? [] : [nameOf(node)])];
  if (tree.parent(node) >= (item?.from ?? 0)) {
    // A node with no class is known by its position, so a badge that is put before it gives another place.
    const siblings =
      isLoose || label.classes.length > 0 ? [] : tree.children(tree.parent(node)).take(SIBLINGS_MAX).toArray();
    const alike = siblings.filter((one) => tree.label(one) === label);
    facts.push(mix(alike.indexOf(node), alike.length), ...stepsOf(tree, node, item).slice(1).map(nameOf));
  }
  return facts.map((_, at) => facts.slice(0, at + 1).reduce((hash, fact) => mix(hash, fact), 0));
}

/** How a place is stored: each of its hashes, and the last once more with its bits inverted. */
const stored = (place: number[]): number[] => [...place, ~(place.at(-1) ?? 0)];

/** A page with one record shows no items, so one place may have more facts than the other. Those that both have must agree. */
const isAmong = (places: number[], place: number[]): boolean =>
  places.includes(place.at(-1) ?? 0) || place.some((hash) => places.includes(~hash));
