import { describe, expect, test } from "vitest";
import { caseOf, judge, problems, review, run, sandbox, script } from "../test/support.ts";

const hasBash = (await sandbox.languages()).includes("bash");
const command = (text, rest) => ({ kind: "command", file: script(text).file, cwd: "", timeMs: 100_000, ...rest });
const inputs = { "repo/src/a.txt": "old\n", "repo/src/b.test.txt": "old\n", "repo/test/t.txt": "old\n" };
const task = (...checks) => ({ file: "changes.patch", changes: ["repo/src", "!**/*.test.*"], inputs, checks });
const edit = (path, from = "old") => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${from}\n+new\n`;
const add = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+new\n`;
const rename = (from, to) => `diff --git a/${from} b/${to}\nrename from ${from}\nrename to ${to}\n`;
const GOOD = edit("repo/src/a.txt");

test.each([
  [GOOD + edit("repo/test/t.txt"), /repo\/test\/t.txt may not change/],
  [edit("repo/src/b.test.txt"), /may not change/],
  [add("repo/src/../test/u.txt"), /may not change/],
  [add("repo/src/.git/config"), /may not change/],
  [rename("repo/test/t.txt", "repo/src/t.txt"), /t.txt may not change/],
  [edit("repo/src/a.txt", "other"), /does not fit/],
  [add("repo/src/a.txt"), /does not fit/],
  [add("repo/src/a.txt/b"), /both a file and a folder/],
  ["Some words.", /not a patch/],
  [`${GOOD.replace("+new", "new")}`, /cannot be read/],
  ["", /Nothing that may change has changed/],
])("refuses the patch %j", async (patch, problem) => {
  expect(await problems(patch, task())).toEqual([expect.stringMatching(problem)]);
});

test("a script gets the changed files, from a patch with any line ends", async () => {
  const check = script("export default ({ output }) => [JSON.stringify(output)]");
  const patch = GOOD + rename("repo/src/a.txt", "repo/src/c.txt");
  for (const text of [patch, patch.replaceAll("\n", "\r\n")]) {
    expect(await problems(text, task(check))).toEqual(['{"repo/src/a.txt":null,"repo/src/c.txt":"new\\n"}']);
  }
});

test("checks of records, and a cwd that is not there, are faults in the task", async () => {
  const lost = command("true", { cwd: "rep" });
  expect(await judge.review(caseOf("", task({ kind: "count" }, lost)), { elsewhere: true })).toEqual([
    { at: ["checks", 0], message: expect.stringMatching(/`count` needs `file`/) },
    { at: ["checks", 1], message: expect.stringMatching(/no folder.*nearest is repo\./) },
  ]);
  expect((await run(GOOD, task(lost))).verdict.kind).toBe("broken");
});

describe.skipIf(!hasBash)("command (skipped without bubblewrap)", () => {
  test("sees the inputs and the output file", async () => {
    const output = { file: "out.txt", inputs, checks: [command("cmp out.txt repo/src/a.txt")] };
    expect(await problems("old\n", output)).toEqual([]);
    expect(await problems("odd\n", output)).toEqual([
      expect.stringMatching(/status 1/),
      expect.stringMatching(/differ/),
    ]);
  });

  test("a failure gives a bounded tail, without the command's text", async () => {
    const text = "seq 100000\ncat /proc/$$/cmdline # SECRET-ONE\nSECRET-TWO (";
    const lines = await problems(GOOD, task(command(text, { cwd: "repo" })));
    expect(lines).toHaveLength(61);
    expect(lines.join("\n")).toMatch(/status 2.*\n100000\n.*syntax error/s);
    expect(lines.join("\n")).not.toMatch(/SECRET/);
  });

  test("running out of time is the output's fault, and a missing program the task's", async () => {
    expect(await problems(GOOD, task(command("sleep 99", { timeMs: 200 })))).toEqual([
      expect.stringMatching(/did not finish. Stopped at the time limit of 0.2 s. It printed nothing/),
    ]);
    expect(await review(task(command("no-such-runner -q"), command("if true; then :; fi")))).toEqual([
      { at: ["checks", 0], message: expect.stringMatching(/has no no-such-runner/) },
    ]);
  });
});
