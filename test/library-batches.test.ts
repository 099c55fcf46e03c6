import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { connect } from "../packages/sdk/src/errand.js";
import { ANSWER_TASK, call, FLAT, gate, KEY, useHome } from "./support/project.ts";

const { home, project } = useHome();
const files = { "pages/1.txt": "1", "pages/2.txt": "2", "pages/3.txt": "3" };
const statuses = ({ runs }) => runs.map(({ status }) => status);

/** The model reads its item and the shared input, if there is one, and submits both numbers. */
async function connected({ beforeAnswer = async (_) => {}, task = ANSWER_TASK } = {}) {
  async function script({ step, results }) {
    const read = (path) => call("read_file", { path });
    if (step === 1) return { calls: [read("n.txt"), read("shared.txt")], usage: FLAT };
    const numbers = results.flatMap((text) => text.match(/^\d+$/m) ?? []).map(Number);
    await beforeAnswer(numbers[0]);
    return { calls: [call("write_file", { path: "out.json", content: `[${numbers}]` }), call("submit")], usage: FLAT };
  }
  const made = await project({ task, files, script });
  vi.stubEnv("TEST_KEY", KEY);
  const open = async () => {
    const errand = await connect({ home, config: join(made.folder, "errand.yaml"), url: "" });
    onTestFinished(() => errand.close());
    return errand;
  };
  return { ...made, command: made.errand, open, errand: await open(), each: { "n.txt": join(made.folder, "pages") } };
}

test("a batch gives each item as it ends, with its typed value, and list() finds its runs", async () => {
  const held = gate();
  const { errand, folder, command } = await connected({ beforeAnswer: (n) => n === 1 && held.pass() });
  const paths = ["1", "2", "absent"].map((name) => join(folder, `pages/${name}.txt`));
  const schema = z.array(z.number().transform((n) => -n));
  const batch = await errand.startBatch(
    { name: "negate", goal: "Copy n.txt.", output: { file: "out.json", schema } },
    {
      each: { "n.txt": paths },
      inputs: { "shared.txt": { content: "7" } },
      labels: { team: "a" },
      id: "typed",
      out: join(folder, "out"),
    },
  );
  const items = [];
  for await (const item of batch.items()) if (items.push(item)) held.open();
  expect(items.map(({ item, status, value }) => [item, status, value])).toEqual([
    [paths[1], "accepted", [-2, -7]],
    [paths[0], "accepted", [-1, -7]],
    [paths[2], "failed", undefined],
  ]);
  expect(await batch.result()).toMatchObject({ status: "failed", runs: [items[1], items[0], items[2]] });
  expect(await batch.show()).toEqual((await command("show", "typed", "--json")).json);
  expect(readFileSync(join(folder, "out/1.txt/out.json"), "utf8")).toBe("[1,7]");

  const single = await errand.start(folder, { labels: { team: "a" }, set: { "limits.steps": 1 } });
  await single.result();
  const ids = async (filter) => (await errand.list(filter)).map(({ id }) => id).sort();
  const ofBatch = [items[0].id, items[1].id].sort();
  expect(await errand.list()).toEqual((await command("runs", "--json")).json);
  for (const filter of [{ batch: batch.id }, { batch: "typed" }, { task: "negate", status: "accepted" }])
    expect(await ids(filter)).toEqual(ofBatch);
  expect(await ids({ labels: { team: "a" }, status: ["stopped", "failed"] })).toEqual([single.id]);
  expect(await ids({ limit: 1 })).toEqual([single.id]);
  expect(await ids({ labels: { team: "a", item: "none" } })).toEqual([]);
});

test("a batch outlives its connection, and goes on past its budget and its items' limits", async () => {
  const { errand, open, folder, each } = await connected();
  const { id } = await errand.startBatch(folder, { each, id: "short", budget: 0, set: { "limits.steps": 1 } });
  await errand.close();

  const batch = await (await open()).getBatch("short");
  expect(await batch.result()).toMatchObject({ id, status: "stopped", reason: "budget", usd: 0 });
  await batch.resume({ budget: 5 });
  expect((await batch.result()).runs.map(({ reason }) => reason)).toEqual(["steps", "steps", "steps"]);
  await batch.resume({ limits: { steps: 2, time: "10m" } });
  const items = await Array.fromAsync(batch.items());
  expect(items.map(({ value }) => value).sort()).toEqual([[1], [2], [3]]);
  expect(await batch.show()).toMatchObject({ status: "accepted", budgetUsd: 5, usd: 0.018 });
});

test("giving up on a batch leaves it going, and a cancel ends it for good", async () => {
  const held = gate();
  const { errand, folder, each } = await connected({ beforeAnswer: (n) => n === 2 && held.pass() });
  const batch = await errand.startBatch(folder, { each, concurrency: 1 });
  await held.reached;
  for await (const { value } of batch.items()) {
    expect(value).toEqual([1]);
    break;
  }
  const patience = new AbortController();
  const waiting = [
    batch.result({ signal: patience.signal }),
    Array.fromAsync(batch.items({ signal: patience.signal })),
  ];
  patience.abort("enough");
  expect((await Promise.allSettled(waiting)).map(({ reason }) => reason)).toEqual(["enough", "enough"]);
  expect(statuses(await batch.show())).toEqual(["accepted", "running", "queued"]);

  expect(statuses(await batch.cancel())).toEqual(["accepted", "cancelled", "cancelled"]);
  await batch.resume();
  expect(await batch.result()).toMatchObject({ status: "cancelled", counts: { accepted: 1, cancelled: 2 } });
});

test("bad usage of a batch or a list throws before any spend", async () => {
  const { errand, folder, each, server } = await connected();
  const long = { "long.txt": { content: "a ".repeat(300_000) } };
  const mistakes = [
    [() => errand.startBatch(folder), /takes the options { each,/],
    [() => errand.startBatch(folder, {}), /each: it is missing/],
    [() => errand.startBatch(folder, { each: {} }), /each: name one input/],
    [() => errand.startBatch(folder, { each: { a: [] } }), /each.a: /],
    [() => errand.startBatch(folder, { each: { a: join(folder, "*.pdf") } }), /nothing matches/],
    [() => errand.startBatch(folder, { each, budget: -1 }), /budget: /],
    [() => errand.startBatch(folder, { each, concurrency: 0.5 }), /concurrency: /],
    [() => errand.startBatch(folder, { each, inputs: long }), /512 KB. Put long text in a file/],
    [() => errand.startBatch({ gaol: "Do it." }, { each }), /Did you mean "goal"/],
    [() => errand.getBatch("nothing"), /There is no batch nothing/],
    [() => errand.list({ label: {} }), /"label" is none of them/],
    [() => errand.list({ status: "acepted" }), /"acepted" is not.*accepted/],
  ];
  for (const [mistake, pattern] of mistakes)
    await expect(mistake()).rejects.toMatchObject({ code: "ERRAND_USAGE", message: expect.stringMatching(pattern) });
  expect(server.requests).toEqual([]);
});
