import { join } from "node:path";
import { Child } from "../child.js";
import { Stack } from "../contenders/stack.js";
import { marker, now, playName } from "../model/play.js";
import { duration, grown, megabytes } from "../report.js";

const MARKS = [1000, 10_000];
/** The heap is read this often on the way to a mark. Its lowest reading is the nearest to what is really kept. */
const READINGS = 20;
const RUNS_A_READING = 16;
const LEVEL = 1.25;

/**
 * @param {Child} client
 * @param {number} runs
 * @param {string} metrics the guard's address
 * @returns {Promise<{ heap: number, resident: number }>} bytes, after that many more runs
 */
async function memoryAfter(client, runs, metrics) {
  const began = now();
  await client.call("run", runs - READINGS * RUNS_A_READING);
  const memory = { heap: Infinity, resident: 0 };
  for (let reading = 0; reading < READINGS; reading++) {
    await client.call("run", RUNS_A_READING);
    const text = await (await fetch(metrics)).text();
    const gauge = (name) => Number(new RegExp(`^${name}\\S* (\\S+)$`, "m").exec(text)[1]);
    memory.heap = Math.min(memory.heap, gauge("nodejs_heap_size_used_bytes"));
    memory.resident = gauge("process_resident_memory_bytes");
  }
  console.error(`  ${runs} runs: ${duration(now() - began)}`);
  return memory;
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function guard({ model }) {
  const play = { name: playName(), parent: [{ text: "Done." }] };
  const stack = await Stack.start(model.url);
  stack.write("task.yaml", JSON.stringify({ name: "bench", goal: marker(play.name, "parent") }));
  const client = await Child.bundled(join(import.meta.dirname, "guard-client.js"), stack);
  let [early, late] = [];
  try {
    const { metrics } = await stack.service("host-guard");
    await model.perform(play, async () => {
      early = await memoryAfter(client, MARKS[0], metrics);
      late = await memoryAfter(client, MARKS[1] - MARKS[0], metrics);
    });
  } finally {
    await client.kill();
    await stack.close();
  }
  const span = `from ${MARKS.map((runs) => runs.toLocaleString("en")).join(" to ")} finished runs`;
  return [
    grown(`The guard's heap, ${span}`, early.heap, late.heap, megabytes, LEVEL),
    grown(`The guard's resident memory, ${span}`, early.resident, late.resident, megabytes, LEVEL),
  ];
}
