import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { CONTENDERS } from "./contenders/index.js";
import { describeMachine } from "./machine.js";
import { Model } from "./model/model.js";
import { duration, table } from "./report.js";
import { batch } from "./scenarios/batch.js";
import { cells } from "./scenarios/cells.js";
import { commands } from "./scenarios/commands.js";
import { opening } from "./scenarios/console.js";
import { crash } from "./scenarios/crash.js";
import { crowd } from "./scenarios/crowd.js";
import { growth } from "./scenarios/growth.js";
import { guard } from "./scenarios/guard.js";
import { layouts } from "./scenarios/layouts.js";
import { mistakes } from "./scenarios/mistakes.js";
import { reuse } from "./scenarios/reuse.js";
import { audit, manyRows } from "./scenarios/rows.js";
import { scale } from "./scenarios/scale.js";
import { long, short, tls, wide } from "./scenarios/steps.js";
import { sync } from "./scenarios/sync.js";

const SCENARIOS = {
  tls: { measure: tls, repeat: 3 },
  short: { measure: short, repeat: 11 },
  long: { measure: long, repeat: 5 },
  wide: { measure: wide, repeat: 5 },
  crash: { measure: crash, repeat: 3 },
  commands: { measure: commands, repeat: 21, isErrandsAlone: true },
  sync: { measure: sync, repeat: 5, isErrandsAlone: true },
  scale: { measure: scale, repeat: 3, isErrandsAlone: true },
  crowd: { measure: crowd, isErrandsAlone: true },
  guard: { measure: guard, isErrandsAlone: true },
  growth: { measure: growth, repeat: 1, isErrandsAlone: true },
  reuse: { measure: reuse, repeat: 3, isErrandsAlone: true },
  layouts: { measure: layouts, isErrandsAlone: true },
  batch: { measure: batch, isErrandsAlone: true },
  rows: { measure: manyRows, isErrandsAlone: true },
  audit: { measure: audit, repeat: 9, isErrandsAlone: true },
  mistakes: { measure: mistakes, isErrandsAlone: true },
  cells: { measure: cells, isErrandsAlone: true },
  console: { measure: opening, repeat: 5, isErrandsAlone: true },
};

const USAGE = `npm run bench -- [SCENARIO…] [--only CONTENDER,…] [--repeat N]
Scenarios: ${Object.keys(SCENARIOS).join(", ")}
Contenders: ${Object.keys(CONTENDERS).join(", ")}`;

const NOT_SYNCED =
  "Outside the scenario sync, NATS does not sync each write to disk, so a power cut can lose what it has acknowledged. " +
  "DBOS by default waits for PostgreSQL to sync; with commits not synced, it does not.";

/** @returns {{ scenarios: string[], wanted: string[], repeat?: number }} */
function readArguments() {
  try {
    const options = { only: { type: "string" }, repeat: { type: "string" } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const scenarios = positionals.length > 0 ? positionals : Object.keys(SCENARIOS);
    const wanted = [...new Set(values.only?.split(",") ?? Object.keys(CONTENDERS))];
    for (const name of scenarios) if (!Object.hasOwn(SCENARIOS, name)) throw new Error(`No scenario is "${name}".`);
    for (const name of wanted) if (!Object.hasOwn(CONTENDERS, name)) throw new Error(`No contender is "${name}".`);
    if (!/^[1-9]\d*$/.test(values.repeat ?? "1")) throw new Error("--repeat takes a whole number, from 1.");
    return { scenarios, wanted, repeat: values.repeat && Number(values.repeat) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

const { scenarios, wanted, repeat } = readArguments();
const [load] = loadavg();
const [names, rows, notes, repeats] = [[], [], [], []];

const hasPeers = scenarios.some((scenario) => !SCENARIOS[scenario].isErrandsAlone);
for (const name of wanted.filter((name) => hasPeers || name === "errand")) {
  try {
    await CONTENDERS[name].prepare?.();
    names.push(name);
  } catch (error) {
    notes.push(`Skipped ${name}: ${error.message}`);
    console.error(notes.at(-1));
  }
}

const model = await Model.start();
for (const scenario of scenarios) {
  const { measure, isErrandsAlone, ...defaults } = SCENARIOS[scenario];
  if (isErrandsAlone && !names.includes("errand")) continue;
  const setting = { model, names, repeat: defaults.repeat && (repeat ?? defaults.repeat) };
  const began = performance.now();
  console.error(scenario);
  try {
    rows.push(...(await measure(setting)));
    repeats.push(`${scenario} ${setting.repeat ?? 1}`);
  } catch (error) {
    notes.push(`The scenario ${scenario} failed: ${error.message}`);
    console.error(notes.at(-1));
    process.exitCode = 1;
  }
  console.error(`  took ${duration(performance.now() - began)}`);
}

const tables = Object.values(Object.groupBy(rows, ({ cells }) => Object.keys(cells).join() === "errand")).map(table);
const method = `Times are medians, and a range is that of the ratio within each round. Repeats: ${repeats.join(", ")}. The load average at the start was ${load.toFixed(1)}.`;
const report = [...tables, ...notes, NOT_SYNCED, method, await describeMachine(names)];
process.stdout.write(`${report.join("\n\n")}\n`, () => process.exit());
