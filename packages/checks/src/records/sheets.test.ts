import { expect, test } from "vitest";
import { guideFor } from "./guide.ts";
import { readFile } from "./read.ts";

const cell = (value) => (value === null || typeof value === "object" ? value : { text: `${value}`, value });
const sheet = (name, ...rows) => ({
  name,
  isHidden: false,
  rows: rows.map((cells, index) => ({ number: index + 1, cells: cells.map(cell) })),
});
const properties = { id: { type: "string" }, total: { type: ["number", "null"] }, tags: { type: "array" } };
const read = async (file) =>
  readFile(
    { path: "a.xlsx", text: "", ...file },
    "xlsx",
    await guideFor({ file: "a.xlsx", schema: { properties }, checks: [] }),
  );

test("finds the table under a title and beside other sheets, and types its cells as the schema says", async () => {
  const rows = [
    [{ text: "0042", value: 42 }, { text: "$0.30", value: 0.1 + 0.2 }, '["a"]', true],
    ["12", "1,234.50", null, { text: "1 Mar", value: "2026-03-01", type: "date" }],
    ["x"],
  ];
  const sheets = [sheet("Notes", ["Read me"]), sheet("Data", ["March"], ["ID ", "Total", "tags", "other"], ...rows)];
  expect(await read({ sheets })).toMatchObject({
    records: [
      { id: "0042", total: 0.3, tags: ["a"], other: true },
      { id: "12", total: 1234.5, other: "2026-03-01" },
      { id: "x", total: null },
    ],
    skipped: ['there is another sheet, "Notes"', 'row 1, above the header, holds "March"'],
  });
});

test.each([
  [[{ text: "#REF!", value: "#REF!", type: "error" }], "row 2, column 1: it holds the error #REF!"],
  [[{ text: "=A1", value: "=A1", type: "formula" }], "no saved result"],
  [["a", "b"], 'row 2: column 2 holds "b" but has no header'],
])("refuses the row %j", async (row, message) => {
  await expect(read({ sheets: [sheet("Data", ["id"], row)] })).rejects.toThrow(message);
});

test.each(['[{"id":"a"},{"id":"b"}]', '{"id":"a"}\r\n{"id":"b"}\r\n', "\ufeffid\na\nb\n"])(
  "takes a workbook's records from %j",
  async (text) => {
    expect((await read({ text })).value).toEqual([{ id: "a" }, { id: "b" }]);
  },
);

test("refuses records in an object, whose other keys the workbook would lose", async () => {
  await expect(read({ text: '{"rows":[{"id":"a"}],"note":"x"}' })).rejects.toThrow("Write the list alone");
});
