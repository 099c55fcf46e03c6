import { unescape as unescapePercent } from "node:querystring";
import { datesIn } from "../grounding/dates.ts";
import { FigureSearch } from "../grounding/figures.ts";
import type { Claim } from "../grounding/grounded.ts";
import { PhraseSearch } from "../grounding/phrases.ts";
import { type Passage, plain } from "../grounding/text.ts";
import type { ParsedFile } from "./parse.ts";
import { firstPast, type LeafPassage, type Node, TEXT, type Tree } from "./tree.ts";

/** One place where a value is written: its first and last leaves, and its range in their passage. */
export interface Occurrence {
  first: Node;
  last: Node;
  from: number;
  to: number;
}

/** A value of the output, however many records have it. */
export interface Value {
  id: number;
  written: string | number | boolean;
  claim: Claim;
  /** In document order. */
  occurrences: Occurrence[];
  /** It was found by `grounded`'s own rules, so that check need not look for it. */
  isGrounded: boolean;
}

/** More addresses than this end alike, as in index.html, so that ending tells none of them apart. */
const SAME_ENDING_MAX = 8;

function indexBy<Key>(values: Value[], keysOf: (value: Value) => Key | Key[] | undefined): Map<Key, Value[]> {
  const index = new Map<Key, Value[]>();
  for (const value of values) {
    const keys = keysOf(value);
    if (keys === undefined) continue;
    for (const key of Array.isArray(keys) ? keys : [keys]) index.get(key)?.push(value) ?? index.set(key, [value]);
  }
  return index;
}

/** Most values occur once, and a first `push` would make room for seventeen occurrences. */
function note(value: Value, occurrence: Occurrence): void {
  if (value.occurrences.length === 0) value.occurrences = [occurrence];
  else value.occurrences.push(occurrence);
}

/** Fills in every occurrence of each value. */
export function locate(values: Value[], tree: Tree, files: ParsedFile[]): void {
  const add = (value: Value, passage: Passage, from: number, to: number): void => {
    const { leaves } = passage as LeafPassage;
    const at = firstPast(leaves, (leaf) => tree.to(leaf) > from);
    let last = at;
    while (last + 1 < leaves.length && tree.to(leaves[last] as Node) < to) last++;
    note(value, { first: leaves[at] as Node, last: leaves[last] as Node, from, to });
  };
  const scan = (index: Map<string, Value[]>, options = {}): void => {
    const search = new PhraseSearch(index.keys(), options);
    for (const passage of tree.passages) {
      search.scan(passage.text, (phrase, from, to) => {
        for (const value of index.get(phrase) ?? []) add(value, passage, from, to);
      });
    }
  };
  scan(indexBy(values, ({ claim }) => claim.phrases));

  const byNumber = indexBy(values, ({ claim }) => claim.number);
  const figures = new FigureSearch(byNumber.keys());
  for (const { passages } of files) {
    figures.scan(passages, ({ number, isPadded, passage, from, to }) => {
      for (const value of byNumber.get(number) ?? [])
        if (!(isPadded && value.claim.phrases)) add(value, passage, from, to);
    });
  }
  const byDate = indexBy(values, ({ claim }) => claim.date);
  for (const { passages } of byDate.size > 0 ? files : []) {
    for (const { date, passage, from, to } of datesIn(passages))
      for (const value of byDate.get(date) ?? []) add(value, passage, from, to);
  }
  for (const value of values) value.isGrounded = value.occurrences.length > 0;

  const links = values.filter(({ claim }) => claim.link !== undefined);
  const byLink = indexBy(links, ({ claim }) => plain(claim.link ?? ""));
  matchLeaves(tree, byLink, (text) => text);
  for (const link of links) link.isGrounded = link.occurrences.length > 0;
  // The others may be resolved, or stand within a longer text. `grounded` decides whether they are sound.
  if (links.some(({ isGrounded }) => !isGrounded)) {
    const byEnding = indexBy(links, ({ claim }) => endingsOf(claim.link ?? ""));
    for (const [ending, alike] of byEnding) if (alike.length > SAME_ENDING_MAX) byEnding.delete(ending);
    matchLeaves(tree, byEnding, (text) => (/^(?:\w+:)?\/\/|[/?.]/.test(text) ? relativePart(text) : ""));
    const rest = links.filter(({ occurrences }) => occurrences.length === 0);
    scan(
      indexBy(rest, ({ claim }) => plain(claim.link ?? "")),
      { asLinks: true },
    );
  }
  for (const value of values) if (value.occurrences.length > 1) value.occurrences = inOrder(value.occurrences);
}

function matchLeaves(tree: Tree, index: Map<string, Value[]>, keyOf: (text: string) => string): void {
  if (index.size === 0) return;
  // A link may be written with each byte escaped.
  const longest = 9 * index.keys().reduce((most, key) => Math.max(most, key.length), 0);
  for (const { text, leaves } of tree.passages) {
    for (const leaf of leaves) {
      const from = tree.from(leaf);
      const to = tree.to(leaf);
      if (to - from > longest) continue;
      const values = index.get(keyOf(text.slice(from, to)));
      if (values) for (const value of values) note(value, { first: leaf, last: leaf, from, to });
    }
  }
}

const relativePart = (link: string): string => unescapePercent(link.replace(/^(?:\w+:)?(?:\.{0,2}\/)+/, ""));

/** What a page may have written for an absolute address. */
function endingsOf(link: string): string[] {
  if (!URL.canParse(link)) return [];
  const whole = relativePart(link);
  const starts = [...whole.matchAll(/\/|(?=\?)/g)].map(({ 0: slash, index }) => index + slash.length);
  return [...new Set([0, ...starts].map((start) => whole.slice(start)))].filter(Boolean);
}

const inOrder = (occurrences: Occurrence[]): Occurrence[] =>
  occurrences
    .sort((a, b) => a.first - b.first || a.from - b.from || b.to - a.to)
    .filter((one, at, all) => one.first !== all[at - 1]?.first || one.from !== all[at - 1]?.from);

/** A run of sibling nodes, with all that is within them. */
export interface Range {
  from: Node;
  to: Node;
}

/** A value that occurs more often than this in one item is no better placed for being looked at further. */
const WITHIN_MAX = 50;

export function within({ occurrences }: Value, { from, to }: Range): Occurrence[] {
  const start = firstPast(occurrences, ({ first }) => first >= from);
  let end = start;
  while (end - start < WITHIN_MAX && (occurrences[end]?.last ?? to) < to) end++;
  return occurrences.slice(start, end);
}

/** Whether, somewhere in the range, the value is the whole text of its leaves. */
export const isWholeWithin = (tree: Tree, value: Value, range: Range): boolean =>
  within(value, range).some(({ first, last, from, to }) => from === tree.from(first) && to === tree.to(last));

/** The element, attribute or JSON value that holds an occurrence. A title with a bold word has the holder of a plain title. */
export function holderOf(tree: Tree, { first, last }: Occurrence): Node {
  const node = tree.commonAncestor(first, last);
  return tree.label(node).tag === TEXT ? tree.parent(node) : node;
}
