import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import pMap from "p-map";
import { chromium } from "playwright-core";
import { ROOT } from "../../packages/launcher/src/launch.js";
import { which } from "../../packages/launcher/src/programs.js";
import { Stack } from "../contenders/stack.js";
import { median } from "../measure.js";
import { marker, now, playName } from "../model/play.js";
import { duration, grown } from "../report.js";
import { FILE, reading, TEXT } from "../work.js";

const RUNS = 10_000;
const SHAPE = { agents: 200, steps: 25 };
const RATIO_MAX = 3;
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/**
 * A page is open once it has painted something that matches `ready`.
 * @typedef {{ stack: Stack, route: string, ready: string }} Place
 */

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {string} ready
 * @returns {Promise<number>} milliseconds by the browser's clock, in a new profile
 */
async function timeToOpen(browser, url, ready) {
  const page = await browser.newPage();
  await page.goto(url, { waitUntil: "commit" });
  const ms = await page.evaluate(async (selector) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (!document.querySelector(selector)) await frame();
    await frame();
    await new Promise((painted) => setTimeout(painted));
    return performance.now();
  }, ready);
  await page.close();
  return ms;
}

/**
 * Opens a place in a console that has only just started, and again once that has read every run.
 * @param {import("playwright-core").Browser} browser
 * @param {Place} place
 * @returns {Promise<{ first: number, again: number, whole: number }>}
 */
async function visit(browser, { stack, route, ready }) {
  const env = { ...process.env, ERRAND_URL: undefined, ERRAND_HOME: stack.home };
  const args = [join(ROOT, "bin/errand.js"), "console", "--json"];
  const server = spawn(process.execPath, args, { cwd: stack.folder, env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
    const began = now();
    const first = await timeToOpen(browser, `${url}#${route}`, ready);
    const list = url.replace("/?", "/api/inbox?");
    while (!(await (await fetch(list)).json()).isWhole) await new Promise((later) => setTimeout(later, 100));
    const whole = now() - began;
    return { first, whole, again: await timeToOpen(browser, `${url}#${route}`, ready) };
  } finally {
    server.kill();
    await once(server, "close");
  }
}

/**
 * Stores a finished run again and again under new ids, as the guard would. Making them all would take minutes.
 * @param {Stack} stack
 * @param {{ id: string }} summary
 * @returns {Promise<void>}
 */
async function multiply({ home }, summary) {
  const { Bus, Catalog, Journal } = await import("../../packages/bus/src/index.ts");
  const { Home } = await import("../../packages/stack/src/home.ts");
  const bus = await Bus.connect(new Home(home).address("host-guard"), "host-guard");
  const commits = await Array.fromAsync(new Journal(bus, summary.id).read(), ({ commit }) => commit);
  const whole = { ...commits[0], events: commits.flatMap(({ events }) => events) };
  const catalog = new Catalog(bus);
  const store = async (_, index) => {
    const id = `copy${index}`;
    await catalog.add(id);
    await new Journal(bus, id).append(whole, 0);
    await catalog.markEnded({ ...summary, id }, false);
  };
  await pMap(Array.from({ length: RUNS - 1 }), store, { concurrency: 64 });
  await bus.close();
}

/**
 * @param {import("../model/model.js").Model} model
 * @param {Stack[]} stacks three, with no runs yet
 * @returns {Promise<Record<string, Place>>}
 */
async function fill(model, [small, many, large]) {
  const jobs = join(ROOT, "examples/jobs");
  const demo = await small.command("run", jobs, "--replay", join(jobs, "recording.json"));

  const short = { name: playName(), parent: [{ text: "Done." }] };
  await model.perform(short, async () => multiply(many, await many.run({ goal: marker(short.name, "parent") })));

  const play = reading(SHAPE);
  let wide;
  large.write(FILE, TEXT);
  await model.perform(play, async () => {
    wide = await large.run({ goal: marker(play.name, "parent"), inputs: [FILE] });
  });

  const list = (stack, rows) => ({ stack, route: "/", ready: `.runs tbody tr:nth-child(${rows})` });
  const run = (stack, { id, agents }) => ({
    stack,
    route: `/runs/${id}`,
    ready: `main:has(.timeline tbody tr:nth-child(${agents.length})) .multiples svg`,
  });
  return { demoList: list(small, 1), list: list(many, 50), demoRun: run(small, demo), run: run(large, wide) };
}

/** @type {(setting: Pick<import("../measure.js").Setting, "model" | "repeat">) => Promise<import("../report.js").Row[]>} */
export async function opening({ model, repeat }) {
  const executablePath = which("chromium");
  if (!executablePath) throw new Error("It needs chromium on PATH.");
  const browser = await chromium.launch({ executablePath, args: QUIET });
  const stacks = [];
  const samples = { demoList: [], list: [], demoRun: [], run: [] };
  try {
    while (stacks.length < 3) stacks.push(await Stack.start(model.url));
    const places = await fill(model, stacks);
    for (let round = 0; round < repeat; round++) {
      for (const name of Object.keys(samples)) samples[name].push(await visit(browser, places[name]));
      const latest = Object.entries(samples).map(([name, all]) => `${name} ${duration(all[round].first)}`);
      console.error(`  ${latest.join(", ")}`);
    }
  } finally {
    await browser.close();
    for (const stack of stacks) await stack.close();
  }
  const of = (name, when) => median(samples[name].map((sample) => sample[when]));
  const rows = (title, base, name) => [
    grown(`${title}, in a console that has just started`, of(base, "first"), of(name, "first"), duration, RATIO_MAX),
    grown(`${title}, opened again`, of(base, "again"), of(name, "again"), duration, RATIO_MAX),
  ];
  return [
    ...rows("The list of 10,000 runs against the demo's", "demoList", "list"),
    { figure: "Until the totals count all 10,000", cells: { errand: duration(of("list", "whole")) } },
    ...rows("A run of 200 workers and 5,000 steps against the demo's", "demoRun", "run"),
  ];
}
