import { Parser } from "htmlparser2";

const CHUNK_BYTES = 2 ** 20;
const CLOSING_BRACKET = 0x3e;

/** Names have no prefix, since producers choose their own. Only `r:id` and the like keep the colon, to differ from `id`. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  /** The text that lies directly in the element. */
  text: string;
}

/**
 * Reads XML into a tree. `take` sees each element as it ends, and keeps an element out of the tree by returning true,
 * so that a large part is never held whole.
 */
export function parseXml(bytes: Uint8Array, take?: (element: Element) => boolean): Element {
  const top: Element = { name: "", attributes: {}, children: [], text: "" };
  const open = [top];
  const parser = new Parser(
    {
      onopentag(name, written) {
        const attributes: Element["attributes"] = {};
        for (const key in written) attributes[key.endsWith(":id") ? ":id" : local(key)] = written[key];
        open.push({ name: local(name), attributes, children: [], text: "" });
      },
      ontext(text) {
        (open.at(-1) as Element).text += text;
      },
      onclosetag() {
        const element = open.pop() as Element;
        // A fallback repeats the choice beside it, for older programs.
        if (element.name !== "Fallback" && !take?.(element)) open.at(-1)?.children.push(element);
      },
    },
    { xmlMode: true },
  );
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const decoder = new TextDecoder(encoding);
  for (let start = 0; start < bytes.length; ) {
    const end = (encoding === "utf-8" && bytes.indexOf(CLOSING_BRACKET, start + CHUNK_BYTES) + 1) || bytes.length;
    parser.write(decoder.decode(bytes.subarray(start, end)));
    start = end;
  }
  const [root] = top.children;
  if (!root || open.length > 1) throw new Error("its XML is cut short");
  return root;
}

const local = (name: string): string => name.slice(name.indexOf(":") + 1);

/** The element at the end of a path of children. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((parent, name) => parent?.children.find((one) => one.name === name), element);
}

export const childrenOf = (element: Element | undefined, name: string): Element[] =>
  element?.children.filter((one) => one.name === name) ?? [];

/** The outermost elements below `element` that have one of the names, in the order of the file. */
export function findAll(element: Element | undefined, ...names: string[]): Element[] {
  return element?.children.flatMap((one) => (names.includes(one.name) ? [one] : findAll(one, ...names))) ?? [];
}

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true" || value === "on";
