import { expect, test } from "vitest";
import { problems, run, unique } from "../../test/support.ts";

const item = {
  type: "object",
  required: ["name", "price"],
  properties: { name: { type: "string" }, price: { type: ["number", "null"] } },
};
const table = { file: "out.csv", schema: item, author: "person" };
const goods = [
  { name: "Tea, green", price: 1234.5 },
  { name: "007", price: null },
];

test.each([
  'name,price\n"Tea, green",1234.5\n007,',
  '\ufeffname,price\r\n"Tea, green","1,234.50"\r\n007,\r\n',
  'name, price\r "Tea, green", 1234.5\r007, \r',
  "name;price\nTea, green;1.234,5\n007;\n",
  "name\tprice\nTea, green\t1234,5\n007\t\n",
  "sep=|\nname|price\nTea, green|1 234,5\n007|\n",
  'Prices, May 2025\nmade by,Ann\n\n NAME ,Price,,\n,,,\n"Tea, green",1234.5,,\n\n007,,,\n,,,\n',
])("reads the table %j", async (text) => {
  expect((await run(text, table)).records).toEqual(goods);
  expect((await run(text, { ...table, schema: { type: "array", items: item } })).records).toEqual(goods);
});

test("finds the header under a title without a schema", async () => {
  expect((await run("Prices\n\na;b\n1;\n2;x\n", { file: "out.csv" })).records).toEqual([
    { a: "1", b: null },
    { a: "2", b: "x" },
  ]);
});

test("types cells as the schema says", async () => {
  const properties = {
    ok: { type: "boolean" },
    tags: { type: "array" },
    size: { enum: [1, 2] },
    units: { anyOf: [{ type: "integer" }, { type: "null" }] },
    note: { type: "string", minLength: 1 },
  };
  const text = 'ok,tags,size,units,note\nTRUE,"[""a""]",2,"1,200",\n';
  const { records } = await run(text, { file: "out.csv", schema: { properties } });
  expect(records).toEqual([{ ok: true, tags: ["a"], size: 2, units: 1200 }]);
});

test.each([
  ["name,price\na,1.234", [1.234]],
  ["name;price\na;1.234\nb;2,5", [1234, 2.5]],
  ['name,price\na,"1,234"\nb,2.5', [1234, 2.5]],
])("settles a number by the rest of its column in %j", async (text, prices) => {
  expect((await run(text, table)).records.map(({ price }) => price)).toEqual(prices);
});

test.each([
  ["out.csv", "name;price\na;1.234", 'line 2, price: "1.234" could mean 1.234 or 1234'],
  ["out.csv", 'name,price\na,"1,234"', 'line 2, price: "1,234" could mean 1.234 or 1234'],
  ["out.csv", "name,price\na,$5", 'record 1, price: "$5" must be of type number or null'],
  ["out.csv", "name,price\na,b,1", "line 2 has 3 cells, but the header has 2"],
  ["out.csv", "name,price\na,1\nTotal", "line 3 has 1 cell"],
  ["out.csv", "name,price,Name\na,1,b", 'names "name" twice'],
  ["out.csv", 'name,price\n"a,1', "Quote Not Closed"],
  ["out.json", "", "it is empty"],
  ["out.json", '[\r\n  {"name": nope}]', "line 2, column 12"],
  ["out.json", "```json\n[]\n```", "Markdown fence"],
  ["out.csv", "\n,,\n", "it is empty"],
  ["out.json", "[".repeat(100_000), "nest at most 128 deep"],
  ["out.json", '[{"name":9007199254740993}]', "too large to keep exactly"],
  ["out.json", `[${"0,".repeat(500_000)}0]`, "more than 500,000 records"],
  ["out.jsonl", '{"name":"a","price":1}\n\n{"name":', "line 3, column 9"],
  ["out.jsonl", '{"name":"a","price":1}\n{"name":"b"}', 'record 2: add the missing field "price"'],
])("names the cause in bad file %#", async (file, text, words) => {
  expect(await problems(text, { file, schema: item, checks: [unique("name")] })).toEqual([
    expect.stringContaining(words),
  ]);
});

test("takes an object for the list that it wraps, unless the task names its own fields", async () => {
  const invoice = { number: 7, tags: ["a"], lines: [{ sku: 1 }, { sku: 2 }] };
  expect((await run(invoice)).records).toEqual(invoice.lines);
  expect((await run(invoice, { checks: [unique("sku")], author: "person" })).records).toEqual(invoice.lines);
  expect((await run(invoice, { checks: [unique("number")] })).records).toEqual([invoice]);
  expect((await run({ jobs: [] }, { checks: [unique("url")] })).records).toEqual([]);
  expect((await run({ name: "a" })).records).toEqual([{ name: "a" }]);
});

test.each([
  ["out.json", '[{"__proto__":1,"constructor":"a"}]'],
  ["out.csv", "__proto__,constructor\n1,a"],
])("treats __proto__ as an ordinary field of %s", async (file, text) => {
  const schema = JSON.parse('{"items":{"properties":{"__proto__":{"type":"number"}},"required":["__proto__"]}}');
  const { records } = await run(text, { file, schema, checks: [unique("__proto__")] });
  expect(JSON.stringify(records)).toBe('[{"__proto__":1,"constructor":"a"}]');
});

test.each([
  ["out.csv", "INVENTED,999\nname,price\na,1", 'line 1, above the header, holds "INVENTED,999"'],
  ["out.csv", "Sure! Here is the CSV\n\nname,price\na,1", 'line 1, above the header, holds "Sure! Here is the CSV"'],
  ["out.json", '{"goods":[{"name":"a"}],"more":[{"id":"b"}]}', '"more", beside the records in "goods"'],
  ["out.json", '{"goods":[{"name":"a"}],"more":["b"]}', '"more", beside'],
  ["out.json", '{"goods":[{"name":"a"}],"page":{"next":[{"name":"b"}]}}', '"page", beside'],
  ["out.json", '{"goods":[{"name":"a"}],"featured":{"name":"b"}}', '"featured", beside'],
  ["out.json", '[\n{"name":"b","name":"a"}]', 'line 2 repeats the key "name"'],
  ["out.jsonl", '\n{"name":"b","name":"a"}', 'line 2 repeats the key "name"'],
])("in %s %j, what no check sees is refused of a model and named to a person", async (file, text, words) => {
  const task = { file, checks: [unique("name")] };
  expect(await problems(text, task)).toEqual([expect.stringContaining(words)]);
  expect(await run(text, { ...task, author: "person" })).toMatchObject({
    verdict: { kind: "passed", records: 1 },
    skipped: [expect.stringContaining(words)],
  });
});

test("a total, an empty list and what the schema declares may stand beside the records", async () => {
  const checks = [unique("name")];
  expect(await problems({ goods: [{ name: "a" }], total: 1, errors: [], at: { page: 1 } }, { checks })).toEqual([]);
  const schema = { properties: { goods: { type: "array" }, tags: { type: "array" } } };
  expect(await problems({ goods: [{ name: "a" }], tags: ["x"] }, { checks, schema })).toEqual([]);
  expect(await problems({ old: [{ name: "a" }], new: [{ name: "b" }] }, { checks })).toEqual([
    expect.stringContaining('records in "old" and "new"'),
  ]);
});
