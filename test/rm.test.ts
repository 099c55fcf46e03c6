import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pMap from "p-map";
import { expect, test } from "vitest";
import { listRuns } from "../packages/app/src/list.ts";
import { getRun } from "../packages/app/src/run.ts";
import { startFleet } from "./support/fleet.ts";
import { ANSWER, ANSWER_TASK, call, FLAT, gate, steps, useHome, writeFiles } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { home, project } = useHome();
const MB = 2 ** 20;
const noise = (bytes) => randomBytes(bytes / 2).toString("hex");
const busBytes = () => bytesIn(join(home, "bus"));
const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .reduce((sum, entry) => sum + (entry?.isFile() ? entry.size : 0), 0);

test("a run goes with its space, its neighbours and what it stored stay, and its key starts afresh", async () => {
  const { run, errand, folder, server } = await project({
    task: { inputs: ["page.txt"], memory: "kept", output: { file: "out.json", store: { table: "rows", key: "n" } } },
    files: { "page.txt": noise(MB) },
    script: () => ({
      calls: [
        call("write_file", { path: "memory/note.md", content: "Remember." }),
        call("write_file", { path: "out.json", content: `[{"n":${server.requests.length}}]` }),
        call("submit"),
      ],
    }),
  });
  const neighbour = (await run()).json;
  const before = busBytes();
  writeFiles(folder, { "page.txt": noise(3 * MB) });
  const { id } = (await run("--id", "key")).json;
  expect([busBytes() - before > 3 * MB, existsSync(join(home, "outputs", id))]).toEqual([true, true]);

  expect(await errand("rm", "key", "nothing")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no run nothing/),
  });
  expect((await errand("rm", "key", id, "--json")).json).toEqual({ removed: [id], running: [] });
  expect(busBytes() - before).toBeLessThan(MB / 10);
  expect(existsSync(join(home, "outputs", id))).toBe(false);
  const [runs, result, memory] = await Promise.all([
    errand("runs", "--json"),
    errand("result", neighbour.id),
    errand("memory", "read", "kept", "note.md"),
  ]);
  expect([runs.json.map((one) => one.id), result.json]).toEqual([[neighbour.id], [{ n: 1 }]]);
  expect(memory.stdout).toContain("Remember.");

  expect((await run("--id", "key")).json).toMatchObject({ id, status: "accepted", agents: [{ steps: 1 }] });
  using database = new DatabaseSync(join(home, "results.db"));
  expect(database.prepare("SELECT n FROM rows").all()).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
});

test("removing nine runs in ten shrinks the journal on disk, and the rest survive a crash of NATS", async () => {
  const fleet = await startFleet({ script: () => ({ text: noise(MB / 4), calls: [call("list_files")], usage: FLAT }) });
  await fleet.serveAll("host-guard", "parent");
  const finish = async (index) => {
    const { handle, done } = await fleet.run(
      { limits: { steps: 1 } },
      {},
      { labels: { fate: index % 10 ? "goes" : "stays" } },
    );
    await done();
    return handle;
  };
  const handles = await pMap(Array(70).keys(), finish, { concurrency: 4 });
  const before = bytesIn(join(fleet.folder, "n0"));

  const removal = await fleet.command("rm", "--label", "fate=goes").done;
  expect(removal).toMatchObject({ code: 0, stdout: "Removed 63 runs.\n", stderr: "" });
  expect(bytesIn(join(fleet.folder, "n0"))).toBeLessThan(0.75 * before);

  await fleet.nats[0].kill();
  await fleet.nats[0].start().ready;
  const bus = await fleet.client();
  const kept = handles.filter((_, index) => index % 10 === 0);
  for (const { id, state } of kept) expect((await getRun(bus, id)).state).toEqual(state);
  expect(await Array.fromAsync(listRuns(bus))).toHaveLength(kept.length);
});

test.skipIf(QUICK)("by label, a waiting run goes with its question, and a running one stays", async () => {
  const held = gate();
  const { run, errand } = await project({
    script: steps({
      strong: [({ first }) => (first.includes("Hold") ? held.pass() : [call("ask", { question: "Who?" })])],
    }),
  });
  const labels = ["--label", "site=old", "--label", "kind=a"];
  const [waiting, running, other] = (
    await Promise.all([run(...labels), run(...labels, "--detach", "--set", "goal=Hold"), run("--label", "site=old")])
  ).map(({ json }) => json.id);

  const { code, json, stderr } = await errand("rm", ...labels, "--json");
  expect([code, json]).toEqual([1, { removed: [waiting], running: [running] }]);
  expect(stderr).toContain(`errand cancel ${running}`);
  const [inbox, shown, bare] = await Promise.all([errand("inbox", "--json"), errand("show", waiting), errand("rm")]);
  expect([inbox.json.map((item) => item.run), shown.code, bare.code]).toEqual([[other], 2, 2]);
});

test("a batch's id stands for its runs and its outputs, and only its key starts a removed run again", async () => {
  const { errand, server } = await project({
    task: ANSWER_TASK,
    files: { "a.txt": "a", "b.txt": "b" },
    script: steps({ strong: [ANSWER] }),
  });
  const begin = () => errand("run", ".", "--each", "page=*.txt", "--id", "both", "--json");
  const { stdout } = await begin();
  const items = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  await errand("rm", items[0].id);
  const resumed = await errand("resume", "both");
  expect([resumed.code, server.requests.length]).toEqual([0, 2]);
  expect(resumed.stdout).toMatch(/accepted: 2 items.*1 removed/);
  expect((await begin()).stderr).toContain("pays again for 1 run");
  expect(server.requests).toHaveLength(3);

  const outputs = join(home, "outputs", items[0].batch);
  expect(existsSync(outputs)).toBe(true);
  expect((await errand("rm", items[0].batch, "--json")).json.removed.sort()).toEqual(items.map(({ id }) => id).sort());
  expect(existsSync(outputs)).toBe(false);
});
