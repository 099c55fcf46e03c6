import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { listRuns } from "../packages/app/src/list.ts";
import { RunIndex } from "../packages/app/src/watch/run-index.ts";
import { Bus, Catalog, Group, keepSpend } from "../packages/bus/src/index.ts";
import { spendView } from "../packages/console/src/views/spend.ts";
import { Config, STREAMS } from "../packages/protocol/src/index.ts";
import { Home } from "../packages/stack/src/home.ts";
import { ANSWER, ANSWER_TASK, call, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();
const PATIENTLY = { timeout: 60_000, interval: 100 };

test.each([
  ["30d", undefined],
  ["2555 days", undefined],
  [30, /with its unit/],
  ["0d", /keep every run/],
  ["6 months", /with its unit/],
  ["6M", /would mean minutes/],
])("retention: %s", (retention, refusal) => {
  const { error } = Config.safeParse({ retention });
  expect(error?.issues.map(({ message }) => message)).toEqual(refusal && [expect.stringMatching(refusal)]);
});

test("old runs go, except those that a person or a driver will take further, and their spend stays", async () => {
  const { errand, run, folder } = await project({
    task: ANSWER_TASK,
    files: {
      "in/a.txt": "a",
      "in/b.txt": "bb",
      "asks.yaml": { goal: "Ask about the longer page.", ...ANSWER_TASK },
      "mounted.yaml": { goal: "Do it.", inputs: { app: { path: "app", mount: ["lib"] } }, ...ANSWER_TASK },
      "app/main.js": "export {};",
      "app/lib/a.js": "export {};",
    },
    script: steps({
      strong: [({ first }) => (/Ask.*\b2 bytes/s.test(first) ? [call("ask", { question: "Well?" })] : ANSWER)],
    }),
  });
  await errand("up");
  const each = async (task: string) =>
    (await errand("run", task, "--each", "page=in/*.txt", "--json")).stdout.trim().split("\n").map(JSON.parse);
  const [asking, driven, { json: mounted }] = await Promise.all([
    each("asks.yaml"),
    each("task.yaml"),
    errand("run", "mounted.yaml", "--json"),
  ]);
  const { json: stopped } = await run("--set", "limits.usd=0.000001");
  expect(
    [mounted, stopped, ...asking]
      .map(({ status }) => status)
      .sort()
      .join(),
  ).toBe("accepted,accepted,stopped,waiting");

  const [bus, guards] = await Promise.all(
    ["client", "host-guard"].map((role) => Bus.connect(new Home(home).address(role), role)),
  );
  onTestFinished(() => Promise.all([bus.close(), guards.close()]));
  const index = new RunIndex(bus);
  const spend = async () => JSON.stringify(spendView(await index.look(), await index.pastSpend(), {}), toNanos);
  const left = async () => (await new Catalog(bus).summarized()).sort();
  const idsOf = (runs) => runs.map(({ id }) => id).sort();
  const mounts = async () =>
    (await guards.manager.streams.info(STREAMS.files.name, { subjects_filter: "errand.files._mounts.>" })).state
      .subjects;
  const spent = await spend();
  expect([JSON.parse(spent).real.totals.usd, await mounts()]).toEqual([15e6, expect.any(Object)]);

  // This is what a removal leaves when it is cut off after counting the run.
  const summary = await new Catalog(bus).summary(mounted.id);
  await keepSpend(guards, [summary]);
  const { heartbeat } = await Group.open(bus, driven[0].batch);
  await heartbeat.beat(process.pid, 3600_000);
  writeFiles(folder, {
    "errand.yaml": { ...parse(readFileSync(join(folder, "errand.yaml"), "utf8")), retention: "1s" },
  });
  await errand("up");
  await expect.poll(left, PATIENTLY).toEqual(idsOf([...asking, ...driven]));
  expect(await mounts()).toBeUndefined();

  await heartbeat.end();
  await expect.poll(left, PATIENTLY).toEqual(idsOf(asking));
  const hasOutputs = (id: string): boolean => existsSync(join(home, "outputs", id));
  await expect
    .poll(() => [mounted.id, driven[0].batch, asking[0].batch].map(hasOutputs), PATIENTLY)
    .toEqual([false, false, true]);
  expect((await errand("resume", driven[0].batch)).stdout).toContain("2 removed");

  // A slow guard may count a run that another has removed by then.
  await keepSpend(guards, [summary]);
  await new Catalog(guards).trim(Date.now());
  expect(idsOf(await Array.fromAsync(listRuns(bus)))).toEqual(idsOf(asking));
  const byName = (view: string) =>
    JSON.parse(view, (_, value) => value?.toSorted?.((a, b) => a.name.localeCompare(b.name)) ?? value);
  expect(byName(await spend())).toEqual(byName(spent));
});

const toNanos = (key: string, value: unknown): unknown =>
  /usd/i.test(key) && typeof value === "number" ? Math.round(value * 1e9) : value;
