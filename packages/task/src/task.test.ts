import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Scope, UsageError } from "@errand/protocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../test/support/project.ts";
import { LoadedTask } from "./task.ts";

/** A task's folder, with a file beside it that the task must not reach. */
function folderOf(yaml, files = {}) {
  const base = mkdtempSync(join(tmpdir(), "errand-task-"));
  onTestFinished(() => rmSync(base, { recursive: true }));
  writeFiles(base, { "outside.txt": "outside" });
  writeFiles(join(base, "task"), { "task.yaml": yaml, ...files });
  return join(base, "task");
}
const load = (yaml, files, flags) => LoadedTask.load(folderOf(yaml, files), flags);
const inputsOf = ({ job, files }) =>
  Object.fromEntries(job.inputs.map(([name, ref]) => [name, `${files.contents.get((ref.text ?? ref).hash)}`]));

async function mistake(loading) {
  const error = await loading.then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(UsageError);
  return error.message.replaceAll(/\S*errand-task-\w+\/(task\/)?/g, "");
}

test("a bare goal gets the defaults", async () => {
  expect((await load("goal: Go.")).job).toMatchObject({
    name: "task",
    strategy: "delegate",
    limits: { nanos: 1e9, steps: 25, repairs: 3, timeMs: 1_800_000, agents: 32, depth: 1 },
  });
});

test.each([
  ["a byte order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])("files saved with %s read as clean ones", async (_, save) => {
  const yaml =
    "goal: |\n  Café\n  two\ninstructions: { file: role.md }\ninputs: ['in\\a.txt']\noutput: { file: a.json, schema: s.json }\n";
  const files = { "role.md": "One.\nTwo.\n", "s.json": '{\n\t"type": "array"\n}\n', "in/a.txt": "é" };
  const saved = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)]));
  const read = (task) => ({ ...task.job, inputs: inputsOf(task) });
  expect(read(await load(save(yaml), saved))).toEqual(read(await load(yaml, files)));
});

test.each([
  ["", /^task\.yaml:1: goal: it is missing/],
  ["goal: x\noutput: { file: a.md, checks: [judge: x] }", /judge: unknown key\. The keys here are: count,/],
  ["goal: x\nlimits: { timeout: 5m }", /timeout: unknown key\. Did you mean "time"/],
  ["gaol: x", /^task\.yaml:1: gaol: unknown key\. Did you mean "goal"\?[^\n]*$/],
  ["goal: Extract: jobs", /^task\.yaml:1: .*in quotes/],
  ["goal: x\nlimits:\n\tusd: 1", /^task\.yaml:3: .*Indent with spaces/],
  ["goal: x\ngoal: y", /^task\.yaml:2: .*Remove one/],
  ["goal: x\nlimits: { usd: $1 }", /^task\.yaml:2: limits\.usd: expected a number, but found "\$1"/],
  ["goal: x\nlimits: { usd: 0,5 }", /^task\.yaml:2: .*with a point/],
  ["goal: x\ninstructions: task.yaml", /write \{ file: task\.yaml \}/],
  ["goal: x\noutput: { file: a.xls }", /Use \.xlsx/],
  ["goal: x\nlimits: { steps: 0 }", /limits\.steps: give a number above 0/],
  ["goal: x\nlimits: { time: 30 }", /limits\.time: give a number with its unit/],
  ["goal: x\nstrategy: alone", /^task\.yaml:2: .*one of: delegate, solo/],
  ["goal: x\ninputs:\n  - *.html", /^task\.yaml:3: .*needs quotes/],
  ["goal: x\ninputs:\n  a: { path: a, encodng: x }", /^task\.yaml:3: inputs\.a\.encodng: .*"encoding"/],
  ["goal: x\ninputs: [task.yml]", /^task\.yaml:2: .*The nearest is task\.yaml/],
  ["goal: x\ninputs: ['*.html']", /matches no file/],
  ["goal: x\ninputs: [{ path: task.yaml, encoding: klingon }]", /"klingon" is not an encoding/],
  ["goal: x\ninputs: [../outside.txt]", /^task\.yaml:2: .*outside the task's folder/],
  ["goal: x\ninputs: ['../*.txt']", /outside the task's folder/],
  ["goal: x\ninputs: { ../up: task.yaml }", /cannot be an input's name/],
  ["goal: x\nrules: { file: /etc/hostname }", /^task\.yaml:2: rules\.file: .*outside/],
  ["goal: x\noutput: { file: ../a.json }", /^task\.yaml:2: output\.file/],
  ["goal: x\noutput:\n  file: a.json\n  checks:\n    - uniqe: url", /^task\.yaml:5: .*"unique"[^\n]*$/],
  [
    "goal: x\noutput:\n  file: a.json\n  checks:\n    - unique: a\n      grounded: b",
    /^task\.yaml:5: .*one check an item/,
  ],
  [
    "goal: x\noutput:\n  file: a.json\n  checks:\n    - count:\n        selector: #jobs",
    /^task\.yaml:6: .*# needs quotes/,
  ],
  ["goal: x\ninputs: [task.yaml]\noutput: { file: a.json, checks: [{ equals: task.yaml }] }", /is a hidden check/],
  [Buffer.from("name: a\ngoal: café", "latin1"), /^task\.yaml:2: this is not UTF-8/],
])("%j is refused with its line and fix", async (yaml, message) => {
  expect(await mistake(load(yaml))).toMatch(message);
});

test("text that YAML takes for a comment gets a warning", async () => {
  expect((await load("goal: Find the #1 item")).warnings).toEqual([
    expect.stringMatching(/:1: goal: "#1 item" is read as a comment/),
  ]);
  expect((await load("goal: Find it # a real comment")).warnings).toEqual([]);
});

describe("inputs", () => {
  test("a folder leaves out what .gitignore names, and hidden checks", async () => {
    const files = {
      "repo/.gitignore": "dist/\n",
      "repo/a.js": "a",
      "repo/dist/b.js": "b",
      "repo/.git/HEAD": "",
      "repo/c.js": "",
      "p/1.txt": "1",
      "p/x/2.txt": "2",
    };
    const task = await load(
      "goal: x\ninputs: { code: repo, pages: 'p/**/*.txt', note: { content: hi } }\noutput: { file: o, checks: [{ script: repo/c.js }] }",
      files,
    );
    expect(inputsOf(task)).toEqual({
      "code/.gitignore": "dist/\n",
      "code/a.js": "a",
      "pages/1.txt": "1",
      "pages/x/2.txt": "2",
      note: "hi",
    });
  });

  test.each(["[in/link]", "[in]", "['in/*']", "[up/outside.txt]"])("%s cannot leave by a link", async (inputs) => {
    const folder = folderOf(`goal: x\ninputs: ${inputs}`, { "in/a": "" });
    symlinkSync("../../outside.txt", join(folder, "in/link"));
    symlinkSync("..", join(folder, "up"));
    expect(await mistake(LoadedTask.load(folder))).toContain("outside the task's folder");
  });

  test("a link that leads nowhere is left out, with a warning", async () => {
    const folder = folderOf("goal: x\ninputs: [repo]", { "repo/a": "a" });
    symlinkSync("gone", join(folder, "repo/link"));
    symlinkSync("loop", join(folder, "repo/loop"));
    const task = await LoadedTask.load(folder);
    expect(inputsOf(task)).toEqual({ "repo/a": "a" });
    expect(task.warnings).toEqual([expect.stringMatching(/lead nowhere.*repo\/link, .*repo\/loop/)]);
  });

  test.each([
    ["data (1)/*.csv", ["data (1)/a (2).csv", "data (1)/b.csv"]],
    ["*/* (2).csv", ["data (1)/a (2).csv"]],
    ["data*/b.csv", ["data (1)/b.csv"]],
    ["[2025] {old}+!/**/*.csv", ["[2025] {old}+!/x/c.csv"]],
    ["data (1)/@(b|c).csv", ["data (1)/b.csv"]],
    ["{data (1),none/at}/b.*", ["data (1)/b.csv"]],
  ])("the glob %s takes names as they are written", async (glob, names) => {
    const files = { "data (1)/a (2).csv": "", "data (1)/b.csv": "", "[2025] {old}+!/x/c.csv": "" };
    const task = await load(`goal: x\ninputs: ["${glob}"]`, files);
    expect(Object.keys(inputsOf(task))).toEqual(names);
  });

  test("a glob that matches nothing does not blame .gitignore", async () => {
    expect(await mistake(load("goal: x\ninputs: ['*.csv']"))).toMatch(/\*\.csv matches no file\. Correct/);
  });

  test.each([
    ["a.html", Buffer.from('<meta charset="iso-8859-1">Café'), "utf-8"],
    ["a.xml", Buffer.from('<?xml version="1.0" encoding="windows-1252"?><a>Café'), "utf-8"],
    ["a.txt", Buffer.from("Café", "utf16le"), "utf-16le"],
    ["a.csv", Buffer.from("Cafe", "utf16le"), "utf-16le"],
  ])("%s, which may be garbled, gets a warning that gives the fix", async (name, bytes, encoding) => {
    const files = { [name]: bytes, "plain.html": '<meta charset="iso-8859-1">Cafe', "bom.txt": "\uFEFFé" };
    expect((await load(`goal: x\ninputs: [${name}, plain.html, bom.txt]`, files)).warnings).toEqual([
      expect.stringContaining(`encoding: ${encoding}`),
    ]);
    const mended = await load(`goal: x\ninputs: [{ path: ${name}, encoding: ${encoding} }]`, files);
    expect([inputsOf(mended)[name], mended.warnings]).toEqual([expect.stringMatching(/Caf[eé]$/), []]);
  });

  test("a flag reaches outside, and replaces an input that need not exist", async () => {
    const folder = folderOf("goal: x\ninputs: [page.html]");
    const task = await LoadedTask.load(folder, { input: [`page.html=${join(folder, "../outside.txt")}`] });
    expect(inputsOf(task)).toEqual({ "page.html": "outside" });
    expect(await mistake(LoadedTask.load(folder, { input: ["page.html=nowhere"] }))).toMatch(
      /^--input page\.html=nowhere: /,
    );
  });

  test("a page is decoded as it declares, and only a page", async () => {
    const meta = '<meta charset="windows-1251">';
    const cyrillic = Buffer.from([0xcc, 0xe8, 0xf0]);
    const files = {
      "a.html": Buffer.concat([Buffer.from(" ".repeat(5000) + meta), cyrillic]),
      "b.js": `"${meta}é"`,
      "c.txt": cyrillic,
      "d.txt": cyrillic,
    };
    const task = await load("goal: x\ninputs: [a.html, b.js, { path: c.txt, encoding: cp1251 }, d.txt]", files);
    expect(inputsOf(task)).toMatchObject({
      "a.html": expect.stringMatching(/Мир$/),
      "b.js": files["b.js"],
      "c.txt": "Мир",
    });
    expect(task.warnings).toEqual([expect.stringMatching(/d\.txt:1: .*encoding/)]);
  });
});

describe("--set", () => {
  const yaml =
    "goal: x\ninputs: { a.txt: a.txt }\noutput:\n  file: o.json\n  checks: [{ unique: a }, { unique: b }]\n  store: { table: t, key: k }";
  const withSettings = (...set) => load(yaml, { "a.txt": Buffer.from([0xe9]), "b.txt": "b" }, { set });

  test("changes, adds and removes keys", async () => {
    const task = await withSettings(
      "goal=Do: this #1",
      "limits.usd=0.5",
      "limits.time=1h30m",
      "output.store=null",
      "output.checks.0=null",
      "inputs.a.txt.encoding=latin1",
      "inputs.b.txt=b.txt",
    );
    expect(task.job).toMatchObject({
      goal: "Do: this #1",
      limits: { nanos: 5e8, timeMs: 5_400_000 },
      output: { store: undefined, checks: [{ fields: ["b"] }] },
    });
    expect(inputsOf(task)).toEqual({ "a.txt": "é", "b.txt": "b" });
  });

  test.each([
    ["limits.usd", /write it as --set KEY=VALUE/],
    ["limits.usd=lots", /^--set limits\.usd=lots: .*a number/],
    ["limts.usd=1", /^--set limts\.usd=1: .*"limits"/],
    ["output.checks.7.unique=a", /list of 2/],
    ["__proto__.x=1", /no such key/],
  ])("%s is refused as the flag's mistake", async (setting, message) => {
    expect(await mistake(withSettings(setting))).toMatch(message);
  });
});

test("what is on disk but is no input cannot be changed, since a patch that created it would not apply", async () => {
  const files = {
    "repo/.gitignore": "*.gen.js\ndist/\n",
    "repo/src/a.js": "",
    "repo/src/v.gen.js": "",
    "repo/dist/a.js": "",
  };
  const task = await load("goal: x\ninputs: [repo]\noutput: { changes: [repo] }", files);
  const scope = new Scope(task.job.output);
  const paths = ["src/a.js", "src/new.js", "lib/new.js", "src/v.gen.js", "dist/a.js", "dist/new.js"];
  expect(paths.filter((path) => scope.allows(`repo/${path}`))).toEqual(paths.slice(0, 3));
  expect(task.warnings).toEqual([]);
});
