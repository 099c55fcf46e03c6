import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Stack } from "../contenders/stack.js";
import { board, LAYOUTS, stageBoards } from "./boards.js";

const PAGES = 1000;
const AT_ONCE = 8;

/**
 * Two layouts take turns. Half-way, one gives way to a third, whose first pages fill every slot of the batch.
 * @param {number} index
 * @returns {(typeof LAYOUTS)[number]}
 */
function layoutAt(index) {
  const [before, after, steady] = LAYOUTS;
  if (index < PAGES / 2) return index % 2 ? steady : before;
  return index % 2 && index >= PAGES / 2 + AT_ONCE ? steady : after;
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function layouts({ model }) {
  const stack = await Stack.start(model.url);
  try {
    const play = stageBoards(stack);
    const answers = Array.from({ length: PAGES }, (_, index) => {
      const { html, jobs } = board(index, { layout: layoutAt(index), isSmall: true });
      stack.write(`pages/${index}.html`, html);
      return jobs;
    });
    let results;
    await model.perform(play, async () => {
      results = await stack.batch("run", ".", "--each", "page.html=pages", "--concurrency", `${AT_ONCE}`);
    });
    const isRight = ({ item, path }) =>
      isDeepStrictEqual(JSON.parse(readFileSync(path, "utf8")), answers[basename(item, ".html")]);
    const [right, paid] = [results.filter(isRight), results.filter(({ usd }) => usd > 0)];
    console.error(`  paid for ${paid.map(({ item }) => item).join(", ")}`);
    const row = (figure, { length }, target) => ({
      figure,
      cells: { errand: `${length}` },
      target: `${target}`,
      isMet: length === target,
    });
    return [
      row(`Of ${PAGES} pages in three layouts: accepted, and equal to the generator's records`, right, PAGES),
      row("Of those, the runs that paid a model", paid, LAYOUTS.length),
    ];
  } finally {
    await stack.close();
  }
}
