import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LoadedTask } from "./task.ts";

const SCHEMA = { type: "object", properties: { kind: { type: "string" } } };
const FILES = { "t.csv": "ID,Text\n1,a\n2,b\n", "d/a.txt": "a", "d/b.txt": "b", "e/c.txt": "c" };

async function load({ output, ...task }, flags = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "errand-rows-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const whole = { goal: "Go.", rows: { from: "t.csv" }, output: { file: "o.csv", schema: SCHEMA, ...output }, ...task };
  for (const [name, text] of Object.entries({ ...FILES, "task.yaml": JSON.stringify(whole) })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const loaded = await LoadedTask.load(cwd, { cwd, ...flags });
  return { ...loaded.job.rows, warnings: loaded.warnings, lines: await loaded.files.get(loaded.job.rows.table) };
}

const given = (inputs) => ({ given: { folder: ".", inputs } });

test.each([
  [{ rows: { from: "d/*.txt" } }, {}, ["d/a.txt", "d/b.txt"]],
  [{ rows: { from: "d" }, inputs: ["d/a.txt", "t.csv"] }, {}, ["d/a.txt", "d/b.txt"]],
  [{ rows: { from: "*.csv" } }, {}, ["t.csv"]],
  [{ rows: { from: "d/*.txt" } }, { input: ["d=e"] }, ["d/c.txt"]],
  [{ rows: { from: "x/*.txt" } }, given({ "x/1.txt": { content: "1" } }), ["x/1.txt"]],
])("the files of %j under %j are its rows", async (task, flags, files) => {
  expect((await load(task, flags)).lines).toBe(files.map((file) => `${JSON.stringify({ file })}\n`).join(""));
});

test("a table can be replaced like any input, and a column is found whatever its case", async () => {
  const rows = await load({ rows: { from: "t.csv", columns: "text" } }, given({ "t.csv": { content: "n;TEXT\n1;z" } }));
  expect(rows).toMatchObject({ total: 1, columns: [{ shownAs: undefined }, { shownAs: "TEXT" }], warnings: [] });
});

test("a cell that a workbook cannot hold is refused before any row is asked", async () => {
  const flags = given({ "t.csv": { content: `text\na\n${"b".repeat(40_000)}` } });
  await expect(load({ output: { file: "o.xlsx" } }, flags)).rejects.toThrow(/row 2 has a cell of over 32,767/);
  expect((await load({}, flags)).total).toBe(2);
});

test("a table that does not decode is refused, since its cells would be changed", async () => {
  const base64 = Buffer.from("text\ncaf\xe9\n", "latin1").toString("base64");
  await expect(load({}, given({ "t.csv": { base64 } }))).rejects.toThrow(/not text in UTF-8.*encoding: windows-1252/);
});

test("an input that no model will see gets a warning", async () => {
  expect((await load({ inputs: ["e"] })).warnings).toEqual([expect.stringContaining("no model sees e/c.txt")]);
});

test.each([
  [{ rows: { from: "t.csv", columns: ["body"] } }, /t.csv has no column "body". Its columns are: ID, Text/],
  [{ rows: { from: "d/a.txt" } }, /name a .csv, .* or a glob of files/],
  [{ rows: { from: "d/*.pdf" } }, /matches no file/],
  [{ output: { file: "o.md" } }, /`rows` makes a table/],
  [{ output: { schema: { type: "array", items: SCHEMA } } }, /the schema of one row's answer/],
  [{ output: { schema: { properties: { row: {} } } } }, /a field called row/],
  [{ output: { checks: [{ audit: { agree: 90 } }] } }, /0.9 for 90%/],
  [{ output: { checks: [{ grounded: "knid" }] } }, /no field "knid". The nearest is "kind"/],
  [{ output: { store: { table: "t", key: "id" } } }, /no field "id". The nearest is "ID"/],
  [{ rows: undefined, output: { checks: [{ audit: { agree: 0.9 } }] } }, /Add `rows`/],
  [{ reuse: "x" }, /a saved script/],
])("%j is refused", async (task, message) => {
  await expect(load(task)).rejects.toThrow(message);
});
