import { once } from "node:events";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { prepareGroup, startGroup } from "../packages/app/src/groups/start.ts";
import { watchGroup } from "../packages/app/src/groups/watch.ts";
import { App, Session } from "../packages/app/src/index.ts";
import { ANSWER_TASK, call, cleanEnv, FLAT, gate, KEY, useHome, writeFiles } from "./support/project.ts";

const { project } = useHome();

const TASK = { ...ANSWER_TASK, goal: "Copy n.txt.", strategy: "solo", limits: { repairs: 0 } };
const EACH = ["--each", "n.txt=pages/**/*.txt"];

const lines = ({ stdout }) => stdout.trim().split("\n").map(JSON.parse);
const byItem = (done, key = "status") => Object.fromEntries(lines(done).map((line) => [line.item, line[key]]));
const pages = (...texts) => Object.fromEntries(texts.map((text, index) => [`pages/${index + 1}.txt`, `<${text}>`]));

/** A model that reads its item and submits what that says, in two calls. `before` may hold or replace the second. */
async function copying(files, { before = () => {}, task = {}, ...options } = {}) {
  const seen = [];
  async function script({ step, last }) {
    if (step === 1) return { calls: [call("read_file", { path: "n.txt" })], usage: FLAT };
    const text = last.match(/<(.*)>/)?.[1] ?? "0";
    seen.push(text);
    const calls = [call("write_file", { path: "out.json", content: `[${text}]` }), call("submit")];
    return (await before(text)) ?? { calls, usage: FLAT };
  }
  return { seen, ...(await project({ task: { ...TASK, ...task }, files, script, ...options })) };
}

/** Holds the first call for one item. */
function holding(item) {
  const held = gate();
  return { ...held, before: (text) => (text === item ? held.pass() : undefined) };
}

describe("a batch", () => {
  test("gives each item a line and a folder, and a bad item sinks no other", async () => {
    const files = { ...pages(1, '"two"'), "pages/deep/1.txt": "<3>", "pages/key.txt": `<4> ${KEY}` };
    const { run, errand, folder, seen } = await copying(files);
    symlinkSync("nowhere", join(folder, "pages/0.txt"));

    const done = await run(...EACH, "--out", "out", "--label", "site=a");
    expect(done.code).toBe(1);
    expect(byItem(done)).toEqual({
      "pages/0.txt": "failed",
      "pages/1.txt": "accepted",
      "pages/2.txt": "rejected",
      "pages/deep/1.txt": "accepted",
      "pages/key.txt": "failed",
    });
    const first = lines(done).find(({ item }) => item === "pages/1.txt");
    expect(first).toMatchObject({ usd: 0.006, labels: { site: "a" }, path: join(folder, "out/1.txt/out.json") });
    expect(readFileSync(first.path, "utf8")).toBe("[1]");
    expect(readFileSync(join(folder, "out/deep/1.txt/out.json"), "utf8")).toBe("[3]");
    expect(done.stderr).toMatch(/5\/5 done, 2 accepted, \$0.0180 spent/);
    expect(done.stderr).toMatch(/pages\/0.txt +failed .*There is no pages\/0.txt/);
    expect(done.stderr).toMatch(/pages\/2.txt +\w{12} +rejected/);
    expect(done.stderr).toMatch(/pages\/key.txt +failed .*TEST_KEY/);
    expect((await errand("show", first.batch, "--json")).json).toMatchObject({
      status: "rejected",
      items: 5,
      counts: { accepted: 2, rejected: 1, failed: 2 },
      usd: 0.018,
    });

    // The files are mended, and the rejected item is given a repair.
    rmSync(join(folder, "pages/0.txt"));
    writeFiles(folder, { "pages/0.txt": "<5>", "pages/key.txt": "<4>" });
    const resumed = await errand("resume", first.batch, "--set", "limits.repairs=1", "--json");
    expect(resumed.code).toBe(0);
    expect(lines(resumed)).toHaveLength(5);
    expect(seen.toSorted()).toEqual(['"two"', "0", "1", "3", "4", "5"]);
  });

  test("redoes nothing after a kill, and is the same batch under the same key", async () => {
    const held = holding("2");
    const { start, run, errand, server, folder } = await copying(pages(1, 2, 3), held);
    const args = [...EACH, "--id", "killed", "--concurrency", "1", "--out", "out"];
    const first = start("run", ".", ...args);
    await held.reached;
    first.child.kill("SIGKILL");
    await first.done;
    held.open();

    const again = await run(...args);
    expect(again.code).toBe(0);
    expect(Object.values(byItem(again))).toEqual(["accepted", "accepted", "accepted"]);
    expect(existsSync(join(folder, "out/2.txt/out.json"))).toBe(true);
    rmSync(join(folder, "task.yaml"));
    expect(byItem(await errand("resume", "killed", "--json"), "id")).toEqual(byItem(again, "id"));
    expect(server.requests).toHaveLength(6);
    expect(await errand("whatif", "killed")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/killed is a batch.*errand show batch-/),
    });
  });

  test("goes on when its stdout closes, and exits as it would have", async () => {
    const { start, seen } = await copying(pages(1, 2, '"three"'));
    const { child } = start("run", ".", ...EACH, "--concurrency", "1");
    child.stdout.destroy();
    const [code] = await once(child, "exit");
    expect([code, seen]).toEqual([1, ["1", "2", '"three"']]);
  });

  test("is stopped by Ctrl-C, and goes on from there", async () => {
    const held = holding("2");
    const { start, errand, seen } = await copying(pages(1, 2, 3), held);
    const { child, done } = start("run", ".", ...EACH, "--concurrency", "1", "--json");
    await held.reached;
    child.kill("SIGINT");
    const stopped = await done;
    expect(stopped.code).toBe(1);
    expect(lines(stopped)).toMatchObject([
      { status: "accepted" },
      { status: "stopped", reason: "interrupted", id: expect.any(String) },
      { status: "stopped", reason: "interrupted", id: null },
    ]);

    held.open();
    expect((await errand("resume", lines(stopped)[0].batch)).code).toBe(0);
    expect(seen).toEqual(["1", "2", "2", "3"]);
  });

  test("stays within its budget, and goes on when that is raised", async () => {
    const files = pages(1, 2, 3, 4, 5, 6, 7, 8);
    const { run, errand, server } = await copying(files, { models: { strong: { maxOutputTokens: 100 } } });
    const done = await run(...EACH, "--budget", "0.03", "--concurrency", "2");
    expect(done.code).toBe(1);
    expect(lines(done).find(({ item }) => item === "pages/8.txt")).toMatchObject({ id: null, reason: "budget" });
    expect(server.requests.length).toBeGreaterThan(0);
    expect(server.requests.length).toBeLessThanOrEqual(0.03 / 0.003);

    const [, ...advice] = done.stderr.match(/Go on +errand (resume) (batch-\w+) (--budget) (\S+)/);
    expect((await errand(...advice)).code).toBe(0);
    expect(server.requests).toHaveLength(16);
  });

  test("runs on when detached, until another process cancels it for good", async () => {
    const held = holding("2");
    const { run, errand, seen, folder } = await copying(pages(1, 2, 3), held);
    const { code, json } = await run(...EACH, "--concurrency", "1", "--detach", "--out", "out");
    expect([code, json.status]).toEqual([0, "running"]);
    await held.reached;
    expect(existsSync(join(folder, "out/1.txt/out.json"))).toBe(true);

    const cancelled = (await errand("cancel", json.id, "--json")).json;
    expect(cancelled).toMatchObject({ status: "cancelled", counts: { accepted: 1, cancelled: 2 } });
    held.open();
    const resumed = await errand("resume", json.id, "--json");
    expect([resumed.code, ...Object.values(byItem(resumed)).sort()]).toEqual([1, "accepted", "cancelled", "cancelled"]);
    expect(seen).toEqual(["1", "2"]);
  });

  test("is listed and watched through the application layer, from a folder that is not the process's", async () => {
    const { options, folder } = await copying(pages(1, 2));
    const app = new App({ cwd: folder, env: { ...cleanEnv(), ...options.env }, warn() {} });
    const prepared = await prepareGroup(app, { task: ".", work: { each: EACH[1] }, out: "out" });
    await using session = await Session.open(app);
    const { driver } = await startGroup(session, prepared);
    await driver.detach();

    const summaries = await Array.fromAsync(watchGroup(driver.group));
    expect(summaries[0].status).toBe("running");
    expect(summaries.at(-1)).toMatchObject({ status: "accepted", counts: { accepted: 2 } });
    expect(readFileSync(join(folder, "out/2.txt/out.json"), "utf8")).toBe("[2]");
  });

  test("goes past an item that waits for a person, and reads each in the task's encoding", async () => {
    const files = { ...pages(1), "pages/2.txt": Buffer.from("<café>", "latin1") };
    const { errand, run, seen } = await copying(files, {
      task: { inputs: { "n.txt": { path: "pages/1.txt", encoding: "windows-1252" } } },
      before: (text) => (text === "1" ? undefined : { calls: [call("ask", { question: "Which?" })] }),
    });
    const done = await run(...EACH);
    expect([done.code, byItem(done)]).toEqual([3, { "pages/1.txt": "accepted", "pages/2.txt": "waiting" }]);
    expect(seen).toContain("café");
    expect(done.stderr).toContain("errand inbox");
    const { batch, inbox } = (await errand("show", byItem(done, "id")["pages/2.txt"], "--json")).json;
    expect((await errand("deny", inbox[0].id)).stdout).toContain(`finish its batch: errand resume ${batch}`);
  });

  test("takes folders as items, and gives each its own patch", async () => {
    const calls = [call("edit_file", { path: "repo/x.txt", old: "old", new: "new" }), call("submit")];
    const { run } = await project({
      task: { output: { changes: ["repo/**"] } },
      files: { "repos/a/x.txt": "old a\n", "repos/b/x.txt": "old b\n" },
      script: () => ({ calls, usage: FLAT }),
    });
    const paths = byItem(await run("--each", "repo=repos/*"), "path");
    expect(readFileSync(paths["repos/a"], "utf8")).toContain("+new a");
    expect(readFileSync(paths["repos/b"], "utf8")).toContain("+new b");
  });

  test("starts no more once the provider has refused a long row of items", async () => {
    const files = pages(...Array.from({ length: 30 }, (_, index) => index));
    const { run, server } = await project({ task: TASK, files, script: () => ({ status: 401 }) });
    const done = await run(...EACH, "--concurrency", "4");
    expect(new Set(Object.values(byItem(done, "reason")))).toEqual(new Set(["provider"]));
    expect(lines(done)).toHaveLength(30);
    expect(server.requests.length).toBeLessThan(24);
  });

  test("refuses bad usage before any spend", async () => {
    const { run, server } = await copying(pages(1));
    const cases = [
      [["--each", "n.txt=nothing/*.txt"], /nothing matches/],
      [["--budget", "1"], /--budget is for a batch/],
      [[...EACH, "--out", "pages"], /--out: cannot write/],
    ];
    for (const [args, message] of cases) {
      expect(await run(...args).then(({ code, stderr }) => [code, stderr])).toEqual([
        2,
        expect.stringMatching(message),
      ]);
    }
    expect(server.requests).toEqual([]);
  });
});
