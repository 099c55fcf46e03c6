import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Child } from "../child.js";
import { Stack } from "../contenders/stack.js";
import { timed } from "../cpu.js";
import { median } from "../measure.js";
import { duration, times } from "../report.js";
import { board, LAYOUTS, scriptFor, stageBoards } from "./boards.js";

/** The work is all CPU, so more would only wait. */
const AT_ONCE = 2 * availableParallelism();
const SIZES = [
  { pages: 32, isSmall: false, most: { plain: 2, sandboxed: 2 } },
  { pages: 100, isSmall: true, most: { plain: 3, sandboxed: 2 } },
];

/**
 * @param {import("../measure.js").Setting} setting
 * @param {(typeof SIZES)[number]} size
 * @returns {Promise<import("../report.js").Row[]>}
 */
async function measure({ model, repeat }, { pages, isSmall, most }) {
  const stack = await Stack.start(model.url);
  const play = stageBoards(stack);
  const settings = { folder: stack.folder, script: scriptFor(LAYOUTS[0]), atOnce: AT_ONCE };
  const direct = await Child.bundled(join(import.meta.dirname, "reuse-direct.js"), settings);
  const paths = Array.from({ length: pages }, (_, seed) => `pages/${seed}.html`);
  for (const [seed, path] of paths.entries()) stack.write(path, board(seed, { isSmall }).html);
  const batch = (glob) => stack.batch("run", ".", "--each", `page.html=${glob}`, "--concurrency", `${AT_ONCE}`);
  const samples = { errand: [], plain: [], sandboxed: [] };
  try {
    // This pays for the script, and warms each way up.
    await model.perform(play, () => batch("pages/?.html"));
    for (const way of ["plain", "sandboxed"]) await direct.call(way, paths.slice(0, 10));
    const supervisor = await stack.supervisor();
    for (let round = 0; round < repeat; round++) {
      samples.errand.push(await timed(supervisor, () => batch("pages")));
      if (!samples.errand[round].value.every(({ reused }) => reused)) throw new Error("A page needed the model.");
      for (const way of ["plain", "sandboxed"])
        samples[way].push(await timed(direct.pid, () => direct.call(way, paths)));
    }
  } finally {
    await direct.kill();
    await stack.close();
  }

  const each = (way, key) => median(samples[way].map((sample) => sample[key])) / pages;
  const page = `A reused page of ${Math.round(board(0, { isSmall }).html.length / 1000)} KB`;
  const row = (way, words, key) => ({
    figure: `${page}, against ${words}: ${key === "ms" ? "time" : "CPU"}`,
    cells: {
      errand: `${times(each("errand", key) / each(way, key))} (${duration(each("errand", key))}, ${duration(each(way, key))})`,
    },
    ...(key === "ms" && { target: `at most ${most[way]}×`, isMet: each("errand", key) <= most[way] * each(way, key) }),
  });
  const ways = Object.entries({ plain: "one plain process", sandboxed: "the sandbox and checks alone" });
  return ways.flatMap(([way, words]) => [row(way, words, "ms"), row(way, words, "cpuMs")]);
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function reuse(setting) {
  const rows = [];
  for (const size of SIZES) rows.push(...(await measure(setting, size)));
  return rows;
}
