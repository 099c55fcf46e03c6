import { expect, test } from "vitest";
import { ANSWER, ANSWER_TASK, call, DONE, KEY, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const like = (pattern) => expect.stringMatching(pattern);

/** The results of one reply's calls. The stand-in server refuses any history that a real API would. */
async function resultsOf(calls, { files = {}, provider } = {}) {
  const made = await project({
    task: { ...ANSWER_TASK, inputs: Object.keys(files) },
    files,
    models: { strong: { provider: provider ?? "openai-compatible" } },
    script: steps({ strong: [calls, ANSWER], cheap: [DONE] }),
  });
  const { json } = await made.run();
  expect(json.status).toBe("accepted");
  return Object.assign(made.sent("strong")[1].results, { made, id: json.id });
}

test("files are listed, read by characters, searched and edited", async () => {
  const results = await resultsOf(
    [
      call("list_files"),
      call("list_files", { glob: "**/*.md" }),
      call("read_file", { path: "./a.txt", offset: 6, length: 3 }),
      call("read_file", { path: "a.txt", offset: 99 }),
      call("read_file", { path: "a.text" }),
      call("search", { pattern: "мир|b" }),
      call("edit_file", { path: "docs/b (1).md", old: "one\ntwo", new: "$& 1\n2" }),
      call("read_file", { path: "docs/b (1).md" }),
      call("edit_file", { path: "a.txt", old: "l", new: "L" }),
      call("write_file", { path: "../escape.txt", content: "" }),
      call("write_file", { path: "a".repeat(1000), content: "" }),
      call("list_files", { glob: "*a*a*a*a*a*b" }),
    ],
    { files: { "a.txt": "\uFEFFhello мир", "docs/b (1).md": "one\r\ntwo\r\n" } },
  );
  expect([...results]).toEqual([
    like(/^a.txt \(15 bytes, with text\)\ndocs\/b \(1\).md \(10 bytes\)\n.*\/.text\/PATH.txt.$/),
    "docs/b (1).md (10 bytes)",
    "[Characters 6 to 9 of 9]\nмир",
    like(/only 9 characters/),
    like(/nearest is a\.txt/),
    "1 match\na.txt at 6: hello мир",
    like(/^Edited/),
    "$& 1\r\n2\r\n",
    like(/occurs 2 times/),
    like(/inside your folder/),
    like(/^Wrote/),
    like(/too slow/),
  ]);
});

test("arguments with one meaning are coerced, and JSON in content stays text", async () => {
  const results = await resultsOf(
    [
      call("read_file", { path: "a.txt", offset: "2", length: null }),
      call("delegate", { task: "t", files: '["a.txt"]', pool: "", limits: '{"steps":"3"}', tools: "read_file" }),
      call("write_file", { path: "j.json", content: '{ "a": "1" }' }),
      call("read_file", { path: "j.json", lines: 5 }),
      call("write_file", { path: "k.json", content: { a: 1 } }),
      call("read_file", JSON.stringify('{"path":"k.json"}')),
      call("read_file", { file: "a.txt" }),
      call("read_file", { path: "a.txt", offset: "soon" }),
    ],
    { files: { "a.txt": "abcd", "b.txt": "" } },
  );
  expect([...results]).toEqual([
    like(/cd$/),
    like(/"done"/),
    like(/^Wrote/),
    like(/^\{ "a": "1" \}\n\[Ignored: lines/),
    like(/^Wrote/),
    '{"a":1}',
    like(/path: it is missing.*read_file takes: path, offset\?, length\?/),
    like(/offset: .*number/),
  ]);
  expect(results.made.sent("cheap")[0]).toMatchObject({
    tools: ["read_file", "report"],
    first: like(/a\.txt \(4 bytes\)\n\nYou have 3 replies/),
  });
});

test.each(["anthropic", "openai", "openai-compatible"])(
  "on %s, broken calls and repeated ids each get their own result",
  async (provider) => {
    const calls = [
      call("write_file", '{"path":"x'),
      call("read file<|end|>", {}),
      call("list_files"),
      call("list_files", { glob: "*.md" }),
    ];
    const results = await resultsOf(
      calls.map((made) => ({ ...made, id: "call_0" })),
      { provider },
    );
    expect([...results]).toEqual([
      like(/not valid JSON/),
      like(/no tool.*nearest is read_file/),
      "You have no files.",
      like(/No file matches/),
    ]);
    expect(JSON.stringify(await results.made.events(results.id))).toContain("read file<|end|>");
  },
);

test("two edits and a submit in one reply apply in order", async () => {
  const edit = (old, made) => call("edit_file", { path: "out.json", old, new: made });
  const { run, errand } = await project({
    task: ANSWER_TASK,
    script: steps({
      strong: [
        [
          call("write_file", { path: "out.json", content: '["a","b"]' }),
          edit('"a"', "1"),
          edit('"b"', "2"),
          call("submit"),
        ],
      ],
    }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "accepted", repairs: 0 });
  expect((await errand("result", json.id)).stdout).toBe("[1,2]");
});

test("a flood of broken output becomes a file and a short, well-formed preview", async () => {
  const code = String.raw`process.stdout.write("\0\ud83d"); process.stdout.write(Buffer.from([0xff, 0xfe])); console.log("x".repeat(5e6) + "TAIL")`;
  const [preview, found] = await resultsOf([
    call("run_code", { code }),
    call("search", { pattern: "TAIL", path: ".results" }),
  ]);
  expect(preview.length).toBeLessThan(7000);
  expect(preview.isWellFormed()).toBe(true);
  expect(preview).toMatch(/^[^\0]*\.results\/1\.1\.txt\]$/);
  expect(found).toMatch(/^1 match/);
});

test("the results of one reply share a small window", async () => {
  const { run, sent } = await project({
    task: { ...ANSWER_TASK, inputs: ["a.txt"] },
    files: { "a.txt": "x".repeat(50_000) },
    models: { strong: { contextWindow: 32_768 } },
    script: steps({ strong: [Array(25).fill(call("read_file", { path: "a.txt" })), ANSWER] }),
  });
  await run();
  expect(sent("strong")[1].last.length).toBeLessThan(32_768);
});

test("code sees its agent's files and no key, and its errors give the line", async () => {
  const results = await resultsOf([
    call("write_file", {
      path: "s.js",
      content: 'require("fs").writeFileSync("made.txt", JSON.stringify(process.env));\nnope();',
    }),
    call("run_code", { path: "s.js" }),
    call("read_file", { path: "made.txt" }),
    call("run_code", { code: "print(1)", language: "ruby" }),
  ]);
  expect(results.slice(1)).toEqual([like(/nope.*2.*Wrote made\.txt/s), "{}", like(/ruby is not available/)]);
  expect(results.join()).not.toContain(KEY);
});

test("a pattern that backtracks without end gets an answer, and the run goes on", async () => {
  const [result] = await resultsOf([call("search", { pattern: "(a+)+$" })], {
    files: { "a.txt": `${"a".repeat(5000)}b` },
  });
  expect(result).toMatch(/^Error: .*\d+ s/);
});

test("a model's text cannot steer the terminal", async () => {
  const hostile = "\u001b]0;owned\u0007\u001b[2J\u009b1m";
  const { errand } = await project({
    script: steps({ strong: [[call("read_file", { path: hostile })], { text: hostile }] }),
  });
  const outputs = [await errand("run", ".", "--id", "hostile", "--label", `k=${hostile}`)];
  for (const args of [
    ["log", "hostile"],
    ["log", "hostile", "--agent", "parent"],
    ["runs"],
    ["show", "hostile", "--json"],
  ]) {
    outputs.push(await errand(...args));
  }
  for (const { stdout, stderr } of outputs) {
    expect(stdout).toContain("owned");
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
  }
});
