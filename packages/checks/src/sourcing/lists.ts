import { explain, type Item, ItemList, OCCURRENCES_TRIED, valuesIn } from "./items.ts";
import { holderOf, isWholeWithin, type Occurrence, type Value, within } from "./occurrences.ts";
import { type Column, type Row, sampleOf, Tally } from "./rows.ts";
import { joinSiblings } from "./siblings.ts";
import type { Node, Tree } from "./tree.ts";

const SAMPLE_ROWS = 60;
/** With more rows than this, the first list that explains the whole sample is taken, since each try reads them all. */
const MANY_ROWS = 2000;
const ANCHORS_TRIED = 12;
/** An anchor is not tried if another has this many times its distinct values. */
const ANCHOR_ODDS_MAX = 6;
/** In a grid, neighbours part at the cards and at the rows. Each such level is tried. */
const LEVEL_SHARE = 0.15;

/** A column, and where its values stand at one path of tags. */
interface Anchors {
  column: Column;
  found: { node: Node; value: Value }[];
}

/**
 * Finds the list that explains the rows best. A column whose values stand at one path gives a node in each item, and the items
 * are the ancestors at which neighbouring nodes part. A mistake in another column cannot disturb that.
 */
export function findList(tree: Tree, rows: Row[]): ItemList | undefined {
  const sample = sampleOf(rows, SAMPLE_ROWS);
  const tried = new Set<number>();
  let best: { list: ItemList; score: number[] } | undefined;
  const cells = sample.reduce((sum, row) => sum + row.cells.length, 0);
  for (const { column, path } of likelyAnchors(tree, sample)) {
    if (rows.length > MANY_ROWS && best?.score[0] === cells) break;
    const anchors = anchorsAt(tree, rows, column, path);
    for (const level of rows.length === 1 ? levelsAbove(tree, anchors, rows) : partingLevels(tree, anchors)) {
      if (tried.has(level)) continue;
      const peers: Item[] = [];
      for (let node = 1; node < tree.size; node++) {
        if (tree.tagPath(node) === level) peers.push({ from: node, to: tree.end(node), head: node });
      }
      const single = new ItemList(peers, column);
      const list = joinSiblings(tree, single, anchors.found, sample) ?? single;
      // Runs of siblings depend on the anchor too.
      if (list === single) tried.add(level);
      const score = scoreOf(tree, list, anchors, sample, list === single);
      const lead = score.map((figure, at) => figure - (best?.score[at] ?? -Infinity)).find((gap) => gap !== 0) ?? 0;
      if (lead > 0) best = { list, score };
    }
  }
  return best?.list;
}

/** The list whose items a task's selector names. A record may go on in the siblings after its item. */
export function givenList(tree: Tree, rows: Row[], items: Item[]): ItemList | undefined {
  const sample = sampleOf(rows, SAMPLE_ROWS);
  const columns = [...new Set(sample.flatMap(({ cells }) => cells.map(({ column }) => column)))];
  const lists = columns.map((column) => {
    const list = new ItemList(items, column);
    const cells = sample.flatMap((row) => row.cells.filter((cell) => cell.column === column));
    return { list, held: new Set(cells.map(({ value }) => list.holding(value, OCCURRENCES_TRIED)[0])).size };
  });
  const list = lists.sort((a, b) => b.held - a.held)[0]?.list;
  const found = items.map(({ head }) => ({ node: head }));
  return list && (joinSiblings(tree, list, found, sample) ?? list);
}

const nodeOf = (tree: Tree, { first, last }: Occurrence): Node => tree.commonAncestor(first, last);

const pathOf = (tree: Tree, occurrence: Occurrence): number => tree.tagPath(holderOf(tree, occurrence));

function likelyAnchors(tree: Tree, sample: Row[]): { column: Column; path: number }[] {
  const byColumn = new Map<Column, Map<number, Set<Value>>>();
  for (const { column, value } of sample.flatMap(({ cells }) => cells)) {
    const paths = byColumn.get(column) ?? new Map<number, Set<Value>>();
    byColumn.set(column, paths);
    for (const occurrence of value.occurrences.slice(0, OCCURRENCES_TRIED)) {
      const path = pathOf(tree, occurrence);
      paths.set(path, (paths.get(path) ?? new Set<Value>()).add(value));
    }
  }
  // A number turns up by chance more easily than a text, and a list has several values in each item.
  const weight = ({ isList, values }: Column): number =>
    (isList ? 0.1 : 1) * (values.values().next().value?.claim.number === undefined ? 1 : 0.9);
  return [...byColumn]
    .flatMap(([column, paths]) =>
      [...paths].map(([path, { size }]) => ({ column, path, votes: size * weight(column) })),
    )
    .sort((a, b) => b.votes - a.votes)
    .filter(({ votes }, _, [best]) => votes * ANCHOR_ODDS_MAX >= (best?.votes ?? 0))
    .slice(0, ANCHORS_TRIED);
}

function anchorsAt(tree: Tree, rows: Row[], column: Column, path: number): Anchors {
  const values = new Set<Value>();
  for (const { cells } of rows) for (const cell of cells) if (cell.column === column) values.add(cell.value);
  const found: Anchors["found"] = [];
  for (const value of values) {
    for (const one of value.occurrences) if (pathOf(tree, one) === path) found.push({ node: nodeOf(tree, one), value });
  }
  return { column, found: found.sort((a, b) => a.node - b.node) };
}

/** The tag paths of the siblings at which one anchor parts from the next. */
function partingLevels(tree: Tree, { found }: Anchors): number[] {
  const levels = new Tally<number>();
  const isConstant = found.every(({ value }) => value === found[0]?.value);
  let pairs = 0;
  for (const [at, { node, value }] of found.entries()) {
    const before = found[at - 1];
    if (!before || (before.value === value && !isConstant) || tree.contains(before.node, node)) continue;
    let sibling = node;
    while (!tree.contains(tree.parent(sibling), before.node)) sibling = tree.parent(sibling);
    levels.add(tree.tagPath(sibling));
    pairs++;
  }
  return [...levels].flatMap(([level, count]) => (count >= pairs * LEVEL_SHARE ? [level] : []));
}

/** A single record has no neighbour, so its item is the smallest node that holds it and has a sibling of its own kind. */
function levelsAbove(tree: Tree, { found: [anchor] }: Anchors, [row]: Row[]): number[] {
  if (!anchor || !row || row.cells.length < 2) return [];
  const item = tree.ancestry(anchor.node).find((node) => {
    const range = { from: node, to: tree.end(node) };
    if (!row.cells.every(({ value }) => within(value, range).length > 0)) return false;
    return tree.children(tree.parent(node)).some((other) => other !== node && tree.label(other) === tree.label(node));
  });
  return item === undefined ? [] : [tree.tagPath(item)];
}

/** Figures to compare in turn: the values explained, items of one node, the longer list, and whole values. */
function scoreOf(tree: Tree, list: ItemList, { found }: Anchors, sample: Row[], isSingle: boolean): number[] {
  const anchored = new Set(found.map(({ node }) => list.at({ first: node, last: node })));
  // Items that each hold several records would explain more values, and prove nothing.
  const purity = Math.min(1, anchored.size / new Set(found.map(({ value }) => value)).size / 0.8);
  const homes = explain(list, sample);
  const whole = [...homes].flatMap(([item, { row }]) =>
    row.cells.filter(({ value }) => isWholeWithin(tree, value, item)),
  );
  const labels = new Set([...anchored].map((item) => item && tree.label(item.head)));
  const length = list.items.filter(({ head }) => labels.has(tree.label(head))).length;
  // With one field, a menu that names every record would pass for a longer list.
  const isRich = sample.some(({ cells }) => cells.length > 1);
  return [valuesIn(homes) * purity, Number(isSingle), isRich ? length : 0, whole.length, -length];
}
