import type { Cheerio } from "cheerio";
import { INSPECT, libraries, once } from "./libraries.ts";

const PREVIEW_CHARS = 200;

type Node = Parameters<typeof import("cheerio").contains>[0];

export const loadCheerio = once(() => {
  const cheerio = libraries.cheerio();
  const $ = cheerio.load("");
  const selections = Object.getPrototypeOf($.prototype);

  // cheerio's own `map` copies its result once for each element.
  selections.map = function (this: Cheerio<Node>, make: (index: number, node: Node) => unknown): unknown {
    const made = this.toArray().flatMap((node, index) => make.call(node, index, node) ?? []);
    return this._make(made as Node[]);
  };

  // A node links to its whole document, so printed as an object it runs to megabytes.
  selections[INSPECT] = function (this: Cheerio<Node>): unknown {
    return this.toArray();
  };
  let nodes = Object.getPrototypeOf($.root()[0]);
  while (!Object.hasOwn(nodes, "cloneNode")) nodes = Object.getPrototypeOf(nodes);
  nodes[INSPECT] = function (this: Node): string {
    const html = $.html(this);
    return html.length > PREVIEW_CHARS ? `${html.slice(0, PREVIEW_CHARS)}…` : html;
  };
  return cheerio;
});
