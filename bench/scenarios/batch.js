import { Stack } from "../contenders/stack.js";
import { timed } from "../cpu.js";
import { largestDuring } from "../memory.js";
import { calling, marker, playName } from "../model/play.js";
import { duration, grown, megabytes } from "../report.js";

const SIZES = [1000, 10_000];
const SCRIPT = `fs.writeFileSync("out.json", JSON.stringify([{ name: fs.readFileSync("item.txt", "utf8") }]));`;

/**
 * One batch on a new stack. Its first item pays for a script, which serves the rest.
 * @param {import("../model/model.js").Model} model
 * @param {number} size
 * @returns {Promise<{ ms: number, cpuMs: number, command: number, stack: number, resumeMs: number }>}
 */
async function runBatch(model, size) {
  const name = playName();
  const parent = [
    calling("write_file", { path: "copy.js", content: SCRIPT }),
    calling("run_code", { path: "copy.js" }),
    calling("submit", { script: "copy.js" }),
  ];
  const stack = await Stack.start(model.url);
  try {
    const output = { file: "out.json", checks: [{ count: { min: 1 } }, { grounded: "name" }] };
    stack.write("task.yaml", JSON.stringify({ goal: marker(name, "parent"), strategy: "solo", reuse: name, output }));
    for (let index = 0; index < size; index++) stack.write(`items/${index}.txt`, `Item ${index}`);
    const supervisor = await stack.supervisor();
    let run;
    let command;
    const largest = await largestDuring([supervisor], [], async () => {
      command = await largestDuring([process.pid], [process.pid, model.pid], () =>
        model.perform({ name, parent }, async () => {
          run = await timed(supervisor, () => stack.batch("run", ".", "--each", "item.txt=items", "--id", name));
        }),
      );
    });
    if (run.value.length !== size) throw new Error(`${run.value.length} results came of ${size}.`);
    const resumed = await timed(supervisor, () => stack.batch("resume", name));
    console.error(`  ${size}: ${duration(run.ms)}, ${duration(run.cpuMs)} of CPU`);
    return { ms: run.ms, cpuMs: run.cpuMs, command: command.bytes, stack: largest.bytes, resumeMs: resumed.ms };
  } finally {
    await stack.close();
  }
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function batch({ model }) {
  const [small, large] = [await runBatch(model, SIZES[0]), await runBatch(model, SIZES[1])];
  const title = `A batch, from ${SIZES.map((size) => size.toLocaleString("en")).join(" to ")} small items`;
  const row = (figure, key, show) => grown(`${title}: ${figure}`, small[key], large[key], show, SIZES[1] / SIZES[0]);
  return [
    row("time", "ms", duration),
    row("CPU", "cpuMs", duration),
    row("the command's peak memory", "command", megabytes),
    row("peak memory of the stack's largest process", "stack", megabytes),
    row("resuming it once it is over", "resumeMs", duration),
  ];
}
