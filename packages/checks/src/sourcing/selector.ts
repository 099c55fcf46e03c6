import { select } from "../checks/count.ts";
import { isHtml } from "../records/format.ts";
import type { Item } from "./items.ts";
import type { ParsedFile } from "./parse.ts";
import type { Tree } from "./tree.ts";

/** The elements that a selector matches in the HTML inputs, less those within another match. */
export async function selectItems(selector: string, tree: Tree, files: ParsedFile[]): Promise<Item[]> {
  const items: Item[] = [];
  for (const file of files.filter(isHtml)) {
    const matches = await select(selector, file.text, { withOffsets: true });
    const starts = new Set(matches.map(({ tagEnd }) => tagEnd));
    for (let node = file.node + 1; node < tree.end(file.node); ) {
      const isMatch = !tree.isLeaf(node) && starts.has(tree.span(node)[0]);
      if (isMatch) items.push({ from: node, to: tree.end(node), head: node });
      node = isMatch ? tree.end(node) : node + 1;
    }
  }
  return items;
}
