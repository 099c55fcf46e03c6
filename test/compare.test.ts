import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "cheerio";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, start, steps, useHome, writeFiles } from "./support/project.ts";

const { project, home } = useHome();

const TASK = { ...ANSWER_TASK, limits: { repairs: 0 } };
const WRONG = [call("write_file", { path: "out.json", content: '["one"]' }), call("submit")];

const read = (...path) => readFileSync(join(...path), "utf8");
const rows = (...path) => parse(read(...path), { columns: true, bom: true });
const total = (records) => records.reduce((sum, { usd }) => sum + Number(usd), 0);

describe("a comparison", () => {
  test("charges failures and workers to the accepted results, and replays with no key", async () => {
    let solos = 0;
    const delegates = ({ tools }) => tools.some((tool) => (tool.name ?? tool) === "delegate");
    const alone = () => (++solos === 1 ? WRONG : ANSWER);
    const script = steps({
      strong: [(request) => (delegates(request) ? [call("delegate", { task: "Help." })] : alone()), ANSWER],
      cheap: [{ calls: DONE, usage: { uncachedInput: 1000, cacheRead: 3000, output: 100 } }],
    });
    const price = { input: 0.2, cacheRead: 0, output: 1 };
    const { errand, folder } = await project({ task: TASK, script, models: { cheap: { price } } });
    const args = ["compare", ".", "--vary", "strategy=solo,delegate", "--json"];

    const { code, json } = await errand(...args, "--repeat", "2", "--out", "out", "--record", "tapes");
    expect(code).toBe(0);
    expect(json.runs.map(({ labels }) => labels.strategy)).toEqual(["solo", "delegate", "solo", "delegate"]);
    expect(json.variants).toMatchObject([
      { name: "strategy=solo", accepted: 1, attempts: 2, usdPerAccepted: 0.006, medianUsd: 0.003, cacheHitRate: 0 },
      { name: "strategy=delegate", passRate: 1, usdPerAccepted: 0.0063, cacheHitRate: 0.5 },
    ]);
    expect(json).toMatchObject({ status: "finished", conclusive: false, verdict: expect.stringContaining("too few") });
    const calls = rows(folder, "out/calls.csv");
    expect(calls.filter(({ run }) => run === json.runs[1].id).map(({ agent, step }) => agent + step)).toEqual([
      "parent1",
      "w11",
      "parent2",
    ]);
    expect(total(calls)).toBeCloseTo(json.usd, 9);
    expect(total(rows(folder, "out/runs.csv"))).toBeCloseTo(0.0186, 9);

    const tape = "tapes/strategy=solo/1.json";
    writeFiles(folder, { [tape]: { ...JSON.parse(read(folder, tape)), note: "Estimated." }, "errand.yaml": {} });
    const replayed = await start([...args, "--replay", "tapes", "--out", "again"], {
      cwd: folder,
      env: { ERRAND_HOME: home },
    }).done;
    expect(replayed.json).toMatchObject({
      replayed: true,
      usd: json.usd,
      notes: expect.arrayContaining(["Estimated."]),
    });
    expect(replayed.json.variants.map(({ usdPerAccepted }) => usdPerAccepted)).toEqual([0.006, 0.0063]);
    for (const file of ["runs.csv", "calls.csv"])
      expect(rows(folder, "again", file)[0]).toMatchObject({ replayed: "true", note: "Estimated." });
    for (const file of ["report.html", "charts/cost-per-accepted.svg"])
      expect(read(folder, "again", file)).toMatch(/Replayed USD.*Estimated\.|Estimated\..*Replayed USD/s);
  });

  test("crosses its keys, keeps each variant's memory apart, and leaves text as text", async () => {
    const hostile = '=1+1</title></svg><img src=x onerror="y">&';
    const found = [];
    async function script({ step, model, results }) {
      if (step === 1) return { calls: [call("read_file", { path: "memory/note.md" })], usage: FLAT };
      found.push(results[0].includes("I was here"));
      const note = call("write_file", { path: "memory/note.md", content: "I was here" });
      if (model === "strong") return { calls: [note, ...ANSWER], usage: FLAT };
      return { calls: [note, call("write_file", { path: "out.json", content: "[{}]" }), call("submit")], usage: FLAT };
    }
    const { errand, folder } = await project({ task: { ...TASK, memory: "shared", strategy: "solo" }, script });
    const vary = ["--vary", `name=${hostile},plain`, "--vary", "parent.model=strong,cheap"];
    const { code, stdout } = await errand("compare", ".", ...vary, "--repeat", "2", "--out", "out");
    expect(code).toBe(0);
    expect(found).toEqual([false, false, false, false, true, true, true, true]);
    expect(stdout).toMatch(/name=plain,parent-model=cheap +none accepted +0 of 2/);

    const $ = load(read(folder, "out/report.html"));
    expect($("h1").text()).toContain(hostile);
    expect($("svg")).toHaveLength(5);
    expect($("script, img, link, [src], [href]")).toHaveLength(0);
    for (const name of readdirSync(join(folder, "out/charts")))
      expect(load(read(folder, "out/charts", name), { xml: true })("svg > g").text()).not.toBe("");
    expect(rows(folder, "out/runs.csv")[0].variant).toBe(`name=${hostile},parent-model=strong`);
  });

  test("reports what there is when its budget runs out, and is resumed only with the same task", async () => {
    const models = { strong: { price: { input: 0, output: 10 }, maxOutputTokens: 100 } };
    const { errand, folder, server } = await project({ task: TASK, models, script: steps({ strong: [ANSWER] }) });
    const args = ["--vary", "limits.steps=5,6", "--repeat", "2", "--budget", "0.0025", "--id", "short", "--out", "out"];
    const cut = await errand("compare", ".", ...args, "--json");
    expect(cut).toMatchObject({ code: 1, json: { status: "stopped", reason: "budget", usd: 0.002 } });
    expect(cut.json.variants).toMatchObject([
      { attempts: 1, unfinished: 1, passRate: 1 },
      { attempts: 1, unfinished: 0 },
    ]);
    expect(read(folder, "out/report.html")).toContain("not finished");

    const task = read(folder, "task.yaml");
    writeFiles(folder, { "task.yaml": task.replace("Do it.", "Do more.") });
    expect((await errand("resume", "short", "--budget", "1")).code).toBe(2);
    writeFiles(folder, { "task.yaml": task });
    expect((await errand("resume", "short", "--budget", "1")).code).toBe(0);
    expect([server.requests.length, rows(folder, "out/calls.csv").length]).toEqual([4, 4]);
  });

  test("refuses a mistake in any variant before any spend", async () => {
    const { errand, server } = await project({ task: TASK });
    const cases = [
      [["--vary", "strategy=solo,solitary"], /--vary strategy=solitary/],
      [["--vary", "worker-model=cheap,chaep"], /--vary worker-model.*chaep/],
      [["--vary", "strategy=solo", "--replay", "."], /no recording for strategy=solo/],
    ];
    for (const [args, message] of cases) {
      const { code, stderr } = await errand("compare", ".", ...args);
      expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    }
    expect(server.requests).toEqual([]);
  });
});
