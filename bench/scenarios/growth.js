import { Stack } from "../contenders/stack.js";
import { median } from "../measure.js";
import { largestDuring } from "../memory.js";
import { marker, now, playName } from "../model/play.js";
import { duration, grown, megabytes } from "../report.js";
import { PAGES, SIZES } from "./sizes.js";

const FACTOR = 10;

/**
 * One whole `errand run`, on a new stack. The upload and the checks are outside the model's view, so this alone is
 * timed around the command.
 * @param {import("../model/model.js").Model} model
 * @param {(typeof SIZES)[number]} sized
 * @param {number} size
 * @returns {Promise<{ ms: number, bytes: number, checkBytes?: number }>} `checkBytes` is the peak of `errand check`
 */
async function runWhole(model, { title, make }, size) {
  const name = playName();
  const { files, task, script, records, answer } = make(size, name);
  const stack = await Stack.start(model.url);
  try {
    for (const [path, text] of files) stack.write(path, text);
    const services = await stack.command("ps");
    let [result, ms] = [];
    const run = async () => {
      const began = now();
      result = await stack.run({ goal: marker(name, "parent"), ...task });
      ms = now() - began;
    };
    const pids = [...services.map(({ pid }) => pid), process.pid];
    const { bytes, pid } = await largestDuring(pids, [process.pid, model.pid], () =>
      model.perform({ name, ...script }, run),
    );
    if (result.output?.records !== records) throw new Error(`${result.output?.records} records came of ${records}.`);
    const largest = services.find((one) => one.pid === pid)?.service ?? "the command or a sandbox";
    console.error(`  ${title}, ${size}: ${duration(ms)}, ${megabytes(bytes)} in ${largest}`);
    if (answer === undefined) return { ms, bytes };
    stack.write("answer.json", answer);
    const check = () => stack.command("check", "task.yaml", "answer.json");
    return { ms, bytes, checkBytes: (await largestDuring([process.pid], [process.pid, model.pid], check)).bytes };
  } finally {
    await stack.close();
  }
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function growth({ model, repeat }) {
  const rows = [];
  for (const sized of SIZES) {
    const { title, size } = sized;
    const [tenths, wholes] = [[], []];
    for (let round = 0; round < repeat; round++) {
      tenths.push(await runWhole(model, sized, size / FACTOR));
      wholes.push(await runWhole(model, sized, size));
    }
    const medians = (key) => [tenths, wholes].map((runs) => median(runs.map((run) => run[key])));
    rows.push(
      grown(`${title}: time`, ...medians("ms"), duration, FACTOR),
      grown(`${title}: peak memory of the largest process`, ...medians("bytes"), megabytes, FACTOR),
    );
  }
  for (const sized of PAGES) {
    const { title, size, most } = sized;
    const runs = [];
    for (let round = 0; round < repeat; round++) runs.push(await runWhole(model, sized, size));
    for (const [key, words] of Object.entries({ bytes: "a run's largest process", checkBytes: "`errand check`" })) {
      const peak = median(runs.map((run) => run[key]));
      const [figure, target] = [`${title}: peak memory of ${words}`, `at most ${megabytes(most)}`];
      rows.push({ figure, cells: { errand: megabytes(peak) }, target, isMet: peak <= most });
    }
  }
  return rows;
}
