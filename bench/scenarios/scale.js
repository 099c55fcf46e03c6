import { openErrand } from "../contenders/errand.js";
import { interleave, time, withContenders } from "../measure.js";
import { duration, times } from "../report.js";

const SHAPE = { agents: 96, steps: 5, delayMs: 200 };
/** Wide enough to reach every process. */
const WARM_UP = { agents: 32, steps: 5, delayMs: 50 };
const WORKERS = { one: 1, four: 4 };
const CONCURRENCY = 8;
const SPEED_UP_MIN = 3.5;

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function scale({ model, repeat }) {
  const names = Object.keys(WORKERS);
  const open = (name) => openErrand(model.url, { workers: WORKERS[name], concurrency: CONCURRENCY });
  const { one, four } = await withContenders(names, open, async (stacks) => {
    for (const name of names) await time(model, stacks[name], WARM_UP);
    return interleave(names, repeat, (name) => time(model, stacks[name], SHAPE));
  });
  return [
    {
      figure: `Speed of four workers against one, ${CONCURRENCY} agents each; ${SHAPE.agents} agents of ${SHAPE.steps} steps`,
      cells: { errand: `${times(one / four)} (${duration(one)} to ${duration(four)})` },
      target: `at least ${SPEED_UP_MIN}×`,
      isMet: one / four >= SPEED_UP_MIN,
    },
  ];
}
