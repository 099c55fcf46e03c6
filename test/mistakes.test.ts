import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWER_TASK, KEY, useHome } from "./support/project.ts";

const { home, project } = useHome();
const priced = "models:\n  a: anthropic/claude-haiku-5-5\n";

// How each kind of mistake is worded is tested beside the loader. This is that it reaches the user, and in time.
test.each([
  [
    "a misspelt key",
    { files: { "task.yaml": "goal: x\nlimits:\n  step: 3\n" } },
    [],
    /task\.yaml:3: limits\.step: .*"steps"/,
  ],
  [
    "a broken schema",
    { task: { output: { file: "a.json", schema: "s.json" } }, files: { "s.json": '{\n "type": "strng"\n}' } },
    [],
    /s\.json:2: type/,
  ],
  [
    "a check that does not load",
    { task: { output: { file: "a.json", checks: [{ script: "c.js" }] } }, files: { "c.js": "export default (" } },
    [],
    /task\.yaml:5: .*c\.js/,
  ],
  [
    "a misspelt model",
    { files: { "errand.yaml": `${priced}parent: { model: b }\n` } },
    [],
    /errand\.yaml:3: parent\.model: .*"a"/,
  ],
  [
    "a model with no price",
    { files: { "errand.yaml": "parent:\n  model: openai/gpt-nine\n" } },
    [],
    /errand\.yaml:2: .*price: \{/s,
  ],
  ["a key that is not set", { files: { "errand.yaml": priced } }, [], /errand\.yaml:2: .*ANTHROPIC_API_KEY is not set/],
  ["a key in place of its name", { models: { cheap: { apiKeyEnv: KEY } } }, [], /errand\.yaml:\d+: .*not its value/],
  ["no model at all", { files: { "errand.yaml": "# nothing\n" } }, [], /Set ANTHROPIC_API_KEY or OPENAI_API_KEY/],
  [
    "more than the budget",
    { files: { "task.yaml": "goal: x\nlimits: { usd: 6 }\n" }, config: { budget: { run: 5 } } },
    [],
    /task\.yaml:2: .*budget\.run/,
  ],
  [
    "an unknown database",
    { task: { output: { file: "a.json", store: { database: "defualt", table: "t", key: "k" } } } },
    [],
    /task\.yaml:5: .*"default"/,
  ],
  [
    "a key among the inputs",
    { task: { inputs: ["repo"] }, files: { "repo/.env": `TEST_KEY=${KEY}` } },
    [],
    /repo\/\.env holds the value of TEST_KEY/,
  ],
  [
    "a tool's secret among the inputs",
    {
      task: { inputs: ["."], tools: ["crm"] },
      config: { tools: { crm: { command: "crm", env: { CRM_TOKEN: "crm-0123456789abcdef" } } } },
    },
    [],
    /errand\.yaml holds the value of CRM_TOKEN/,
  ],
  ["a flag's unknown model", {}, ["--worker-model", "chep"], /--worker-model: .*"cheap"/],
  ["an unknown flag", {}, ["--ot", "x"], /--out/],
  ["a place that cannot be written", { task: ANSWER_TASK }, ["--out", "task.yaml"], /--out: cannot write/],
  ["a recording over another file", {}, ["--record", "task.yaml"], /task\.yaml exists, and is not a recording/],
  [
    "an output over an input",
    { task: { inputs: ["a.txt"], output: { file: "a.txt" } }, files: { "a.txt": "a" } },
    ["--out", "."],
    /would replace a\.txt/,
  ],
  ["a file that is no recording", {}, ["--replay", "task.yaml"], /task\.yaml is not a recording/],
])("%s exits 2 before anything starts", async (_, setup, args, message) => {
  const { run, server } = await project(setup);
  const { code, stdout, stderr } = await run(...args);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain(KEY);
  expect([code, stdout, server.requests, existsSync(home)]).toEqual([2, "", [], false]);
});

test("with no runs, reading says so and leaves nothing behind", async () => {
  const { errand } = await project();
  expect((await errand("runs", "--json")).json).toEqual([]);
  expect(await errand("show", "abc")).toMatchObject({ code: 2, stderr: expect.stringContaining("no run abc") });
  expect((await errand("doctor", "--json")).json).toMatchObject({ ok: true });
  expect(existsSync(home)).toBe(false);
});

test("init writes a task that check can judge a file by, and overwrites nothing", async () => {
  const books = [
    ["A Table of Tides", 12.5, "/books/tides"],
    ["Salt & Rope", 8, "/books/salt"],
    ["The Last Café", 21.95, "/books/cafe"],
  ].map(([title, price, url]) => ({ title, price, url }));
  const { errand, folder } = await project({
    files: { "right.json": books, "wrong.json": books.with(1, { ...books[1], price: 9 }) },
  });
  expect((await errand("init", "books", "--json")).json.created).toEqual(["books/page.html", "books/task.yaml"]);
  expect((await errand("init", "books")).code).toBe(2);
  expect((await errand("init", "keyless", "--template", "page")).stdout).toContain("--replay keyless/recording.json");
  const replayed = await errand("run", "keyless", "--replay", "keyless/recording.json", "--json");
  expect(replayed.json).toMatchObject({ status: "accepted", output: { records: 3 }, warnings: [] });
  expect(await errand("check", "books", "right.json")).toMatchObject({
    code: 0,
    stdout: "right.json passes, with 3 records.\n",
  });
  expect(await errand("check", "books", "wrong.json")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("record 2, price"),
  });

  symlinkSync(join(folder, "right.json"), join(folder, "books/link.json"));
  expect((await errand("check", "books", "--input", "extra=books/link.json")).code).toBe(0);
});
