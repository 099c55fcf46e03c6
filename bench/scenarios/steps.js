import { byName, sampleInTurn, time, WARM_UP, withContenders } from "../measure.js";
import { peakBytes } from "../memory.js";
import { DistantModel, ROUND_TRIP_MS } from "../model/distant.js";
import { compared, duration, megabytes } from "../report.js";

/** @typedef {import("../measure.js").Setting} Setting */
/** @typedef {import("../report.js").Row} Row */
/** @typedef {Record<string, import("../contenders/index.js").Contender>} Contenders */

const SHORT = { agents: 1, steps: 50 };
const LONG = { agents: 1, steps: 500 };
const WIDE = { agents: 200, steps: 10, delayMs: 200 };
const STORED_BYTES_MAX = 1.7e6;

/** @type {(setting: Setting, contenders: Contenders) => Promise<void>} */
async function warmUp({ model, names }, contenders) {
  for (const name of names) await time(model, contenders[name], WARM_UP);
}

/**
 * @param {Setting} setting
 * @param {Contenders} contenders
 * @param {Parameters<typeof time>[2]} shape
 * @returns {Promise<Record<string, number[]>>}
 */
async function race(setting, contenders, shape) {
  await warmUp(setting, contenders);
  return sampleInTurn(setting.names, setting.repeat, (name) => time(setting.model, contenders[name], shape));
}

/** @type {(setting: Setting) => Promise<Row[]>} */
export const short = (setting) =>
  withContenders(setting.names, byName(setting.model), async (contenders) => [
    compared("One agent, 50 steps, instant model", await race(setting, contenders, SHORT), duration, 2),
  ]);

/** @type {(setting: Setting) => Promise<Row[]>} */
export async function tls(setting) {
  const distant = await DistantModel.start(setting.model);
  return withContenders(setting.names, byName(distant), async (contenders) => {
    const opened = {};
    await warmUp(setting, contenders);
    const times = await sampleInTurn(setting.names, setting.repeat, async (name) => {
      const before = await distant.connections();
      const ms = await time(setting.model, contenders[name], SHORT);
      opened[name] = `${Math.max(opened[name] ?? 0, (await distant.connections()) - before)}`;
      return ms;
    });
    return [
      compared(`One agent, 50 steps over TLS, ${ROUND_TRIP_MS} ms a round trip`, times, duration, 1.15),
      { figure: "Most connections opened in one such run", cells: opened },
    ];
  }).finally(() => distant.close());
}

/** @type {(setting: Setting) => Promise<Row[]>} */
export const long = (setting) =>
  withContenders(setting.names, byName(setting.model), async (contenders) => {
    const { model, names, repeat } = setting;
    const stored = {};
    const run = (name) => time(model, contenders[name], LONG);
    const weigh = async (name) => {
      const before = await contenders[name].storedBytes();
      const ms = await run(name);
      stored[name] = [(await contenders[name].storedBytes()) - before];
      return ms;
    };
    await warmUp(setting, contenders);
    // Weighing errand restarts it, so it gets a run of its own that is not timed.
    const times = await sampleInTurn(names, repeat, (name) => (["bare", "errand"].includes(name) ? run : weigh)(name));
    if (names.includes("errand")) await weigh("errand");
    return [
      compared("One agent, 500 steps", times, duration, 1.3),
      {
        ...compared("Stored for the 500 steps (1 MB of results)", stored, megabytes),
        target: `at most ${megabytes(STORED_BYTES_MAX)}`,
        isMet: "errand" in stored ? stored.errand[0] <= STORED_BYTES_MAX : undefined,
      },
    ];
  });

/** @type {(setting: Setting) => Promise<Row[]>} */
export const wide = (setting) =>
  withContenders(setting.names, byName(setting.model), async (contenders) => {
    const times = await race(setting, contenders, WIDE);
    const peaks = await sampleInTurn(setting.names, 1, async (name) => peakBytes(await contenders[name].workerPid()));
    return [
      compared("200 agents of 10 steps, 200 ms a call", times, duration, 1.25),
      compared("Peak memory of the process that runs those agents", peaks, megabytes, 2),
    ];
  });
