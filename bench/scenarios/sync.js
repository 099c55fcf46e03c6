import { findNatsServer } from "../../packages/launcher/src/index.js";
import { openErrand } from "../contenders/errand.js";
import { versionOf } from "../machine.js";
import { interleave, time, WARM_UP, withContenders } from "../measure.js";
import { duration } from "../report.js";

const MODES = ["periodic", "always"];
const SHAPES = {
  "One agent, 50 steps, instant model": { agents: 1, steps: 50 },
  "One agent, 10 steps, 200 ms a call": { agents: 1, steps: 10, delayMs: 200 },
  "200 agents of 10 steps, 200 ms a call": { agents: 200, steps: 10, delayMs: 200 },
};

/**
 * What it costs to sync each write to disk.
 * @param {import("../measure.js").Setting} setting
 * @returns {Promise<import("../report.js").Row[]>}
 */
export async function sync({ model, repeat }) {
  if (versionOf(await findNatsServer()).startsWith("2.9."))
    throw new Error("it needs NATS 2.10, in ERRAND_NATS_SERVER.");
  const open = (mode) => openErrand(model.url, { sync: mode });
  return withContenders(MODES, open, async (stacks) => {
    const rows = [];
    for (const mode of MODES) await time(model, stacks[mode], WARM_UP);
    for (const [shape, work] of Object.entries(SHAPES)) {
      const { periodic, always } = await interleave(MODES, repeat, (mode) => time(model, stacks[mode], work));
      const errand = `${duration(always)}, ${(always / periodic).toFixed(2)} times the unsynced ${duration(periodic)}`;
      rows.push({ figure: `${shape}, each write synced`, cells: { errand } });
    }
    return rows;
  });
}
