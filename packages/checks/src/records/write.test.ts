import { spawnSync } from "node:child_process";
import { parseExactly } from "@errand/protocol";
import { describe, expect, test } from "vitest";
import { writeRecords } from "./write.ts";

const text = async (...args) => Buffer.from(await writeRecords(...args)).toString();

const DUMP = `
import io, json, sys, openpyxl
sheet = openpyxl.load_workbook(io.BytesIO(sys.stdin.buffer.read())).active
print(json.dumps([[[c.data_type, c.value] for c in row] for row in sheet.iter_rows()], default=str))`;
const python = ["python3", "/usr/bin/python3"].find((one) => spawnSync(one, ["-c", "import openpyxl"]).status === 0);
const opened = async (records, options) =>
  JSON.parse(spawnSync(python, ["-c", DUMP], { input: await writeRecords(records, "xlsx", options) }).stdout);

describe.skipIf(!python)("a workbook, as openpyxl reads it (skipped without openpyxl)", () => {
  test("has a header and typed cells, and text stays text", async () => {
    const texts = ["=1+1", "+1", "@SUM(A1)", "#N/A", "007", "12345678901234567890", "TRUE", "2024-01-05", " a\nb "];
    const cases = [
      ...[...texts, "constructor", "__proto__", "<b>&amp;", "😀", "x".repeat(32_767)].map((one) => [one, "s", one]),
      [-12.5, "n", -12.5],
      [0, "n", 0],
      [4006381333931, "n", 4006381333931],
      [1234567890123456, "s", "1234567890123456"],
      [parseExactly("12345678901234567891"), "s", "12345678901234567891"],
      [false, "b", false],
      [null, "n", null],
      [{ a: [1] }, "s", '{"a":[1]}'],
      // Excel decodes the format's escapes, and openpyxl only that of the underscore.
      ["a\u0007b", "s", "a_x0007_b"],
      ["_x0041_", "s", "_x0041_"],
    ];
    const rows = await opened(cases.map(([value], index) => ({ "=value": value, index })));
    expect(rows.map(([cell]) => cell)).toEqual([["s", "=value"], ...cases.map(([, ...cell]) => cell)]);
  });

  test("takes its columns' order and its dates from the schema", async () => {
    const schema = { type: "object", properties: { due: { type: "string", format: "date" }, note: {} } };
    const rows = await opened([{ more: 1, due: "2024-02-29" }, { due: "1815-06-18" }], { schema, columns: ["item"] });
    expect(rows[0].map(([, name]) => name)).toEqual(["item", "due", "note", "more"]);
    expect(rows.slice(1).map(([, due]) => due)).toEqual([
      ["d", "2024-02-29 00:00:00"],
      ["s", "1815-06-18"],
    ]);
    expect((await opened([], { schema })).flat().map(([, name]) => name)).toEqual(["due", "note"]);
  });
});

test("a workbook refuses what a sheet would cut", async () => {
  await expect(writeRecords([{}, { a: "x".repeat(32_768) }], "xlsx")).rejects.toThrow(/record 2.*32,768 characters/);
  await expect(writeRecords(Array(1_048_576).fill({}), "xlsx")).rejects.toThrow("more than 1,048,575 records");
  await expect(writeRecords([{ a: 1 }, "b"], "csv")).rejects.toThrow(/record 2.*no object/);
});

test("CSV has no cell that a spreadsheet would run, and keeps numbers", async () => {
  const records = [
    { "@a": "=1+1", b: -5, c: "-5.5" },
    { "@a": "x;=1", b: true, c: "-1+2" },
    { "@a": "\t=1", c: ["z"] },
  ];
  expect(await text(records, "csv")).toBe(`'@a,b,c\n'=1+1,-5,-5.5\n"x;=1",true,'-1+2\n"'\t=1",,"[""z""]"\n`);
  expect(await text([{ a: null }, { a: 1 }], "csv")).toBe('a\n""\n1\n');
});

test("JSON and JSONL keep every digit", async () => {
  const records = parseExactly('[{"id":12345678901234567891}]');
  expect(await text(records, "jsonl")).toBe('{"id":12345678901234567891}\n');
  expect(await text(records, "json")).toContain("12345678901234567891");
});
