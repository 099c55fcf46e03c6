import { explain, type Item, ItemList, OCCURRENCES_TRIED, valuesIn } from "./items.ts";
import { MOST, type Row, Tally } from "./rows.ts";
import { mix, type Node, type Tree } from "./tree.ts";

/** How many of an item's siblings may come before its anchor. */
const LEAD_MAX = 4;

/** Where a column lies between the anchors' nodes, as in a record over two table rows, an item is a run of siblings. */
export function joinSiblings(
  tree: Tree,
  peers: ItemList,
  found: { node: Node }[],
  sample: Row[],
): ItemList | undefined {
  const anchored = new Map<Node, Node>();
  for (const { node } of found) {
    const head = peers.at({ first: node, last: node })?.head;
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
