// Runs a saved script and a task's checks over pages with no bus, journal or command. It is bundled before it runs.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as cheerio from "cheerio";
import pMap from "p-map";
import check from "../../examples/jobs/check.js";
import { examine } from "../../packages/checks/src/examine.ts";
import { Judge } from "../../packages/checks/src/index.ts";
import { localFiles } from "../../packages/protocol/src/index.ts";
import { Sandbox } from "../../packages/sandbox/src/index.ts";
import { LoadedTask } from "../../packages/task/src/index.ts";
import { answer, settingsOfChild } from "../child.js";

const { folder, script, atOnce } = settingsOfChild();
const { job, hidden } = await LoadedTask.load(folder);
const { output } = job;
const extract = new Function("require", "fs", script);
const sandbox = new Sandbox({ lazy: true });
// On a busy machine, threads that start together can pass the usual deadline.
const judge = new Judge(sandbox, { deadlineMs: 120_000 });

/**
 * Trusting the script: one process, and one cheerio that stays warm from page to page.
 * @param {string} page
 * @returns {Promise<string>}
 */
async function plain(page) {
  let text;
  extract(() => cheerio, { readFileSync: () => page, writeFileSync: (_, written) => (text = written) });
  const inputs = [{ path: "page.html", text: page }];
  const examined = await examine({ output, candidate: { path: output.file, text }, inputs, toolUses: [] });
  const problems = examined.problems ?? check({ output: examined.value, inputs: { "page.html": page } });
  if (problems.length > 0) throw new Error(problems[0]);
  return text;
}

/**
 * As the validator does it: the script and the hidden check each in a new isolate.
 * @param {string} page
 * @returns {Promise<string>}
 */
async function sandboxed(page) {
  const inputs = localFiles([["page.html", page]]);
  const { changes } = await sandbox.run({ path: "extract.js", code: script, files: inputs });
  const candidate = { path: output.file, text: changes.get(output.file) };
  const { verdict } = await judge.judge({ output, candidate, inputs, hidden: (ref) => hidden.get(ref) });
  if (verdict.kind !== "passed") throw new Error(JSON.stringify(verdict));
  return candidate.text;
}

const overPages = (work, concurrency) => async (paths) => {
  mkdirSync(join(folder, "direct"), { recursive: true });
  const one = async (path, index) =>
    writeFileSync(join(folder, "direct", `${index}.json`), await work(readFileSync(join(folder, path), "utf8")));
  await pMap(paths, one, { concurrency });
};

answer({ plain: overPages(plain, 1), sandboxed: overPages(sandboxed, atOnce) });
