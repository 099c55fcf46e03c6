import { expect, test } from "vitest";
import { findRecords, sortRecords, tableIn } from "./records.ts";

const ID = "12345678901234567891";

test.each([
  ["out.json", `\uFEFF[{"id":${ID},"of":[-${ID}]}]`],
  ["out.json", `{"tags":["a"],"orders":[{"id":${ID},"of":[-${ID}]}]}`],
  ["out.xlsx", `[{"id":${ID},"of":[-${ID}]}]`],
  ["out.jsonl", `\uFEFF{"id":${ID},"of":[-${ID}]}\r\n\r\n`],
  ["out.csv", `\uFEFFid,of\r\n${ID},[-${ID}]\r\n`],
  ["out.tsv", `id\tof\n${ID}\t[-${ID}]\n`],
])("the table of %s has every digit, and no byte order mark", (file, text) => {
  expect(tableIn(file, text)).toMatchObject({
    columns: ["id", "of"],
    records: [{ number: 1, cells: [ID, `[-${ID}]`] }],
  });
});

test("a CSV keeps every column in its place, whatever its header", () => {
  expect(tableIn("out.csv", "price,2024,price,__proto__\n1,2,3,4\n")).toMatchObject({
    columns: ["price", "2024", "price", "__proto__"],
    records: [{ number: 1, cells: ["1", "2", "3", "4"] }],
  });
});

test("a list of plain values has one column, and a long number is a plain value", () => {
  expect(tableIn("out.json", `[${ID}]`)).toMatchObject({ columns: ["value"], records: [{ cells: [ID] }] });
});

const tableOf = (values) => tableIn("out.json", JSON.stringify(values.map((value) => ({ value }))));

test("numbers sort as numbers, before text, and blanks stay last", () => {
  const numbers = [`-${ID}2`, `-${ID}1`, "-$20", -3, ".5", 1.25, 1.5, "9%", 10, "1e3", "$1,200.50", `${ID}1`, `${ID}2`];
  const words = ["apple", "Éclair", "item 9", "Item 10"];
  const { records } = tableOf([null, ...words.toReversed(), "", ...numbers.toReversed()]);
  const sorted = (isDescending) => sortRecords(records, 0, isDescending).map(({ cells }) => cells[0]);
  expect(sorted(false)).toEqual([...numbers, ...words, null, ""].map(String));
  expect(sorted(true)).toEqual([...numbers.toReversed(), ...words.toReversed(), null, ""].map(String));
});

test("a search takes its words in any order and case, and a record's number", () => {
  const table = tableOf(["Red ash", "red elm (old)", "see #1"]);
  const numbers = (search) => findRecords(table, search).map(({ number }) => number);
  expect(["RED", "(old red", "#1", "#9", " "].map(numbers)).toEqual([[1, 2], [2], [1, 3], [], [1, 2, 3]]);
});
