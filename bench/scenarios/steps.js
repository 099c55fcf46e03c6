import { byName, interleave, time, WARM_UP, withContenders } from "../measure.js";
import { peakBytes } from "../memory.js";
import { compared, duration, megabytes } from "../report.js";

/** @typedef {import("../measure.js").Setting} Setting */
/** @typedef {import("../report.js").Row} Row */

const SHORT = { agents: 1, steps: 50 };
const LONG = { agents: 1, steps: 500 };
const WIDE = { agents: 200, steps: 10, delayMs: 200 };
const STORED_BYTES_MAX = 1.7e6;

/**
 * @param {Setting} setting
 * @param {Record<string, import("../contenders/index.js").Contender>} contenders
 * @param {Parameters<typeof time>[2]} shape
 * @returns {Promise<Record<string, number>>}
 */
async function race({ model, names, repeat }, contenders, shape) {
  for (const name of names) await time(model, contenders[name], WARM_UP);
  return interleave(names, repeat, (name) => time(model, contenders[name], shape));
}

/** @type {(setting: Setting) => Promise<Row[]>} */
export const short = (setting) =>
  withContenders(setting.names, byName(setting.model), async (contenders) => [
    compared("One agent, 50 steps, instant model", await race(setting, contenders, SHORT), duration, 2.5),
  ]);

/** @type {(setting: Setting) => Promise<Row[]>} */
export const long = (setting) =>
  withContenders(setting.names, byName(setting.model), async (contenders) => {
    const times = await race(setting, contenders, LONG);
    const durable = setting.names.filter((name) => name !== "bare");
    const stored = await interleave(durable, 1, async (name) => {
      const before = await contenders[name].storedBytes();
      await time(setting.model, contenders[name], LONG);
      return (await contenders[name].storedBytes()) - before;
    });
    return [
      compared("One agent, 500 steps", times, duration, 1.5),
      {
        ...compared("Stored for the 500 steps (1 MB of results)", stored, megabytes),
        target: `at most ${megabytes(STORED_BYTES_MAX)}`,
        isMet: "errand" in stored ? stored.errand <= STORED_BYTES_MAX : undefined,
      },
    ];
  });

/** @type {(setting: Setting) => Promise<Row[]>} */
export const wide = (setting) =>
  withContenders(setting.names, byName(setting.model), async (contenders) => {
    const times = await race(setting, contenders, WIDE);
    const peaks = await interleave(setting.names, 1, async (name) => peakBytes(await contenders[name].workerPid()));
    return [
      compared("200 agents of 10 steps, 200 ms a call", times, duration, 1.5),
      compared("Peak memory of the process that runs those agents", peaks, megabytes, 2),
    ];
  });
