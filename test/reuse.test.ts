import { expect, test } from "vitest";
import { abilities } from "../packages/sandbox/src/native/abilities.ts";
import { call, DONE, FLAT, steps, useHome, writeFiles } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const lacksPython = (await abilities()).lacks.python;

const page = (tag, ...names) => names.map((name) => `<li><${tag}>${name}</${tag}></li>`).join("");
const scriptFor = (tag) => `
  const $ = require("cheerio").load(fs.readFileSync("page.html", "utf8"));
  fs.writeFileSync("out.json", JSON.stringify($("li").toArray().map((li) => ({ name: $(li).find("${tag}").text() || null }))));`;
const makes = (path, content) => [call("write_file", { path, content }), call("run_code", { path })];
const task = (reuse) => ({
  reuse,
  inputs: ["page.html"],
  output: { file: "out.json", checks: [{ count: { selector: "li" } }, { grounded: "name" }] },
});

test("a script is paid for once a layout, even when eight runs meet a change together", async () => {
  const { run, errand, folder, server } = await project({
    task: { ...task("{labels.site}"), strategy: "solo" },
    files: { "page.html": page("b", "a"), "second.html": page("b", "b", "c") },
    script({ step, last }) {
      if (step === 1) return { calls: [call("read_file", { path: "page.html" })], usage: FLAT };
      const tag = last.match(/<li><(\w)>/)[1];
      return { calls: [...makes("x.js", scriptFor(tag)), call("submit", { script: "x.js" })], usage: FLAT };
    },
  });
  const on = (file, ...more) => run("--label", "site=shop", "--input", `page.html=${file}`, ...more);
  expect((await on("page.html")).json).toMatchObject({ status: "accepted", reused: false, usd: 0.006, warnings: [] });
  expect((await on("second.html")).json).toMatchObject({
    status: "accepted",
    reused: true,
    usd: 0,
    output: { records: 2 },
  });

  // The old script still finds each item here, and every name is null, which the checks let through.
  const changed = Array.from({ length: 8 }, (_, index) => `new${index}.html`);
  writeFiles(folder, Object.fromEntries(changed.map((file) => [file, page("i", file)])));
  const batch = await run("--label", "site=shop", "--each", "page.html=new*.html");
  const ended = batch.stdout
    .trim()
    .split("\n")
    .map(JSON.parse)
    .sort((a, b) => a.item.localeCompare(b.item));
  expect(ended.map(({ status, reused }) => `${status} ${reused}`).sort()).toEqual([
    "accepted false",
    ...Array(7).fill("accepted true"),
  ]);
  expect((await errand("result", ended[7].id, "--json")).json).toEqual([{ name: "new7.html" }]);
  expect((await on("page.html")).json.reused).toBe(true);
  expect(server.requests).toHaveLength(4);

  const [newer, older] = (await errand("scripts", "list", "shop", "--json")).json;
  expect((await errand("scripts", "read", "shop", older.id)).stdout).toBe(scriptFor("b"));
  expect((await errand("scripts", "rm", "shop", older.id, "--json")).json.deleted).toEqual([older.id]);
  expect((await errand("scripts", "list", "shop", "--json")).json).toEqual([newer]);
  expect((await on("page.html")).json.reused).toBe(false);
});

test("of the scripts that pass, the one that finds most serves, and a field that none finds gets a warning", async () => {
  const tags = ["i", "u"];
  const item = (tag) => `<li><b>a</b><${tag}>$1</${tag}></li>`;
  const code = (tag) => scriptFor("b").replace("({ name:", `({ pay: $(li).find("${tag}").text() || null, name:`);
  const { run, errand } = await project({
    task: { ...task("fullest"), strategy: "solo" },
    files: {
      "page.html": item("i").repeat(20),
      "u20.html": item("u").repeat(20),
      "i.html": item("i"),
      "s.html": item("s"),
    },
    script: () => ({ calls: [...makes("x.js", code(tags.shift())), call("submit", { script: "x.js" })] }),
  });
  const on = async (file) => (await run("--input", `page.html=${file}`)).json;
  expect([(await on("page.html")).reused, (await on("u20.html")).reused]).toEqual([false, false]);
  const { id, ...summary } = await on("i.html");
  expect(summary).toMatchObject({ reused: true, warnings: [] });
  expect((await errand("result", id, "--json")).json).toEqual([{ name: "a", pay: "$1" }]);
  expect(await on("s.html")).toMatchObject({ reused: true, warnings: [like(/found no pay/)] });
});

test.skipIf(lacksPython || QUICK)("a worker's Python script is kept, and never serves an empty result", async () => {
  const python = `import json, bs4
json.dump([{"name": b.text} for b in bs4.BeautifulSoup(open("page.html"), "html.parser").select("b")], open("out.json", "w"))`;
  const { run, server } = await project({
    task: task("python"),
    files: { "page.html": page("b", "a"), "other.html": page("b", "z"), "none.html": "<p>Nothing today</p>" },
    script: steps({
      strong: [[call("delegate", { task: "t" })], [call("submit", { path: "w1/out.json", script: "w1/x.py" })]],
      cheap: [[...makes("x.py", python), ...DONE]],
    }),
  });
  await run();
  expect((await run("--input", "page.html=other.html")).json).toMatchObject({ status: "accepted", reused: true });
  expect(server.requests).toHaveLength(3);
  expect((await run("--input", "page.html=none.html")).json).toMatchObject({
    reused: false,
    warnings: [like(/empty output/), like(/output is empty/)],
  });
});

test("a script that does not give the accepted output is not kept, and weak checks get a warning", async () => {
  const byHand = call("write_file", { path: "out.json", content: '[{"name":"a"}]' });
  const { run, errand } = await project({
    task: task("by hand"),
    files: { "page.html": page("b", "a") },
    script: steps({
      strong: [
        [...makes("x.js", scriptFor("u")), byHand, call("submit", { script: "y.js" })],
        [call("submit", { script: "x.js" })],
      ],
    }),
  });
  expect((await run()).json).toMatchObject({
    status: "accepted",
    repairs: 0,
    warnings: [like(/x.js does not give the accepted/)],
  });
  expect(await errand("scripts", "read", "by hand")).toMatchObject({ code: 2 });
  expect((await errand("check", ".")).stderr).toBe("");
  expect((await errand("check", ".", "--set", "output.checks=[{count: {min: 1}}]")).stderr).toMatch(
    /too weak.*selector.*grounded/,
  );
});

test("an input that is misnamed, or a selector that matches nothing, is pointed out before any spend", async () => {
  const { run, errand, server } = await project({
    task: { ...task("misnamed"), goal: "List what is on page.html." },
    files: { "page.html": "<p>None</p>" },
  });
  expect(await run("--each", "page=*.html")).toMatchObject({ code: 2, stderr: like(/--each page.html=GLOB/) });
  expect(await run("--each", "page.html=a.html", "b.html")).toMatchObject({ code: 2, stderr: like(/in quotes/) });
  expect(await errand("check", ".")).toMatchObject({ code: 0, stderr: like(/li matches nothing/) });
  expect(server.requests).toEqual([]);
});
