import type { Block } from "../../text.ts";
import { regionsOf } from "./columns.ts";
import {
  CELL_GAP,
  type Grid,
  isUnspaced,
  type Line,
  median,
  type Phrase,
  RIGHT_TO_LEFT,
  type Span,
  spanOf,
  textOf,
  widthOf,
} from "./page.ts";
import { tableAt } from "./tables.ts";

/** A step between baselines that is this much larger than the usual step starts a paragraph. */
const PARAGRAPH_STEP = 1.25;
const LEADING_MAX = 2.1;

const NO_GRID: Grid = { rules: [], borders: [] };

/**
 * A page's paragraphs and tables, in reading order.
 * @param last the columns of the last table so far, which are kept from page to page
 */
export function layOut(phrases: Phrase[], grid = NO_GRID, last: { columns: Span[] } = { columns: [] }): Block[] {
  return regionsOf(phrases, grid.rules).flatMap((lines) => {
    const blocks: Block[] = [];
    let text: Line[] = [];
    for (let at = 0; at < lines.length; ) {
      const table = tableAt(lines, at, grid, last.columns);
      if (table) {
        blocks.push(paragraphsOf(text), table.rows);
        text = [];
        last.columns = table.columns;
      } else text.push(lines[at] as Line);
      at += table?.length ?? 1;
    }
    return [...blocks, paragraphsOf(text)].flatMap((block): Block[] =>
      typeof block === "string" ? block.split("\n\n") : [block],
    );
  });
}

function paragraphsOf(lines: Line[]): string {
  const steps = lines.map((line, at) => (line.y - (lines[at - 1] ?? line).y) / line.size);
  const closer = steps.filter((step) => step > 0.8 && step <= median(steps.slice(1)));
  const leading = Math.min(LEADING_MAX, Math.max(1.2, median(closer)) * PARAGRAPH_STEP);
  const { right } = spanOf(lines);
  const texts = lines.map(lineText);
  return texts
    .map((text, at) => {
      const above = lines[at - 1];
      if (!above) return text;
      if ((steps[at] as number) > leading) return `\n\n${text}`;
      const isFull = right - above.right < 2 * above.size && widthOf(above) > 12 * above.size;
      return isFull && isUnspaced(texts[at - 1] ?? "", text) ? text : `\n${text}`;
    })
    .join("");
}

/** Two spaces stand for a wide gap. */
function lineText(line: Line): string {
  const isReversed = line.phrases.every(
    (phrase) => RIGHT_TO_LEFT.test(textOf(phrase)) || !/\p{L}/u.test(textOf(phrase)),
  );
  const phrases =
    isReversed && RIGHT_TO_LEFT.test(line.phrases.map(textOf).join()) ? line.phrases.toReversed() : line.phrases;
  return phrases
    .map((phrase, at) => {
      const before = phrases[at - 1];
      const gap = before && Math.max(phrase.left - before.right, before.left - phrase.right) / phrase.size;
      return `${gap === undefined ? "" : gap > CELL_GAP ? "  " : " "}${textOf(phrase)}`;
    })
    .join("");
}
