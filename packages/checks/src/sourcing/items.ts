import { type Occurrence, type Range, type Value, within } from "./occurrences.ts";
import { type Column, MOST, type Row, sampleOf, Tally } from "./rows.ts";
import { firstPast, mix, type Node, type Tree } from "./tree.ts";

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

  at({ first, last }: Occurrence): Item | undefined {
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

const SAMPLE_ROWS = 60;
const OCCURRENCES_TRIED = 300;
const RARE_VALUES_TRIED = 3;
const ANCHORS_TRIED = 12;
/** An anchor is not tried if another has this many times its distinct values. */
const ANCHOR_ODDS_MAX = 6;
/** How many of an item's siblings may come before its anchor. */
const LEAD_MAX = 4;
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
  for (const { column, path } of likelyAnchors(tree, sample)) {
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

/** Text counts as its element, so that a title with a bold word has the path of a plain title. */
function pathOf(tree: Tree, occurrence: Occurrence): number {
  const node = nodeOf(tree, occurrence);
  return tree.tagPath(tree.label(node).tag === "#text" ? tree.parent(node) : node);
}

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

type Homes = Map<Item, { row: Row; found: number }>;

/** For each item, the row of which it holds most values. */
function explain(list: ItemList, rows: Row[]): Homes {
  const homes: Homes = new Map();
  for (const row of rows) {
    const candidates = list.candidates(row, OCCURRENCES_TRIED);
    const best =
      candidates.find(({ item, found }) => found === candidates[0]?.found && !homes.has(item)) ?? candidates[0];
    if (best && best.found > (homes.get(best.item)?.found ?? 0)) homes.set(best.item, { row, found: best.found });
  }
  return homes;
}

const valuesIn = (homes: Homes): number => homes.values().reduce((sum, { found }) => sum + found, 0);

/** Figures to compare in turn: the values explained, items of one node, the longer list, and whole values. */
function scoreOf(tree: Tree, list: ItemList, { found }: Anchors, sample: Row[], isSingle: boolean): number[] {
  const anchored = new Set(found.map(({ node }) => list.at({ first: node, last: node, from: 0, to: 0 })));
  // Items that each hold several records would explain more values, and prove nothing.
  const purity = Math.min(1, anchored.size / new Set(found.map(({ value }) => value)).size / 0.8);
  const homes = explain(list, sample);
  const isWhole = ({ first, last, from, to }: Occurrence): boolean => from === tree.from(first) && to === tree.to(last);
  const whole = [...homes].flatMap(([item, { row }]) =>
    row.cells.filter(({ value }) => within(value, item).some(isWhole)),
  );
  const labels = new Set([...anchored].map((item) => item && tree.label(item.head)));
  const length = list.items.filter(({ head }) => labels.has(tree.label(head))).length;
  // With one field, a menu that names every record would pass for a longer list.
  const isRich = sample.some(({ cells }) => cells.length > 1);
  return [valuesIn(homes) * purity, Number(isSingle), isRich ? length : 0, whole.length, -length];
}

/** Where a column lies between the anchors' nodes, as in a record over two table rows, an item is a run of siblings. */
function joinSiblings(tree: Tree, peers: ItemList, found: { node: Node }[], sample: Row[]): ItemList | undefined {
  const anchored = new Map<Node, Node>();
  for (const { node } of found) {
    const head = peers.at({ first: node, last: node, from: 0, to: 0 })?.head;
    if (head !== undefined && !anchored.has(head)) anchored.set(head, node);
  }
  const apart = [...anchored.keys()].filter((head) => !anchored.has(tree.end(head)));
  if (anchored.size < 2 || apart.length < anchored.size * MOST) return undefined;

  const runs = findHeads(tree, peers, anchored);
  const cut = (lead: number, from: (head: Node) => Node = (head) => head): ItemList => {
    const items = runs.flatMap(({ siblings, heads }) => {
      const starts = heads.map((at, nth) => Math.max(at - lead, (heads[nth - 1] ?? -1) + 1));
      return heads.map((at, nth) => ({
        head: siblings[at] as Node,
        from: from(siblings[starts[nth] as number] as Node),
        to: siblings[starts[nth + 1] ?? siblings.length] ?? tree.end(tree.parent(siblings[at] as Node)),
      }));
    });
    return new ItemList(
      items.sort((a, b) => a.from - b.from),
      peers.anchor,
    );
  };
  const tails = cut(0, (head) => tree.end(head));
  const byColumn = Map.groupBy(
    sample.flatMap(({ cells }) => cells),
    ({ column }) => column,
  );
  const liesBetween = byColumn.values().some((cells) => {
    const items = (list: ItemList): Item[] => cells.flatMap(({ value }) => list.holding(value, OCCURRENCES_TRIED));
    const inHeads = new Set(items(peers).filter(({ head }) => anchored.has(head))).size;
    const inTails = new Set(items(tails)).size;
    return inTails > inHeads && inHeads < cells.length * MOST && inTails + 1 >= Math.max(2, cells.length * MOST);
  });
  if (!liesBetween) return undefined;
  // The anchor need not be in an item's first sibling.
  const choices = Array.from({ length: LEAD_MAX + 1 }, (_, lead) => cut(lead)).map((list) => ({
    list,
    found: valuesIn(explain(list, sample)),
  }));
  return choices.reduce((best, next) => (next.found > best.found ? next : best)).list;
}

/** For each parent, its children and which of them start an item. An item that no record has must be found too. */
function findHeads(tree: Tree, peers: ItemList, anchored: Map<Node, Node>): { siblings: Node[]; heads: number[] }[] {
  const shapeOf = (head: Node, node: Node): number => {
    let shape = tree.label(head).hash;
    for (let at = node; at > head; at = tree.parent(at)) shape = mix(shape, tree.label(at).hash);
    return shape;
  };
  const shapes = new Set([...anchored].map(([head, node]) => shapeOf(head, node)));
  const paths = new Set([...anchored.values()].map((node) => tree.tagPath(node)));
  const looksLikeHead = ({ head, to }: Item): boolean => {
    for (let node = head; node < to; node++)
      if (paths.has(tree.tagPath(node)) && shapes.has(shapeOf(head, node))) return true;
    return false;
  };
  const alike = new Set(peers.items.filter(looksLikeHead).map(({ head }) => head));
  const runs = [...new Set([...alike].map((head) => tree.parent(head)))].map((parent) => {
    const siblings = tree
      .children(parent)
      .filter((node) => !tree.label(node).tag.startsWith("@"))
      .toArray();
    return { siblings, heads: siblings.flatMap((node, at) => (anchored.has(node) ? [at] : [])) };
  });
  const gaps = runs.flatMap(({ siblings, heads }) =>
    heads.slice(1).map((at, nth) => siblings.slice((heads[nth] as number) + 1, at)),
  );
  if (gaps.filter((gap) => gap.some((node) => alike.has(node))).length < gaps.length * MOST) {
    return runs.map(({ siblings }) => ({
      siblings,
      heads: siblings.flatMap((node, at) => (alike.has(node) ? [at] : [])),
    }));
  }

  // The siblings within an item look like its head, so only their number tells where the next item starts.
  const periods = new Tally<number>();
  for (const gap of gaps) periods.add(gap.length + 1);
  const period = periods.top(gaps.length * MOST);
  return runs.map(({ siblings, heads }) => ({
    siblings,
    heads: heads.flatMap((at, nth) => {
      const room = (heads[nth + 1] ?? siblings.length) - at;
      const count = period && room % period === 0 ? room / period : 1;
      return Array.from({ length: count }, (_, more) => at + more * (period ?? 0));
    }),
  }));
}
