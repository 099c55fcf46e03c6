import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ANSWER_TASK, call, FLAT, gate, useHome, writeFiles } from "./support/project.ts";

const { project } = useHome();

const lines = ({ stdout }) => stdout.trim().split("\n").map(JSON.parse);
const states = (runs) => runs.map(({ item, status, reason }) => [item, status, reason].filter(Boolean).join(" "));

const stage = (name, more = {}) => ({ ...ANSWER_TASK, goal: `Stage ${name}.`, strategy: "solo", ...more });

/** a and b read a file, and c reads them both. Each stage's model adds 1 to the sum of what it reads. */
async function diamond({ before = () => {}, limits, b = {} } = {}) {
  const asked = [];
  async function script({ step, last, body }) {
    const name = JSON.stringify(body).match(/Stage (\w)/)[1];
    if (step === 1) return { calls: [call("search", { pattern: "\\[\\d+\\]" })], usage: FLAT };
    asked.push(name);
    const sum = [...last.matchAll(/\[(\d+)\]/g)].reduce((total, [, digits]) => total + Number(digits), 1);
    const content = (await before(name, step)) ?? `[${sum}]`;
    return { calls: [call("write_file", { path: "out.json", content }), call("submit")], usage: FLAT };
  }
  const stages = {
    c: { task: "c/", inputs: { "a.json": { stage: "a" }, "b.json": { stage: "b" } } },
    a: { task: "a/", inputs: { "n.json": "ten.json" } },
    b: { task: "b/" },
  };
  const files = {
    "task.yaml": { name: "sums", limits, stages },
    "ten.json": "[10]",
    "a/task.yaml": stage("a"),
    "b/task.yaml": stage("b", { inputs: ["n.json"], ...b }),
    "b/n.json": "[100]",
    "c/task.yaml": stage("c", { inputs: ["a.json", "b.json"] }),
  };
  return { asked, ...(await project({ files, script })) };
}

describe("a pipeline", () => {
  test("runs stages side by side, feeds each what it needs, and replays", async () => {
    // Neither a nor b gets its reply until both have asked.
    const gates = { a: gate(), b: gate() };
    void Promise.all([gates.a.reached, gates.b.reached]).then(() => [gates.a.open(), gates.b.open()]);
    const { run, errand, folder, server } = await diamond({
      before: (name) => gates[name]?.pass(),
      limits: { usd: 2 },
    });

    const done = await run("--out", "out", "--record", "replies");
    expect(done.code).toBe(0);
    expect(readFileSync(join(folder, "out/c/out.json"), "utf8")).toBe("[113]");
    const shown = (await errand("show", lines(done)[0].batch, "--json")).json;
    expect(shown).toMatchObject({ task: "sums", status: "accepted", items: 3, usd: 0.018, budgetUsd: 2 });
    expect(states(shown.runs)).toEqual(["a accepted", "b accepted", "c accepted"]);

    const replayed = await errand("run", ".", "--replay", "replies");
    expect(replayed.stdout).toMatch(/3 stages, 3 accepted\nReplayed cost: \$0.0180 of \$2/);
    expect(server.requests).toHaveLength(6);

    // Any accepted run's output can be an input, and the stage's task can run alone.
    const alone = await errand("run", "b", "--input", `n.json=run:${shown.runs[2].id}`, "--out", "alone");
    expect([alone.code, readFileSync(join(folder, "alone/out.json"), "utf8")]).toEqual([0, "[114]"]);
    expect((await errand("check", "b", "--input", "n.json=run:nothing")).stderr).toMatch(/n.json.*no such run/);
  });

  test("holds back only what needs a rejected stage, and never runs an accepted stage again", async () => {
    const { run, errand, folder, asked } = await diamond({
      before: (name, step) => (name === "b" ? (step === 2 ? '["wrong"]' : "[5]") : undefined),
      b: { limits: { repairs: 0 } },
    });
    const done = await run();
    const { batch } = lines(done)[0];
    const shown = (await errand("show", batch, "--json")).json;
    expect([done.code, shown.status]).toEqual([1, "rejected"]);
    expect(states(shown.runs)).toEqual(["a accepted", "b rejected repairs", "c queued blocked"]);
    expect(done.stderr).toMatch(/c +blocked +It needs an accepted output from b/);
    expect((await errand("check", "b", "--input", `n.json=run:${shown.runs[1].id}`)).stderr).toMatch(/is rejected/);

    writeFiles(folder, { "a/task.yaml": stage("a", { inputs: ["gone.json"] }) });
    expect((await errand("resume", batch, "--set", "limits.repairs=1", "--out", "out")).code).toBe(0);
    expect(readFileSync(join(folder, "out/c/out.json"), "utf8")).toBe("[17]");
    expect(asked.toSorted()).toEqual(["a", "b", "b", "c"]);
  });

  test("has one limit, which a resume raises, and one cancel", async () => {
    const held = gate();
    const { run, start, errand, server } = await diamond({
      before: (name) => (name === "b" ? held.pass() : undefined),
      limits: { usd: 0.0001 },
    });
    const { batch } = lines(await run())[0];
    expect((await errand("show", batch, "--json")).json).toMatchObject({ status: "stopped", usd: 0 });

    const resumed = start("resume", batch, "--set", "limits.usd=3");
    await held.reached;
    const cancelled = (await errand("cancel", batch, "--json")).json;
    held.open();
    expect(cancelled).toMatchObject({ status: "cancelled", budgetUsd: 3 });
    expect(cancelled.runs.slice(1).map(({ status }) => status)).toEqual(["cancelled", "cancelled"]);
    expect((await resumed.done).code).toBe(1);
    expect(JSON.stringify(server.requests)).not.toContain("Stage c");
  });

  test("checks its last stage before its first spends", async () => {
    const { run, errand, folder, server } = await diamond();
    expect((await errand("check", ".")).stdout).toBe("The pipeline sums is sound: a, b, c.\n");
    writeFiles(folder, { "c/task.yaml": stage("c", { output: { file: "out.json", schema: { type: "lsit" } } }) });
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringMatching(/Stage c: c\/task.yaml:\d+.*type/) });
    expect(server.requests).toEqual([]);
  });
});

test("--merge joins a batch's accepted records, and keeps a field of their own called item", async () => {
  const script = ({ step, last }) => ({
    usage: FLAT,
    calls:
      step === 1
        ? [call("read_file", { path: "n.txt" })]
        : [call("write_file", { path: "out.json", content: last.match(/<(.*)>/)[1] }), call("submit")],
  });
  const task = { strategy: "solo", limits: { repairs: 0 }, output: { file: "out.json", schema: { type: "array" } } };
  const files = { "p/1.txt": '<[{"item":"=nut","n":1},{"n":2}]>', "p/2.txt": "<{}>", "p/10.txt": '<[{"n":3}]>' };
  const { run, folder } = await project({ task, files, script });
  const done = await run("--each", "n.txt=p/*.txt", "--merge", "all.csv");
  expect(readFileSync(join(folder, "all.csv"), "utf8")).toBe(
    "item,item_,n\np/1.txt,'=nut,1\np/1.txt,,2\np/10.txt,,3\n",
  );
  expect(done.stderr).toContain("all.csv leaves out 1 item with no accepted output");
});
