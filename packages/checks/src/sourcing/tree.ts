import { BREAK, EDGE, type Passage, searchable, TextBuilder } from "../grounding/text.ts";

/** A node's number, in document order. The root, 0, has the input files as its children. */
export type Node = number;

/** The tag of a run of text. An attribute's tag starts with "@". */
export const TEXT = "#text";

/** What a node is, as far as a page's template decides that. In JSON the key is the class. */
export interface Label {
  tag: string;
  classes: string[];
  id: number;
  hash: number;
  tagHash: number;
}

/** A passage of one input, with the leaves whose text it holds, in order. */
export class LeafPassage implements Passage {
  readonly kind: Passage["kind"];
  readonly id: number;
  readonly leaves: Node[] = [];
  /** The text so far. It becomes `text` when the tree's root is closed. */
  readonly draft = new TextBuilder();
  text = "";
  /** What stands between the text so far and the next leaf. */
  gap = BREAK;

  constructor(kind: Passage["kind"], id: number) {
    this.kind = kind;
    this.id = id;
  }
}

/** Offsets in an input file. */
export type Span = [start: number, end: number];

const [PARENT, END, LABEL, TAG_PATH, PASSAGE, FROM, TO, START, STOP, WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] as const;
const BLOCK_BITS = 10;
const BLOCK_NODES = 2 ** BLOCK_BITS;

export const mix = (hash: number, value: number): number =>
  (Math.imul(hash ^ (hash >>> 15) ^ value, 0x9e3779b1) + 1) | 0;

export function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** All inputs as one tree, whatever their formats. The nodes are rows in blocks of integers, since a page may have millions. */
export class Tree {
  readonly passages: LeafPassage[] = [];
  readonly labels: Label[] = [];
  readonly #labelsByName = new Map<string, Label>();
  readonly #blocks: Int32Array[] = [];
  #size = 0;
  #open: Node = 0;

  constructor() {
    this.open(this.labelFor("#root"));
  }

  get size(): number {
    return this.#size;
  }

  /** The node that is being filled. */
  get current(): Node {
    return this.#open;
  }

  /** Numbers in a class, as in `post-123`, differ from item to item and are left out. */
  labelFor(tag: string, written = ""): Label {
    const name = written ? `${tag} ${/\d/.test(written) ? written.replace(/\d+/g, "") : written}` : tag;
    let label = this.#labelsByName.get(name);
    if (!label) {
      const classes = name.slice(tag.length).split(/\s+/).filter(Boolean);
      label = { tag, classes, id: this.labels.length, hash: hashOf([tag, ...classes].join(" ")), tagHash: hashOf(tag) };
      this.labels.push(label);
      this.#labelsByName.set(name, label);
    }
    return label;
  }

  addPassage(kind: Passage["kind"]): LeafPassage {
    const passage = new LeafPassage(kind, this.passages.length);
    this.passages.push(passage);
    return passage;
  }

  /** Starts a node within the current one. An element's text is what `flow` gains until it is closed. */
  open(label: Label, flow?: LeafPassage, start = 0): void {
    const node = this.#size++;
    if (node % BLOCK_NODES === 0) this.#blocks.push(new Int32Array(BLOCK_NODES * WIDTH));
    this.#set(node, PARENT, this.#open);
    this.#set(node, LABEL, label.id);
    this.#set(node, TAG_PATH, mix(this.tagPath(this.#open), label.tagHash));
    this.#set(node, PASSAGE, flow?.id ?? -1);
    this.#set(node, FROM, flow?.draft.length ?? 0);
    this.#set(node, START, start);
    this.#open = node;
  }

  close(): void {
    const node = this.#open;
    this.#set(node, END, this.#size);
    this.#set(node, TO, this.to(node) || (this.passage(node)?.draft.length ?? 0));
    this.#open = this.parent(node);
    if (node === 0) for (const passage of this.passages) passage.text = passage.draft.take();
  }

  /**
   * Opens a leaf, unless its text is blank. Its children, if any, are what is wrapped in its text.
   * @param flows whether a value may run on from this leaf into the next
   */
  openLeaf(label: Label, written: string, passage: LeafPassage, span: Span, flows = false): boolean {
    const spaced = searchable(written);
    const text = spaced.trim();
    if (flows && spaced.startsWith(" ") && passage.gap === EDGE) passage.gap = ` ${EDGE}`;
    if (text === "") return false;
    passage.draft.add(flows ? passage.gap : BREAK);
    this.open(label, passage, span[0]);
    passage.draft.add(text);
    passage.gap = !flows ? BREAK : spaced.endsWith(" ") ? ` ${EDGE}` : EDGE;
    passage.leaves.push(this.#open);
    this.#set(this.#open, TO, passage.draft.length);
    this.#set(this.#open, STOP, span[1]);
    return true;
  }

  parent(node: Node): Node {
    return this.#get(node, PARENT);
  }

  /** The first node that is not within this one. */
  end(node: Node): Node {
    return this.#get(node, END);
  }

  label(node: Node): Label {
    return this.labels[this.#get(node, LABEL)] as Label;
  }

  /** A hash of the tags from the root down to the node. */
  tagPath(node: Node): number {
    return this.#get(node, TAG_PATH);
  }

  passage(node: Node): LeafPassage | undefined {
    const id = this.#get(node, PASSAGE);
    return id < 0 ? undefined : this.passages[id];
  }

  /** Where the node's text starts in its passage. */
  from(node: Node): number {
    return this.#get(node, FROM);
  }

  to(node: Node): number {
    return this.#get(node, TO);
  }

  /** A leaf's place in its file. An element's span starts after its opening tag, and has no end. */
  span(leaf: Node): Span {
    return [this.#get(leaf, START), this.#get(leaf, STOP)];
  }

  isLeaf(node: Node): boolean {
    return this.#get(node, STOP) > 0;
  }

  text(node: Node): string {
    return this.passage(node)?.text.slice(this.from(node), this.to(node)).trim() ?? "";
  }

  contains(outer: Node, inner: Node): boolean {
    return outer <= inner && inner < this.end(outer);
  }

  commonAncestor(a: Node, b: Node): Node {
    let node = a;
    while (!this.contains(node, b)) node = this.parent(node);
    return node;
  }

  /** The node and those above it, without the root. The last is its file. */
  *ancestry(start: Node): Generator<Node> {
    for (let node = start; node !== 0; node = this.parent(node)) yield node;
  }

  *children(parent: Node): Generator<Node> {
    for (let node = parent + 1; node < this.end(parent); node = this.end(node)) yield node;
  }

  #get(node: Node, column: number): number {
    return this.#blocks[node >> BLOCK_BITS]?.[(node & (BLOCK_NODES - 1)) * WIDTH + column] ?? 0;
  }

  #set(node: Node, column: number, value: number): void {
    (this.#blocks[node >> BLOCK_BITS] as Int32Array)[(node & (BLOCK_NODES - 1)) * WIDTH + column] = value;
  }
}

/** The index of the first item that `isPast`, in a list where all later items are too. */
export function firstPast<Item>(items: Item[], isPast: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
