import { expect, test } from "vitest";
import { call, DONE, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);
const write = (path, content) => call("write_file", { path, content });

test("a model must remove a row above the header, a person is told of it, and both hear of an empty field", async () => {
  const table = "title,pay\nCook,\n";
  const { run, errand, sent } = await project({
    task: {
      inputs: ["a.txt"],
      output: { file: "out.csv", checks: [{ grounded: "title" }], store: { table: "jobs", key: "title" } },
    },
    files: { "a.txt": "Cook", "mine.csv": `INVENTED,9\n${table}` },
    script: steps({ strong: [`INVENTED,9\n${table}`, table].map((text) => [write("out.csv", text), call("submit")]) }),
  });
  const empty = like(/^No record has a value for pay/);
  expect((await run()).json).toMatchObject({ status: "accepted", repairs: 1, warnings: [empty] });
  expect(sent("strong")[1].last).toMatch(/line 1, above the header, holds "INVENTED,9"/);
  expect((await errand("check", ".", "mine.csv", "--json")).json).toMatchObject({
    ok: true,
    records: 1,
    warnings: [like(/^mine.csv: line 1, .*INVENTED,9.*skipped/), empty],
  });
});

test.each([
  [[{ script: "check.js" }], {}, /w1\/out.json was not checked: the task has only hidden checks/],
  [[{ unique: "a" }, { script: "check.js" }], {}, /passes, with 1 record. \(Checks run: unique; not the hidden checks/],
  [[{ unique: "a" }], { schema: { type: "array" } }, /\(Checks run: your schema; not the task's checks/],
])("a parent is told which checks a worker's file has met: %#", async (checks, brief, told) => {
  const { run, sent } = await project({
    task: { output: { file: "out.json", checks } },
    files: { "check.js": "export default () => []" },
    script: steps({
      strong: [[call("delegate", { task: "t", ...brief })], [call("submit", { path: "w1/out.json" })]],
      cheap: [[write("out.json", '[{"a":1}]'), ...DONE]],
    }),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("strong")[1].last).toMatch(told);
});
