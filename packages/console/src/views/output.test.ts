import { expect, test } from "vitest";
import { outputView } from "./output.ts";

function viewOf(file, text) {
  const ending = { status: "accepted", file: { hash: "0", size: text.length } };
  return outputView(
    { state: { ended: { ending }, plan: { output: { file, checks: [] } } }, read: async () => text },
    {},
  );
}

const ID = "12345678901234567891";

test.each([
  ["out.json", `\uFEFF[{"id":${ID},"of":[-${ID}]}]`],
  ["out.jsonl", `\uFEFF{"id":${ID},"of":[-${ID}]}\r\n\r\n`],
  ["out.csv", `\uFEFFid,of\r\n${ID},[-${ID}]\r\n`],
])("the table of %s has every digit, and no byte order mark", async (file, text) => {
  expect(await viewOf(file, text)).toMatchObject({ columns: ["id", "of"], rows: { items: [[ID, `[-${ID}]`]] } });
});

test("a CSV keeps every column in its place, whatever its header", async () => {
  expect(await viewOf("out.csv", "price,2024,price,__proto__\n1,2,3,4\n")).toMatchObject({
    columns: ["price", "2024", "price", "__proto__"],
    rows: { items: [["1", "2", "3", "4"]] },
  });
});

test("a long number is not a record", async () => {
  expect(await viewOf("out.json", `[${ID}]`)).toMatchObject({ kind: "text" });
});
