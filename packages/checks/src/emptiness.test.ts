import { expect, test } from "vitest";
import { caseOf, equals, grounded, judge, problems, run, unique } from "../test/support.ts";

const inputs = { "a.txt": "Cook Clerk Oslo" };
const cook = { title: "Cook", pay: null };
const nullable = { type: ["string", "null"] };

test.each([
  [null],
  [[]],
  [{}],
  ["Cook"],
  [[cook]],
  [{ title: null, pay: [] }],
  [{ Title: "Invented" }],
  [{ id: 1, title: null, pay: { min: null } }],
])("the record %j has nothing to ground, and fails", async (record) => {
  for (const schema of [undefined, { items: { properties: { title: nullable } } }]) {
    expect(await problems([cook, record], { inputs, schema, checks: [grounded("title", "pay")] })).toEqual([
      expect.stringMatching(/^record 2: it has none of title, pay/),
    ]);
  }
});

test("a row with nothing to ground fails", async () => {
  const task = { file: "out.csv", inputs, checks: [grounded("title", "pay")] };
  expect(await problems("id,title,pay\na,,\nb,Cook,", task)).toEqual([expect.stringMatching(/^record 1: it has none/)]);
});

test("a task's only grounded field may be null where the schema says so, in a record that holds something", async () => {
  const records = [{ city: "Oslo" }, { id: 2, city: null }, { city: null }];
  const task = { inputs, checks: [grounded("city")] };
  expect(await problems(records, task)).toHaveLength(2);
  expect(await problems(records, { ...task, schema: { items: { properties: { city: nullable } } } })).toEqual([
    expect.stringMatching(/^record 3/),
  ]);
});

const seller = (city) => ({ items: { properties: { seller: { properties: { city } } } } });
const sold = [{ seller: { name: "a", city: null } }, { seller: { name: "b" } }];

test.each([
  [[cook, { title: "Clerk", pay: " " }], {}, { emptyFields: ["pay"] }],
  [[cook, { title: "Clerk", pay: 0 }], {}, {}],
  [[cook], { schema: { items: { properties: { pay: nullable } } } }, {}],
  [[{ title: "Cook" }], { schema: { items: { properties: { pay: { type: "string" } } } } }, { emptyFields: ["pay"] }],
  [[{ a: 1, tags: [], at: { city: null } }], {}, { emptyFields: ["tags", "at"] }],
  [[{ a: 1, tags: [] }], { schema: { items: { properties: { tags: { minItems: 0 } } } } }, {}],
  [sold, { schema: seller({}) }, { emptyFields: ["seller.city"] }],
  [sold, { schema: seller(nullable) }, {}],
  ["title,pay\nCook,", { file: "out.csv" }, { emptyFields: ["pay"] }],
  [[], { checks: [grounded("title")] }, { emptyOutput: true }],
  [{ jobs: [] }, { checks: [{ kind: "count", max: 5 }] }, { emptyOutput: true }],
  [[{}, null], {}, { emptyOutput: true }],
  ["title,pay\n", { file: "out.csv" }, { emptyOutput: true }],
  [[], { checks: [{ kind: "count", min: 0 }] }, {}],
  [[], { schema: { minItems: 0 } }, {}],
  [[], { checks: [equals("a.json", "[]")] }, {}],
])("what %j lacks is noted, unless the task allows it: %#", async (content, task, noted) => {
  const { kind, emptyOutput, emptyFields } = (await run(content, { inputs, ...task })).verdict;
  expect([kind, { emptyOutput, emptyFields }]).toEqual(["passed", noted]);
});

test("an output that has passed is read again as it was, with no check", async () => {
  const subject = caseOf("Jobs\nTITLE,pay\nCook,\nCook,", { file: "out.csv", checks: [unique("title")] });
  expect(await judge.reread(subject)).toEqual({
    verdict: { kind: "passed", records: 2, emptyFields: ["pay"] },
    records: [cook, cook],
  });
});
