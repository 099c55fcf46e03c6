import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { generate } from "../examples/jobs/generate.js";
import { call, KEY, ROOT, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { home, project } = useHome();
const EXAMPLE = join(ROOT, "examples/jobs");
const { html, jobs } = generate(1);

const extractor = (selector) => `
  import fs from "node:fs";
  import * as cheerio from "cheerio";
  const $ = cheerio.load(fs.readFileSync("page.html", "utf8"));
  const tidy = (node) => node.text().replace(/\\s+/g, " ").trim();
  const jobs = $("${selector}").toArray().map((card) => ({
    title: tidy($(card).find("h3")), company: tidy($(card).find(".company")), location: tidy($(card).find(".location")),
    salary: tidy($(card).find(".salary")) || null, tags: $(card).find("li").toArray().map((li) => tidy($(li))),
    url: $(card).find("h3 a").attr("href"),
  }));
  fs.writeFileSync("jobs.json", JSON.stringify(jobs));
  console.log(jobs.length);`;

const usage = { uncachedInput: 1000, cacheRead: 200, cacheWrite: 300, output: 100, reasoning: 40 };
const priced = { input: 2, output: 10, cacheRead: 0.5, cacheWrite: 3 };
const report = call("report", { status: "done", summary: "WORKER-SUMMARY", files: ["jobs.json"] });

const script = steps({
  strong: [
    { text: "PARENT-THOUGHT", calls: [call("delegate", { task: "Extract the jobs." })], usage },
    { calls: [call("submit", { path: "w1/jobs.json" })], usage },
    { calls: [call("delegate", { worker: "w1", task: "Leave out the promoted card." })], usage },
    { calls: [call("submit", { path: "w1/jobs.json" })], usage },
  ],
  cheap: [
    {
      text: "WORKER-THOUGHT",
      calls: [call("search", { pattern: "job-card" }), call("read_file", { path: "page.html" })],
    },
    [call("run_code", { code: extractor(".job-card") }), report],
    [call("run_code", { code: extractor("#results .job-card") }), report],
  ],
});

async function jobsProject(models) {
  const made = await project({ script, models });
  cpSync(EXAMPLE, made.folder, { recursive: true });
  return made;
}

test("the example's page is its generator's", () => {
  expect(readFileSync(join(EXAMPLE, "page.html"), "utf8")).toBe(html);
});

test.each([
  ["anthropic", "openai"],
  ["openai", "openai-compatible"],
  ["openai-compatible", "anthropic"],
])("a parent on %s has a worker on %s extract, repair and deliver", async (strong, cheap) => {
  const { run, sent, folder, server } = await jobsProject({
    strong: { provider: strong, price: priced },
    cheap: { provider: cheap },
  });
  const { code, json } = await run("--out", "out", "--label", "site=board");

  expect(json).toMatchObject({ task: "jobs", status: "accepted", reason: null, repairs: 1, labels: { site: "board" } });
  expect(json).toMatchObject({ replayed: false, reused: false, output: { file: "jobs.json", records: 20 } });
  expect(code).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, "out/jobs.json"), "utf8"))).toEqual(jobs);
  using database = new DatabaseSync(join(home, "results.db"));
  expect(
    database
      .prepare("SELECT title FROM jobs")
      .all()
      .map(({ title }) => title),
  ).toEqual(jobs.map(({ title }) => title));

  // A parent's call is 1000 × 2 + 200 × 0.5 + 300 × 3 + 100 × 10 millionths of a dollar.
  expect(json).toMatchObject({ usd: 0.0169, unconfirmedUsd: 0 });
  expect(json.agents).toMatchObject([
    { id: "parent", role: "parent", model: `${strong}/strong`, status: "done", steps: 4, usd: 0.016 },
    { id: "w1", role: "worker", pool: "general", model: `${cheap}/cheap`, status: "done", steps: 3, usd: 0.0009 },
  ]);
  expect(json.agents[0].tokens).toEqual({
    uncachedInput: 4000,
    cacheRead: 800,
    cacheWrite: 1200,
    output: 400,
    reasoning: 160,
  });

  const bodies = (model) => sent(model).map(({ body }) => JSON.stringify(body));
  expect(bodies("strong").join()).not.toContain("WORKER-THOUGHT");
  expect(bodies("cheap").join()).not.toMatch(/PARENT-THOUGHT|saved job board/);
  expect(sent("strong")[1].last).toMatch(/w1\/jobs\.json fails.*21.*WORKER-SUMMARY/);
  expect(sent("strong")[2].last).toMatch(/Not accepted.*21.*20/s);
  expect(bodies("cheap")[2]).toContain("WORKER-THOUGHT");
  for (const body of [...bodies("strong"), ...bodies("cheap")]) expect(body.length).toBeLessThan(30_000);
  // Under 2,000 tokens at three and a half characters a token, the task and its skill included.
  for (const model of ["strong", "cheap"]) expect(bodies(model)[0].length).toBeLessThan(7000);
  expect(server.requests.every(({ headers }) => JSON.stringify(headers).includes(KEY))).toBe(true);
});

test("every request can be rebuilt from the journal, and no key is kept anywhere", async () => {
  const { run, sent, errand, folder } = await jobsProject({ strong: { provider: "anthropic" } });
  const { json } = await run("--record", "recording.json");

  for (const [agent, model, step] of [
    ["parent", "strong", 4],
    ["w1", "cheap", 3],
  ]) {
    const rebuilt = await errand("log", json.id, "--agent", agent, "--step", `${step}`, "--request");
    expect(rebuilt.json).toEqual(sent(model)[step - 1].body);
    expect(rebuilt.code).toBe(0);
  }
  const kept = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(kept.some(({ parentPath }) => parentPath.includes("ERRAND_JOURNAL"))).toBe(true);
  for (const path of [join(folder, "recording.json"), ...kept.map(({ parentPath, name }) => join(parentPath, name))]) {
    expect(readFileSync(path).includes(KEY), path).toBe(false);
  }
});

test.skipIf(QUICK)(
  "a recording replays with no model, on whatever the inputs are now, and says when it is left",
  async () => {
    const { run, errand, server, folder } = await jobsProject();
    const live = (await run("--record", "recording.json")).json;
    const calls = server.requests.length;

    const replayed = (await run("--replay", "recording.json")).json;
    expect(replayed).toMatchObject({
      status: "accepted",
      replayed: true,
      usd: live.usd,
      agents: live.agents,
      warnings: [],
    });

    const other = generate(2);
    writeFileSync(join(folder, "other.html"), other.html);
    const moved = (await run("--replay", "recording.json", "--input", "page.html=other.html")).json;
    expect(moved.warnings.join()).toContain("left the recording");
    expect((await errand("result", moved.id)).json).toEqual(other.jobs);

    const stricter = await errand("run", ".", "--replay", "recording.json", "--set", "output.checks.0.count.min=25");
    expect(stricter.stdout).toMatch(/stopped \(provider\).*left its recording/s);
    expect(stricter.code).toBe(1);
    expect(server.requests).toHaveLength(calls);
  },
);
