import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../test/support/project.ts";
import { readPipeline } from "./pipeline.ts";
import { LoadedTask } from "./task.ts";

function folderWith(pipeline) {
  const folder = mkdtempSync(join(tmpdir(), "errand-pipeline-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, {
    "task.yaml": pipeline,
    "t/task.yaml": { goal: "Go.", inputs: ["in.txt"], output: { file: "out.json" }, limits: { steps: 3 } },
    "chat/task.yaml": { goal: "Talk." },
  });
  return folder;
}

const after = (stage) => ({ task: "t", inputs: { "in.txt": { stage } } });

test.each([
  [{ a: after("b"), b: after("c"), c: after("b") }, /stages.c.inputs.in.txt.stage: .*cycle.*: b needs c needs b\./],
  [{ a: after("a") }, /cycle.*: a needs a\./],
  [{ extract: { task: "t" }, b: after("extrat") }, /task.yaml:\d+: .*no stage extrat. The nearest is extract/],
  [{ b: after("constructor") }, /no stage constructor/],
  [{ a: { task: "chat" }, b: after("a") }, /stages.a.task: .*has no `output`/],
  [{ a: { task: "." } }, /stages.a.task: that is a pipeline/],
  [{ a: { task: "nowhere" } }, /stages.a.task: There is no/],
  [{ a: { task: "t", inputs: { "in.txt": "../*" } } }, /leads outside/],
  [{ "../a": { task: "t" } }, /name a stage with letters/],
  [{}, /at least one stage/],
])("refuses the stages %j", async (stages, message) => {
  await expect(readPipeline(folderWith({ stages }), {})).rejects.toThrow(message);
});

test("a stage takes the limits that its task leaves open, and an --input that it reads from a file", async () => {
  const folder = folderWith({ limits: { steps: 9, time: "5m" }, stages: { b: after("a"), a: { task: "t" } } });
  const { stages } = await readPipeline(folder, { input: ["in.txt=/data/in.txt"] });
  expect(stages.map(({ name, set, given }) => [name, set, given.inputs])).toEqual([
    ["a", ['limits.time="5m"'], { "in.txt": "/data/in.txt" }],
    ["b", ['limits.time="5m"'], {}],
  ]);
  await expect(readPipeline(folder, { input: ["other=/data"] })).rejects.toThrow(/no stage reads a file by that name/);
  await expect(LoadedTask.load(folder)).rejects.toThrow(/this is a pipeline/);
});
