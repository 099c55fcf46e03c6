import { child, childrenOf, type Element } from "./xml.ts";

const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** The `w:val` of the element at the end of a path. */
export const settingOf = (element: Element | undefined, ...path: string[]): string | undefined =>
  child(element, ...path)?.attributes.val;

/** Counts the items of a DOCX's lists. The file holds no numbers, yet its text may refer to "clause 3.2". */
export class Numbering {
  readonly #lists: Map<string | undefined, Element>;
  readonly #definitions: Map<string | undefined, Element>;
  readonly #counts = new Map<Element, (number | undefined)[]>();
  readonly #restarted = new Set<Element>();

  constructor(root: Element | undefined) {
    this.#lists = new Map(childrenOf(root, "num").map((one) => [one.attributes.numId, one]));
    this.#definitions = new Map(childrenOf(root, "abstractNum").map((one) => [one.attributes.abstractNumId, one]));
  }

  /** The label of a list's next item, with its indent and the space after it. */
  next(id: string | undefined, depth: number): string {
    const list = this.#lists.get(id);
    const definition = this.#definitions.get(settingOf(list, "abstractNumId"));
    const at = (parent: Element | undefined, name: string, level: number): Element | undefined =>
      childrenOf(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);
    const levelOf = (level: number): Element | undefined =>
      child(at(list, "lvlOverride", level), "lvl") ?? at(definition, "lvl", level);
    if (!definition || !levelOf(depth)) return "";
    const startOf = (level: number): number => Number(settingOf(levelOf(level), "start") ?? 1);

    const counts = (this.#counts.get(definition) ?? []).slice(0, depth + 1);
    this.#counts.set(definition, counts);
    counts[depth] = (counts[depth] ?? startOf(depth) - 1) + 1;
    const restart = child(at(list, "lvlOverride", depth), "startOverride");
    if (restart && !this.#restarted.has(restart)) counts[depth] = Number(restart.attributes.val);
    if (restart) this.#restarted.add(restart);

    const pattern = settingOf(levelOf(depth), "numFmt") === "bullet" ? "-" : settingOf(levelOf(depth), "lvlText");
    const label = pattern?.replace(/%(\d)/g, (_, digit: string) => {
      const level = Number(digit) - 1;
      const style = child(levelOf(depth), "isLgl") ? "decimal" : settingOf(levelOf(level), "numFmt");
      return written(counts[level] ?? startOf(level), style);
    });
    return label ? `${"  ".repeat(depth)}${label} ` : "";
  }
}

function written(number: number, style = "decimal"): string {
  if (style === "none") return "";
  if (number < 1 || number > 3999 || !/Roman|Letter/.test(style))
    return `${number}`.padStart(style === "decimalZero" ? 2 : 1, "0");
  let [text, rest] = ["", number];
  if (style.endsWith("Letter")) text = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  else for (const [letters, value] of Object.entries(ROMAN)) for (; rest >= value; rest -= value) text += letters;
  return style.startsWith("upper") ? text.toUpperCase() : text;
}
