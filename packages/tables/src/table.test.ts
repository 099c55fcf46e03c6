import { expect, test } from "vitest";
import { readTable, tableOfCells } from "./table.ts";

const CLEAN = [
  { id: "007", text: "Café, please" },
  { id: "12345678901234567890", text: 'a 5" disk' },
];

test.each([
  ["t.csv", 'id,text\n007,"Café, please"\n12345678901234567890,"a 5"" disk"\n'],
  ["t.csv", '\ufeffid,text\r\n007,"Café, please"\r\n\r\n12345678901234567890,a 5" disk'],
  ["t.csv", 'id;text;;\r007;Café, please;;\r;;;\r12345678901234567890;a 5" disk;;\r'],
  ["t.csv", 'sep=|\nid|text\n007|Café, please\n12345678901234567890|a 5" disk\n'],
  ["t.csv", 'id, text\n007, "Café, please"\n12345678901234567890, a 5" disk\n'],
  ["t.csv", 'Tickets,\n\nid,text\n007,"Café, please"\n12345678901234567890,a 5" disk\n'],
  ["T.TSV", 'id\ttext\n007\tCafé, please\n12345678901234567890\ta 5" disk\n'],
  ["t.json", JSON.stringify(CLEAN)],
  ["t.json", JSON.stringify({ tags: [], tickets: CLEAN })],
  ["t.jsonl", `\ufeff${CLEAN.map((row) => JSON.stringify(row)).join("\r\n\r\n")}`],
])("%s as it is saved gives the clean table: %j", (path, text) => {
  expect(readTable(path, text)).toMatchObject({ columns: ["id", "text"], rows: CLEAN });
});

test("a cell keeps its spaces and line breaks, and a short row is filled up", () => {
  expect(readTable("t.csv", 'a,b\n x ,"1\r\n2\n3"\nalone\n').rows).toEqual([
    { a: " x ", b: "1\r\n2\n3" },
    { a: "alone", b: "" },
  ]);
});

test("a data frame's index is a column, and a comma in a quoted name does not trim the cells", () => {
  expect(readTable("t.csv", ",text\n0,hello\n1,world\n").rows.map(({ text }) => text)).toEqual(["hello", "world"]);
  expect(readTable("t.csv", 'id,"Last, first"\n1, x \n').rows).toEqual([{ id: "1", "Last, first": " x " }]);
});

test("a single column is not split at its commas", () => {
  const text = "text\nHello, world\nYes, and no\nThanks\n";
  expect(readTable("t.csv", text).rows.map((row) => row.text)).toEqual(["Hello, world", "Yes, and no", "Thanks"]);
});

test("blank and repeated names become distinct, and the header is kept", () => {
  const { columns, header, rows } = readTable("t.csv", ",a,a,a_2,__proto__\n1,2,3,4,5\n");
  expect([columns, header]).toEqual([
    ["column_1", "a", "a_3", "a_2", "__proto__"],
    ["", "a", "a", "a_2", "__proto__"],
  ]);
  expect(Object.values(rows[0])).toEqual(["1", "2", "3", "4", "5"]);
});

test("a JSON number keeps its spelling, and a bare value is a row", () => {
  const { columns, rows } = readTable("t.jsonl", '{"id":12345678901234567891,"price":1.10}\n"bare"');
  expect(columns).toEqual(["id", "price", "value"]);
  expect(JSON.stringify(rows)).toBe('[{"id":12345678901234567891,"price":1.10},{"value":"bare"}]');
});

test("a table may have no rows", () => {
  expect(readTable("t.csv", "id,text\n")).toMatchObject({ columns: ["id", "text"], rows: [] });
  expect(readTable("t.csv", "")).toMatchObject({ columns: [], rows: [] });
});

test("a sheet's table starts under its title, and keeps its types", () => {
  const { rows, skipped } = tableOfCells([["Orders"], [], ["id", 2025], [7, true], [8]]);
  expect(rows).toEqual([
    { id: 7, 2025: true },
    { id: 8, 2025: "" },
  ]);
  expect(skipped).toEqual(['line 1, "Orders", is taken for a title above the header']);
});

test.each([
  ["t.csv", "id,text\n1,Hello, world\n2,Hi\n", /line 2 has 3 cells, but the header has 2/],
  ["t.csv", 'id,text\n1,"open\n2,Hi\n', /Quote Not Closed/],
  ["t.jsonl", '{"a":1}\n{a:2}', /line 2 is not valid JSON/],
  ["t.json", '{"a":[{}],"b":[{}]}', /lists in "a" and "b"/],
  ["t.json", '{"a":1}', /holds no list/],
])("%s that is ambiguous is refused: %j", (path, text, message) => {
  expect(() => readTable(path, text)).toThrow(message);
});
