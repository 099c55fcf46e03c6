import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { publicData } from "../../test/support/data.ts";
import { dice } from "../../test/support/dice.ts";
import { startModelServer } from "../../test/support/model-server.ts";
import { Stack } from "../contenders/stack.js";
import { median } from "../measure.js";
import { largestDuring } from "../memory.js";
import { duration, times } from "../report.js";

const SIZES = { small: 25_000, large: 100_000 };
const WORKERS = 4;
const BYTES_MAX = 2 ** 30;
const KILLED = ["worker", "host-guard", "validator", "worker"];
const AUDIT = { audit: { agree: 0.9, confidence: 0.95 } };
const PATTERNS = [
  { name: "97%", wrong: 3, most: 0.17 },
  { name: "85%, each wrong answer being one of ten categories", wrong: 15, among: 10, most: 0.5 },
  { name: "50%, at random", wrong: 50, most: 1.15 },
];

/**
 * A stack whose strong model costs ten times as much as its cheap model.
 * @template T
 * @param {(row: { row: number }, model: string) => string} categoryOf
 * @param {(stack: Stack, requests: object[]) => Promise<T>} act
 * @returns {Promise<T>}
 */
async function withStack(categoryOf, act) {
  const server = await startModelServer(({ first, model }) => {
    const rows = first.split("\n").flatMap((line) => (line.startsWith('{"row":') ? JSON.parse(line) : []));
    const answers = rows.map((row) => ({ row: row.row, label: categoryOf(row, model) }));
    return { calls: [{ name: "answer", arguments: { rows: answers } }] };
  });
  const stack = await Stack.start(`${server.url}/v1`, { workers: WORKERS, concurrency: 32 });
  const named = (model, input) => ({
    provider: "openai-compatible",
    model,
    baseUrl: `${server.url}/v1`,
    price: { input, output: 5 * input },
  });
  const models = { strong: named("strong", 0.1), cheap: named("cheap", 0.01) };
  const pools = { general: { model: "cheap", concurrency: 32 } };
  stack.write("errand.yaml", JSON.stringify({ models, parent: { model: "strong" }, pools }));
  return act(stack, server.requests).finally(() => stack.close().then(() => server.close()));
}

const taskOf = (categories, checks) => ({
  goal: "Give each ticket its category.",
  rows: { from: "tickets.csv", columns: ["text"] },
  output: {
    file: "labelled.csv",
    schema: { type: "object", properties: { label: { enum: categories } }, required: ["label"] },
    checks,
  },
});

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export function manyRows() {
  const categories = ["card", "transfer", "other"];
  let onRow = () => {};
  const categoryOf = ({ row }) => {
    onRow(row);
    return categories[row % categories.length];
  };
  return withStack(categoryOf, async (stack) => {
    async function run(size) {
      const line = (_, index) =>
        `${index + 1},"I ordered card ${index} over a week ago, and it has not arrived yet."\n`;
      stack.write("tickets.csv", `id,text\n${Array.from({ length: size }, line).join("")}`);
      const began = performance.now();
      const { rows: figures } = await stack.run(taskOf(categories, [AUDIT]));
      if (figures.done !== size) throw new Error(`${figures.done} of ${size} rows were answered.`);
      return performance.now() - began;
    }
    const small = await run(SIZES.small);
    let large;
    const { bytes } = await largestDuring([process.pid, await stack.supervisor()], [process.pid], async () => {
      large = await run(SIZES.large);
    });

    const processes = await stack.command("ps");
    const victims = KILLED.map(
      (name) =>
        processes.splice(
          processes.findIndex(({ service }) => service === name),
          1,
        )[0],
    );
    const killed = new Set();
    onRow = (row) => {
      const victim = victims[Math.floor((row * (victims.length + 1)) / SIZES.large) - 1];
      if (victim && killed.size < killed.add(victim).size) process.kill(victim.pid, "SIGKILL");
    };
    const withKills = await run(SIZES.large);

    const [few, many] = Object.values(SIZES).map((size) => size.toLocaleString("en-US"));
    const growth = large / small / (SIZES.large / SIZES.small);
    return [
      {
        figure: `Time for a row among ${many}, against a row among ${few}; ${WORKERS} workers`,
        cells: { errand: `${times(growth)} (${duration(large)} and ${duration(small)})` },
        target: "at most 1.25×",
        isMet: growth <= 1.25,
      },
      {
        figure: `Largest process for ${many} rows`,
        cells: { errand: `${Math.round(bytes / 2 ** 20)} MB` },
        target: "under 1 GB",
        isMet: bytes < BYTES_MAX,
      },
      {
        figure: `Time for ${many} rows with ${killed.size} processes killed, against none`,
        cells: { errand: times(withKills / large) },
      },
    ];
  });
}

/** @type {(setting: import("../measure.js").Setting) => Promise<import("../report.js").Row[]>} */
export async function audit({ repeat }) {
  const folder = publicData("tickets");
  if (!folder) return [];
  const text = readFileSync(join(folder, "banking77-test.csv"), "utf8");
  const truth = parse(text, { columns: true }).map(({ category }) => category);
  const categories = [...new Set(truth)];
  let cheap = truth;
  return withStack(
    ({ row }, model) => (model === "strong" ? truth : cheap)[row - 1],
    async (stack) => {
      stack.write("tickets.csv", text);
      const { usd: byStrong } = await stack.run({ ...taskOf(categories, []), strategy: "solo" });
      const results = [];
      for (const { name, wrong, among = categories.length, most } of PATTERNS) {
        const ratios = [];
        for (let seed = 1; seed <= repeat; seed++) {
          const roll = dice(seed);
          const otherThan = (right) => categories.slice(0, among).filter((one) => one !== right)[roll(among - 1)];
          cheap = truth.map((right) => (roll(100) < wrong ? otherThan(right) : right));
          ratios.push((await stack.run(taskOf(categories, [AUDIT]))).usd / byStrong);
        }
        const [low, high] = [Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2));
        results.push({
          figure: `Scripted cost of an audited table, against the strong model on every row; the cheap model agrees on ${name}`,
          cells: { errand: `${times(median(ratios))} (${low} to ${high})` },
          target: `at most ${most}×`,
          isMet: median(ratios) <= most,
        });
      }
      return results;
    },
  );
}
