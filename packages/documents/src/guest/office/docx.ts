import { type Block, flatten, linked, raised, type Section } from "../../text.ts";
import type { Archive, Relationship } from "./archive.ts";
import { drawingBlocks, labelAbove } from "./drawings.ts";
import { Numbering, settingOf } from "./numbering.ts";
import { child, childrenOf, type Element, findAll, isTrue } from "./xml.ts";

/** Tracked deletions, phonetic guides and settings. */
const UNSEEN = new Set(["del", "moveFrom", "rt", "pPr", "rPr", "sdtPr"]);
const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
const STYLES_DEEP_MAX = 20;
const COLUMNS_MAX = 64;

/** A DOCX as it reads with its tracked changes accepted. It has no pages until a program lays it out. */
export function readDocx(archive: Archive, main: string, root: Element): Section[] {
  const [styles, numbering] = ["styles", "numbering"].map((type) =>
    archive.related(main, type).map((path) => archive.read(path)),
  );
  const shared: Shared = {
    archive,
    styles: new Map(childrenOf(styles?.[0], "style").map((style) => [style.attributes.styleId, style])),
    numbering: new Numbering(numbering?.[0]),
    notes: new Map(),
  };
  const body = new Part(shared, main).blocksOf(root);
  const read = (type: string, blocksOf: (part: Part, root: Element) => Block[]): Block[] =>
    archive.related(main, type).flatMap((path) => blocksOf(new Part(shared, path), archive.read(path)));
  const section = (mark: string, blocks: Block[]): Section[] => {
    const distinct = new Map(blocks.map((block) => [flatten([block]), block]));
    return flatten(blocks) ? [{ mark, blocks: [...distinct.values()] }] : [];
  };
  const [header, footer] = ["header", "footer"].map((type) => read(type, (part, root) => part.blocksOf(root)));
  const notes = ["footnotes", "endnotes"].flatMap((type) =>
    read(type, (part, { children }) =>
      children.flatMap((note) => {
        const number = shared.notes.get(`${note.name}Reference ${note.attributes[":id"]}`);
        return number ? `[^${number}] ${flatten(part.blocksOf(note))}` : [];
      }),
    ),
  );
  const comments = read("comments", (part, { children }) =>
    children.map((comment) => [comment.attributes.author, flatten(part.blocksOf(comment))].filter(Boolean).join(": ")),
  );
  const top = section("Header", header ?? []);
  return [
    ...top,
    { ...(top.length > 0 && { mark: "Body" }), blocks: body },
    ...section("Notes", notes),
    ...section("Footer", footer ?? []),
    ...section("Comments", comments),
  ];
}

interface Shared {
  archive: Archive;
  styles: Map<string | undefined, Element>;
  numbering: Numbering;
  /** The numbers of the footnotes and endnotes that the text has referred to. */
  notes: Map<string, number>;
}

/** The body, a header or another part that holds paragraphs and tables. */
class Part {
  readonly #shared: Shared;
  readonly #path: string;
  readonly #relationships: Map<string | undefined, Relationship>;

  constructor(shared: Shared, path: string) {
    this.#shared = shared;
    this.#path = path;
    this.#relationships = shared.archive.relationships(path);
  }

  blocksOf(parent: Element): Block[] {
    return findAll(parent, "p", "tbl").flatMap((one) => (one.name === "p" ? this.#paragraph(one) : this.#table(one)));
  }

  #paragraph(paragraph: Element): Block[] {
    const boxes: Block[] = [];
    const text = this.#textOf(paragraph, boxes);
    if (!text.trim()) return boxes;
    const settings = [child(paragraph, "pPr")];
    const styles: Element[] = [];
    let style = this.#shared.styles.get(settingOf(paragraph, "pPr", "pStyle"));
    for (; style && styles.length < STYLES_DEEP_MAX; style = this.#shared.styles.get(settingOf(style, "basedOn"))) {
      styles.push(style);
      settings.push(child(style, "pPr"));
    }
    const inherited = (...path: string[]): string | undefined =>
      settings.map((one) => settingOf(one, ...path)).find((value) => value !== undefined);
    const label = this.#shared.numbering.next(inherited("numPr", "numId"), Number(inherited("numPr", "ilvl") ?? 0));
    const [, level] = /^heading ([1-6])$/i.exec(settingOf(styles[0], "name") ?? "") ?? [];
    return [level ? `${"#".repeat(Number(level))} ${label.trimStart()}${text}` : label + text, ...boxes];
  }

  /** @param boxes gains what floats beside the text: text boxes, charts and diagrams */
  #textOf(element: Element, boxes: Block[]): string {
    const { name, attributes, children } = element;
    const { archive, notes } = this.#shared;
    if (name === "t") return element.text;
    if (UNSEEN.has(name) || isOn(child(element, "rPr", "vanish"))) return "";
    if (name === "checkBox") return isOn(child(element, "checked") ?? child(element, "default")) ? "☒" : "☐";
    if (name === "footnoteReference" || name === "endnoteReference") {
      const key = `${name} ${attributes[":id"]}`;
      if (!notes.has(key)) notes.set(key, notes.size + 1);
      return `[^${notes.get(key)}]`;
    }
    if (name === "txbxContent" || (name === "graphicData" && /(?:chart|diagram)$/.test(attributes.uri ?? ""))) {
      boxes.push(...(name === "txbxContent" ? this.blocksOf(element) : drawingBlocks(archive, this.#path, element)));
      return "";
    }
    const text = CHARACTERS.get(name) ?? children.map((one) => this.#textOf(one, boxes)).join("");
    if (name === "hyperlink") return linked(text, this.#relationships.get(attributes[":id"])?.target);
    // In an equation, these keep the digits of a fraction or a power apart.
    if (name === "den") return `/${text}`;
    const isRaised = name === "sup" || settingOf(element, "rPr", "vertAlign") === "superscript";
    return isRaised && !text.startsWith("[^") ? raised(text) : text;
  }

  #table(table: Element): Block[] {
    const rows: string[][] = [];
    const contents: Block[] = [];
    const padding = (count: string | number | undefined): string[] =>
      Array.from({ length: Math.min(Number(count ?? 0), COLUMNS_MAX) }, () => "");
    for (const row of findAll(table, "tr").filter((one) => !child(one, "trPr", "del"))) {
      const cells = padding(settingOf(row, "trPr", "gridBefore"));
      for (const cell of findAll(row, "tc")) {
        const blocks = this.blocksOf(cell);
        const merge = child(cell, "tcPr", "vMerge");
        const text = merge && merge.attributes.val !== "restart" ? labelAbove(rows, cells.length) : flatten(blocks);
        cells.push(text, ...padding(settingOf(cell, "tcPr", "gridSpan")).slice(1));
        contents.push(...blocks);
      }
      rows.push(cells);
    }
    // A table of one row that holds other tables only lays out the page.
    const isFrame = rows.length === 1 || rows.every(({ length }) => length === 1);
    return isFrame && (contents.some(Array.isArray) || contents.length > rows.flat().length) ? contents : [rows];
  }
}

const isOn = (toggle: Element | undefined): boolean => toggle !== undefined && isTrue(toggle.attributes.val ?? "1");
