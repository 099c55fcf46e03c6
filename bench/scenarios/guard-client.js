// Starts runs from one process, as a process for each would take too long. It is bundled before it runs.
import { join } from "node:path";
import pMap from "p-map";
import { submitRun } from "../../packages/app/src/start.ts";
import { Bus } from "../../packages/bus/src/index.ts";
import { Home } from "../../packages/stack/src/home.ts";
import { LoadedTask, readConfig } from "../../packages/task/src/index.ts";
import { answer, settingsOfChild } from "../child.js";

const RUNS_AT_ONCE = 16;

const { folder, home } = settingsOfChild();
const bus = await Bus.connect(new Home(home).address("client"), "client");
const { config } = await readConfig(join(folder, "errand.yaml"));
const task = await LoadedTask.load(folder);

/** @returns {Promise<void>} */
async function runOne() {
  const run = await submitRun(bus, task, { labels: {}, config, choice: {} });
  await run.settled();
  const { ending } = run.state.ended;
  if (ending.status !== "unchecked") throw new Error(`A run ended as ${JSON.stringify(ending)}.`);
}

answer({ run: async (runs) => void (await pMap(Array.from({ length: runs }), runOne, { concurrency: RUNS_AT_ONCE })) });
