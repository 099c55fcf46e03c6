import type { Occurrence, Value } from "./occurrences.ts";
import { type Column, MOST, Tally } from "./rows.ts";
import { type Label, type Node, TEXT, type Tree } from "./tree.ts";

/** What a value leaves of its node's text, before it and after it. */
type Margins = [before: string, after: string];
const MARGIN_MAX = 200;
const SIDES = [0, 1] as const;

/** A margin's first token, seen from the value, where the margin is empty or starts with another element. */
const NOTHING = "";
const PLACEHOLDER = /^(?:n\/?a|none|null|tb[acd]|unknown|not (?:specified|available|stated|given|disclosed))\W*$/i;
const TOKEN = /\p{L}+|\d+|\S/gu;

const tokensOf = (text: string): string[] => text.replace(/\d+/g, "0").match(TOKEN) ?? [];

/** "$1,250.00" and "$8.50" have one form. */
export const formOf = ({ written }: Value): string =>
  typeof written === "number" ? "0" : `${written}`.trim().replace(/\d(?:[\d.,]*\d)?/g, "0");

/** What most values at a slot have in common. */
interface Rules {
  /** On each side, the token beside the value. */
  edges: (string | undefined)[];
  /** On each side, whether the value reaches the end of the node. */
  fills: boolean[];
  /** The tokens that stand beside every value, such as a caption. */
  fixed: string[];
  /** Their `formOf`, if they are figures, dates or the like. */
  form: string | undefined;
  hasDigits: boolean;
  texts: string[];
}

/** What the records show of one column at one path within their items. */
export class Slot {
  readonly column: Column;
  /** In how many items the path has text while the record has a value, and in how many the value is there. */
  seen = 0;
  used = 0;
  readonly #tree: Tree;
  readonly #values: Value[] = [];
  readonly #edges = [new Tally<string>(), new Tally<string>()] as const;
  readonly #margins = new Tally<string>();
  readonly #marginTokens = new Tally<string>();
  /** The elements within the node whose text is part of some value. */
  readonly #included = new Set<Label | undefined>();
  readonly #captions = new Set<string>();
  readonly #nulls = new Tally<string>();
  #rules: Rules | undefined;
  /** On each side, how many values reach the end of their node. */
  readonly #filled = [0, 0];

  constructor(tree: Tree, column: Column) {
    this.#tree = tree;
    this.column = column;
  }

  get share(): number {
    return this.used / this.seen;
  }

  /** Whether values start and end at a place that can be told. In prose they do not. */
  get isDelimited(): boolean {
    const { edges, form } = this.#settled;
    return edges.every((edge) => edge !== undefined) || (form !== undefined && edges.some(Boolean));
  }

  /** Whether values are the whole text of their nodes, or of the leaves in them. */
  get isWhole(): boolean {
    return this.#settled.edges.every((edge) => edge === NOTHING);
  }

  learnValue(node: Node, caption: string, value: Value, occurrence: Occurrence): void {
    const tree = this.#tree;
    this.used++;
    this.#values.push(value);
    this.#captions.add(caption);
    const margins = this.#marginsOf(node, occurrence);
    for (const side of SIDES) {
      this.#edges[side].add(edgeOf(margins, side));
      this.#margins.add(`${side}${margins[side].trim()}`);
      if (margins[side].trim() === "") (this.#filled[side] as number)++;
    }
    for (const token of new Set(tokensOf(margins.join(" ")))) this.#marginTokens.add(token);
    for (let leaf = occurrence.first; leaf <= occurrence.last; leaf++) {
      if (tree.label(leaf).tag === TEXT) this.#included.add(this.#partOf(node, leaf));
    }
  }

  learnNull(node: Node): void {
    this.#nulls.add(this.#tree.text(node));
  }

  hasUsualForm(value: Value): boolean {
    return formOf(value) === this.#settled.form;
  }

  /**
   * Whether the node may hold this column at all. The same path can hold "Salary: …" in one item and "Type: …" in another.
   * @param caption the text just before the node
   */
  mayHold(node: Node, caption: () => string): boolean {
    const { fixed, hasDigits } = this.#settled;
    const text = this.#tree.text(node);
    if (this.used > 1 && this.#captions.size === 1 && !this.#captions.has("") && !this.#captions.has(caption()))
      return false;
    return (!hasDigits || /\d/.test(text)) && fixed.every((token) => text.includes(token));
  }

  /** Whether `rest`, which is the node's text less the record's other values, is a value that the record should have. */
  offersValue(node: Node, rest: string): boolean {
    const { hasDigits, texts } = this.#settled;
    const text = this.#tree.text(node);
    if (!this.isDelimited || PLACEHOLDER.test(text) || (hasDigits && !/\d/.test(rest))) return false;
    const isKnown = texts.some((value) => text.includes(value));
    // A flag such as "Remote" among other badges, or a text that several records agree is no value.
    if (!isKnown && ((this.used > 1 && texts.length === 1 && this.isWhole) || (this.#nulls.get(text) ?? 0) > 1))
      return false;
    const isFixed = (token: string): boolean =>
      token !== "0" && (this.#marginTokens.get(token) ?? 0) >= this.used * MOST;
    return tokensOf(rest).some((token) => /[\p{L}\d]/u.test(token) && !isFixed(token));
  }

  /**
   * Whether the value starts and ends where the other records' values do.
   * @param isTaken whether a margin is the record's value for some optional field
   */
  fits(node: Node, value: Value, occurrence: Occurrence, isTaken: (margin: string) => boolean): boolean {
    if (!this.isDelimited) return true;
    const { edges, texts, fills } = this.#settled;
    const margins = this.#marginsOf(node, occurrence);
    return SIDES.every((side) => {
      const [usual, edge, margin] = [edges[side], edgeOf(margins, side), margins[side].trim()];
      if (usual === undefined || (usual === edge && (usual !== NOTHING || margin === ""))) return true;
      if (usual !== NOTHING) {
        if (edge !== NOTHING) return !tokensOf(margins.join(" ")).includes(usual);
        // The other values stop at a separator, such as "·". This value should not hold that separator.
        const hasMark = (text: string): boolean => text.includes(usual);
        return /[\p{L}\d]/u.test(usual) || !hasMark(`${value.written}`) || texts.filter(hasMark).length > 1;
      }
      if (this.hasUsualForm(value) || isTaken(margin)) return true;
      if (edge === NOTHING)
        return !fills[side] || !this.#included.has(this.#partOf(node, this.#beside(occurrence, side)));
      // A suffix that no value keeps, such as a trailing comma or "(m/w/d)".
      const isDropped = !/[\p{L}\d]/u.test(margin) || (this.#margins.get(`${side}${margin}`) ?? 0) > 1;
      return isDropped && !texts.some((text) => (side === 0 ? text.startsWith(margin) : text.endsWith(margin)));
    });
  }

  get #settled(): Rules {
    if (this.#rules) return this.#rules;
    const most = this.used * MOST;
    const forms = new Tally<string>();
    for (const value of this.#values) forms.add(formOf(value));
    const form = forms.top(most);
    const edges = this.#edges.map((tally) => tally.top(most));
    this.#rules = {
      // One record shows that a value is whole, but not that the word beside it is a mark.
      edges: edges.map((edge) => (this.used > 1 || !/\p{L}/u.test(edge ?? "") ? edge : undefined)),
      fixed: [...this.#marginTokens].flatMap(([token, count]) =>
        token !== "0" && count === this.used && count > 1 ? [token] : [],
      ),
      fills: this.#filled.map((count) => count >= most),
      form: form?.includes("0") ? form : undefined,
      hasDigits: [...forms.keys()].every((one) => one.includes("0")) && this.#values.every(({ claim }) => !claim.link),
      texts: [...new Set(this.#values.map(({ written }) => `${written}`.trim()))],
    };
    return this.#rules;
  }

  #marginsOf(node: Node, { first, from, to }: Occurrence): Margins {
    const tree = this.#tree;
    const passage = tree.passage(node);
    // What is wrapped in the node's text, such as its decoded form, is measured by itself.
    const outer = passage === tree.passage(first) && !(tree.isLeaf(node) && first > node) ? node : first;
    const text = tree.passage(outer)?.text ?? "";
    const [start, end] = [Math.max(tree.from(outer), from - MARGIN_MAX), Math.min(tree.to(outer), to + MARGIN_MAX)];
    return [text.slice(start, from), text.slice(to, end)];
  }

  /** The element that a leaf lies in, unless that is the node itself. */
  #partOf(node: Node, leaf: Node): Label | undefined {
    const parent = this.#tree.parent(leaf);
    return parent <= node ? undefined : this.#tree.label(parent);
  }

  #beside({ first, last }: Occurrence, side: 0 | 1): Node {
    const step = side === 0 ? -1 : 1;
    let leaf = (side === 0 ? first : last) + step;
    while (leaf > 0 && leaf < this.#tree.size - 1 && this.#tree.label(leaf).tag !== TEXT) leaf += step;
    return leaf;
  }
}

function edgeOf(margins: Margins, side: 0 | 1): string {
  const margin = margins[side];
  if (margin.trim() === "" || (side === 0 ? /[\t\n] ?$/ : /^ ?[\t\n]/).test(margin)) return NOTHING;
  return tokensOf(margin).at(side === 0 ? -1 : 0) ?? NOTHING;
}
