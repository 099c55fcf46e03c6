/* A page's elements as a browser would arrange them, with only what a selector can ask about. */
import { type html, Parser, type Token, Tokenizer } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap as Nodes } from "parse5-htmlparser2-tree-adapter";

type Attributes = Record<string, string>;

const NO_CHILDREN = Object.freeze([]) as never[];
/** Objects that inherit from this one have no inherited names, and are far smaller than those with no prototype. */
const NO_ATTRIBUTES: Attributes = Object.create(null);
/** An array that has grown keeps spare room, which is most of a short array. */
const SHORT_LIST = 64;
const TEXT_NODE_CHARS = 1024;
const FLATTEN_EVERY_CHARS = 2 ** 18;

/**
 * parse5 builds each string a character at a time, which V8 keeps as a chain of 32 bytes for each character. Matching a
 * pattern against the string makes V8 replace the chain with the characters.
 */
function flat(text: string): string {
  /^/.test(text);
  return text;
}

/** Stands in for domhandler's `Element`, in a fraction of the memory. */
class Element {
  readonly #tag: { name: string; namespace: html.NS };
  attribs = NO_ATTRIBUTES;
  children: Nodes["childNode"][] = NO_CHILDREN;
  parent = null;
  prev = null;

  constructor(tag: { name: string; namespace: html.NS }) {
    this.#tag = tag;
  }

  get type(): string {
    return "tag";
  }

  get name(): string {
    return this.#tag.name;
  }

  get namespace(): html.NS {
    return this.#tag.namespace;
  }

  /** No selector follows this link, so it is not kept. */
  set next(_: unknown) {}
}

export class LocatedElement extends Element {
  /** The offset after the opening tag, unless that tag is only implied. */
  tagEnd = -1;
}

class Text {
  data: string;
  parent = null;
  prev = null;
  next = null;

  constructor(data: string) {
    this.data = data;
  }

  get type(): string {
    return "text";
  }
}

/** One word may be megabytes long, as an embedded image is, so its chain is flattened while it grows. */
class FlatteningTokenizer extends Tokenizer {
  #consumed = 0;

  protected override _consume(): number {
    if (++this.#consumed % FLATTEN_EVERY_CHARS === 0) {
      flat(this.currentAttr.value);
      flat(this.currentCharacterToken?.chars ?? "");
      if (this.currentToken && "data" in this.currentToken) flat(this.currentToken.data);
    }
    return super._consume();
  }
}

/** Gives a document that cheerio can search. It has no comments, and has text only `withText`. */
export function parsePage(page: string, { withText = false, withOffsets = false }): Nodes["document"] {
  const treeAdapter = compactAdapter(withText, withOffsets ? LocatedElement : Element);
  const parser = new Parser<Nodes>({ treeAdapter, sourceCodeLocationInfo: withOffsets });
  parser.tokenizer = new FlatteningTokenizer(parser.options, parser);
  parser.tokenizer.write(page, true);
  return parser.document;
}

function compactAdapter(withText: boolean, Kind: typeof Element): typeof adapter {
  const tags = new Map<string, { name: string; namespace: html.NS }>();
  let growing: Text | undefined;

  function appendChild(parent: Nodes["parentNode"], node: Nodes["childNode"]): void {
    if (node.type === "comment") return;
    if (parent.children === NO_CHILDREN) parent.children = [node];
    else adapter.appendChild(parent, node);
    node.parent = parent;
  }

  /** Selectors read the texts of adjacent nodes as one, so a long text is kept in pieces. */
  function newText(data: string): Nodes["textNode"] {
    if (growing) flat(growing.data);
    growing = new Text(data);
    return growing as Nodes["textNode"];
  }

  return {
    ...adapter,
    appendChild,
    setTemplateContent: appendChild,
    createElement(name, namespace, attributes) {
      const known = tags.get(name);
      const tag = known?.namespace === namespace ? known : { name, namespace };
      if (tag !== known) tags.set(name, tag);
      const element = new Kind(tag);
      if (attributes.length > 0) element.attribs = Object.create(NO_ATTRIBUTES);
      for (const { name, value } of attributes) element.attribs[name] = flat(value);
      return element as unknown as Nodes["element"];
    },
    adoptAttributes(element, attributes) {
      if (element.attribs === NO_ATTRIBUTES) element.attribs = Object.create(NO_ATTRIBUTES);
      for (const { name, value } of attributes) element.attribs[name] ??= flat(value);
    },
    getAttrList: ({ attribs }): Token.Attribute[] => Object.entries(attribs).map(([name, value]) => ({ name, value })),
    insertText(parent, text) {
      if (!withText) return;
      if (growing && growing === parent.children.at(-1) && growing.data.length < TEXT_NODE_CHARS) growing.data += text;
      else appendChild(parent, newText(text));
    },
    insertTextBefore(parent, text, reference) {
      if (withText) adapter.insertBefore(parent, newText(text), reference);
    },
    onItemPop(element) {
      const { length } = element.children;
      if (length > 1 && length < SHORT_LIST) element.children = element.children.slice();
    },
    setNodeSourceCodeLocation(node, location) {
      if (node instanceof LocatedElement && location?.startTag) node.tagEnd = location.startTag.endOffset;
    },
    getNodeSourceCodeLocation: () => undefined,
  };
}
