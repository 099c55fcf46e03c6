import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { generate } from "../../../examples/jobs/generate.js";
import { workspace } from "../test/support.ts";
import { Sandbox } from "./index.ts";

const sandbox = new Sandbox({ timeMs: 100_000 });
afterAll(() => sandbox.close());

const EXTRACT = String.raw`
  const $ = cheerio.load(fs.readFileSync("page.html", "utf8"));
  const clean = (node) => $(node).text().replace(/\s+/g, " ").trim();
  const jobs = $("#results .job-card").toArray().map((card) => ({
    title: clean($(".job-title", card)),
    company: clean($(".company", card)),
    location: clean($(".location", card)),
    salary: clean($(".salary", card)) || null,
    tags: $(".tags li", card).toArray().map(clean),
    url: $(".job-title a", card).attr("href"),
  }));
  JSON.stringify({ jobs, cards: $(".job-card").length });`;

test.each([1, 2, 99])("a script extracts the jobs of the example board with seed %i", async (seed) => {
  const { html, jobs } = generate(seed);
  const { output } = await sandbox.run({ code: EXTRACT, files: workspace({ "page.html": html }) });
  expect(JSON.parse(output)).toEqual({ jobs, cards: 21 });
  expect(new Set(jobs.map(({ url }) => url)).size).toBe(20);
  expect(Math.round(html.length / 10_000)).toBe(50);
});

test("the example's page is the one that seed 1 gives", () => {
  const page = readFileSync(new URL("../../../examples/jobs/page.html", import.meta.url), "utf8");
  expect(page === generate(1).html).toBe(true);
});
