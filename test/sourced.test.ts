import { describe, expect, test } from "vitest";
import { cards, jobsOf, MISTAKES, page } from "../packages/checks/test/layouts.ts";
import { connect } from "../packages/sdk/src/errand.js";
import { flawsOf, useConsole } from "./support/browser.ts";
import { lacks } from "./support/deploy/programs.ts";
import { call, FLAT, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const jobs = jobsOf(1);
const files = page(cards(jobs));
const submit = (records) => [
  call("write_file", { path: "out.json", content: JSON.stringify(records) }),
  call("submit"),
];
const taskWith = (check, more) => ({ inputs: ["page.html"], output: { file: "out.json", checks: [check] }, ...more });

test("a swap is refused, and the mended output comes with its sources and its assurance", async () => {
  const { run, errand, sent, folder } = await project({
    task: taskWith({ sourced: ["title", "pay", "url"] }),
    files,
    script: steps({ strong: [submit(MISTAKES["swapped pay"](jobs)), submit(jobs)] }),
  });
  const { json } = await run();
  const assurance = {
    proven: ["title, pay and url are sourced, and complete."],
    unproven: ["`firm` and `city` were not checked."],
  };
  expect(json).toMatchObject({ status: "accepted", repairs: 1, assurance });
  expect(sent("strong")[1].last).toMatch(/record 7: title is from item 7 and pay from item 9/);
  expect((await errand("show", json.id)).stdout).toMatch(/Proven +title, pay.*\nUnproven +`firm`/);

  const start = files["page.html"].indexOf(jobs[0].title);
  const { json: sources } = await errand("result", json.id, "--sources", "--json");
  expect(sources[0]).toEqual({
    record: 1,
    field: "title",
    file: "page.html",
    start,
    end: start + jobs[0].title.length,
  });
  await using library = await connect({ home, url: "" });
  expect(await (await library.get(json.id)).sources()).toEqual(sources);
  writeFiles(folder, { "mine.json": jobs });
  expect((await errand("check", ".", "mine.json", "--sources", "--json")).json).toEqual(sources);
  expect((await errand("check", ".", "mine.json", "--json")).json).toMatchObject({ ok: true, assurance });
});

test("under grounded, `check` recommends sourced, and a script does not serve a page that has changed", async () => {
  const code = (selector) => `
    const $ = require("cheerio").load(fs.readFileSync("page.html", "utf8"));
    const read = (li) => ({ title: $(li).find("a").text(), firm: $(li).find("${selector}").first().text() });
    fs.writeFileSync("out.json", JSON.stringify($(".job").toArray().map(read)));`;
  const selectors = ["span:not(.badge)", ".firm"];
  const { run, errand, events } = await project({
    task: taskWith({ grounded: ["title", "firm"] }, { reuse: "drift", strategy: "solo" }),
    files: {
      ...files,
      "same.html": page(cards(jobsOf(2)), { aside: "<p>An advert" })["page.html"],
      "changed.html": files["page.html"].replaceAll("<h3>", '<span class="flag">Hot</span><h3>'),
    },
    script: () => ({
      calls: [
        call("write_file", { path: "x.js", content: code(selectors.shift()) }),
        call("run_code", { path: "x.js" }),
        call("submit", { script: "x.js" }),
      ],
      usage: FLAT,
    }),
  });
  expect((await errand("check", ".")).stdout).toContain("`sourced: [title, firm]`");
  const on = async (file) => (await run("--input", `page.html=${file}`)).json;
  expect([(await on("page.html")).reused, (await on("same.html")).reused]).toEqual([false, true]);
  const changed = await on("changed.html");
  expect(changed).toMatchObject({ status: "accepted", reused: false });
  expect((await events(changed.id)).find(({ type }) => type === "reuse.missed").problems).toEqual([
    like(/another layout. record 1, firm: "Hot"/),
  ]);
});

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  const { visit } = useConsole(home);

  test("choosing a cell of the output shows its place in the source, marked", async () => {
    const { run } = await project({
      task: taskWith({ sourced: ["title", "pay"] }),
      files,
      script: steps({ strong: [submit(jobs)] }),
    });
    const { page, see } = await visit(`/runs/${(await run()).json.id}/output`);
    await see("title and pay are sourced, and complete.");
    await page.getByRole("button", { name: `${jobs[6].pay}` }).press("Enter");
    expect(await page.locator("mark").innerText()).toBe(jobs[6].pay.toLocaleString("en-US"));
    expect(await page.getByLabel("Source of the chosen value").innerText()).toContain(`>${jobs[6].title}</a>`);
    expect(await flawsOf(page)).toEqual([]);
  });

  test("a value from a tool's result shows its place there", async () => {
    const found = jobs.map(({ title, city }) => ({ title, city }));
    const { run } = await project({
      task: { tools: ["board"], output: { file: "out.json", checks: [{ sourced: ["title", "city"] }] } },
      config: { tools: { board: { module: "./board.js" } } },
      files: {
        "board.js": `import { tool } from "errand";
          export const list = tool({ needsApproval: false, execute: () => (${JSON.stringify(found)}) });`,
      },
      script: steps({ strong: [[call("list")], submit(found)] }),
    });
    const { page, see } = await visit(`/runs/${(await run()).json.id}/output`);
    await page.getByRole("button", { name: jobs[3].title }).click();
    await see("list#1.json");
    expect(await page.locator("mark").innerText()).toBe(jobs[3].title);
  });
});
