import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { labelOf, markersIn, sentencesOf } from "./sentences.ts";

type Root = ReturnType<typeof fromMarkdown>;
type Nodes = Root | Root["children"][number];
type FootnoteDefinition = Extract<Nodes, { type: "footnoteDefinition" }>;
type TableRow = Extract<Nodes, { type: "tableRow" }>;

/** Stands for code or an address, whose digits claim nothing. */
const OMITTED = "\ufffc";

export interface Sentence {
  text: string;
  /** Where its paragraph, heading or row starts. */
  line: number;
  /** The labels of the footnotes that it cites. */
  cites: string[];
  isHeading: boolean;
}

export interface Footnote {
  label: string;
  /** Its text as it is written and as it is rendered. A `*` or a `\` may be the source's own, or may be Markdown. */
  readings: string[];
}

export interface Document {
  sentences: Sentence[];
  footnotes: Footnote[];
}

/** Reads GitHub's Markdown. Blocks of code and comments are left out. */
export function readDocument(markdown: string): Document {
  const document: Document = { sentences: [], footnotes: [] };
  const visit = (node: Nodes): void => {
    if (node.type === "footnoteDefinition") document.footnotes.push(footnoteOf(node, markdown));
    else if (node.type === "table") document.sentences.push(...node.children.flatMap(sentencesOfRow));
    else if (["paragraph", "heading", "html"].includes(node.type)) document.sentences.push(...sentencesOfBlock(node));
    else if ("children" in node) node.children.forEach(visit);
  };
  visit(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
  return document;
}

function footnoteOf(node: FootnoteDefinition, markdown: string): Footnote {
  const written = node.children.map(({ position }) => markdown.slice(position?.start.offset, position?.end.offset));
  return { label: labelOf(node.identifier), readings: [written.join(" "), node.children.map(textOf).join(" ")] };
}

function sentencesOfBlock(node: Nodes): Sentence[] {
  const line = node.position?.start.line ?? 1;
  const isHeading = node.type === "heading";
  return sentencesOf(proseOf(node)).map((text) => ({ text, line, cites: markersIn(text), isHeading }));
}

/** A cell with no marker of its own cites whatever its row cites. A first cell may number the row. */
function sentencesOfRow({ children: cells }: TableRow, index: number): Sentence[] {
  const sentences = cells.filter((cell, at) => at > 0 || textOf(cell) !== `${index}`).flatMap(sentencesOfBlock);
  const ofRow = sentences.flatMap(({ cites }) => cites);
  return sentences.map((sentence) => ({
    ...sentence,
    cites: sentence.cites.length > 0 ? sentence.cites : ofRow,
    isHeading: index === 0,
  }));
}

function textOf(node: Nodes): string {
  if (node.type === "break") return " ";
  if ("children" in node) return node.children.map(textOf).join("");
  return "value" in node ? node.value : "";
}

/** What a reader takes as the author's own words, with the markers in place. */
function proseOf(node: Nodes): string {
  if (node.type === "footnoteReference") return `[^${node.identifier}]`;
  if (node.type === "html") return node.value.replace(/<!--.*?-->|<[^<>]*>/gs, " ");
  // A figure is a claim even in backticks.
  if (node.type === "inlineCode") return /^[-−\p{Sc}]*\d[\d.,%]*$/u.test(node.value) ? node.value : OMITTED;
  if (node.type === "link" && node.url.endsWith(textOf(node)) && /\p{L}/u.test(textOf(node))) return OMITTED;
  return "children" in node ? node.children.map(proseOf).join("") : textOf(node);
}
