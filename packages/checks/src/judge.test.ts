import { describe, expect, test } from "vitest";
import { caseOf, equals, grounded, problems, review, run, sandbox, script, unique } from "../test/support.ts";
import { Judge, misspeltFields, unknownKeywords } from "./index.ts";

const jobs = [
  { title: "Cook", pay: 12.5 },
  { title: "Clerk", pay: 9 },
];
const store = { database: "default", table: "jobs", key: ["titel"] };

test("a pass carries the records and reads no input that it does not need", async () => {
  const inputs = {
    refs: new Map([["a.html", { size: 1 }]]),
    sizes: new Map([["a.html", 1]]),
    read: () => Promise.reject(new Error("gone")),
  };
  const judge = new Judge(sandbox, { deadlineMs: 100_000 });
  const passed = await judge.judge({ ...caseOf(jobs, { checks: [unique("title")] }), inputs });
  expect(passed).toEqual({ verdict: { kind: "passed", records: 2 }, records: jobs });
  await expect(judge.judge({ ...caseOf(jobs, { checks: [grounded("title")] }), inputs })).rejects.toThrow("gone");
  await judge.close();
});

describe("a pattern that never ends", () => {
  const slow = caseOf(`"${"a".repeat(60)}b"`, { schema: { pattern: "^(a+)+$" } });

  test("is ended by the deadline", async () => {
    const judge = new Judge(sandbox, { deadlineMs: 500 });
    expect((await judge.judge(slow)).verdict).toEqual({ kind: "broken", message: expect.stringContaining("pattern") });
    await judge.close();
  });

  test("does not hold up other cases", async () => {
    const judge = new Judge(sandbox, { deadlineMs: 1_000_000 });
    const stuck = judge.judge(slow);
    const others = await Promise.all(Array.from({ length: 12 }, () => judge.judge(caseOf(jobs))));
    expect(others.map(({ verdict }) => verdict.kind)).toEqual(Array(12).fill("passed"));
    await judge.close();
    expect((await stuck).verdict.kind).toBe("broken");
  });
});

test("count holds a range and the matches of a selector in every HTML input", async () => {
  const inputs = { "a.html": "<table><tr><td>1</table>", b: "<!doctype html><table><tr><td>2</table>", "c.txt": "tr" };
  const checks = [{ kind: "count", min: 2, max: 2, selector: "table > tbody > tr" }];
  expect(await problems(jobs, { inputs, checks })).toEqual([]);
  expect(await problems([{}], { inputs, checks })).toEqual([
    "The output has 1 record, but needs at least 2.",
    'The output has 1 record, but "table > tbody > tr" matches 2 elements. Give one record for each.',
  ]);
  expect(await problems("7", { checks: [{ kind: "count" }] })).toEqual([expect.stringContaining("holds no records")]);
});

test("unique compares whole keys, and does not pass a field that no record has", async () => {
  const records = [{ a: 1, b: "x" }, { a: 1, b: "y" }, { a: null }, { a: null }, { a: "1" }];
  expect(await problems(records, { checks: [unique("a", "b")] })).toEqual([]);
  expect(await problems(records, { checks: [unique("a")] })).toEqual([
    "record 2, a: 1 repeats record 1. Remove one if they are the same item; if not, the value comes from the wrong place.",
  ]);
  expect(await problems(records, { checks: [unique("constructor")] })).toEqual([expect.stringMatching(/^No record/)]);
});

test("a verdict stays short however much is wrong", async () => {
  const record = Object.fromEntries(Array.from({ length: 50 }, (_, field) => [`f${field}`, "x".repeat(500)]));
  const properties = Object.fromEntries(Object.keys(record).map((name) => [name, { type: "number" }]));
  const lines = await problems(Array(100).fill(record), { schema: { items: { properties } } });
  expect(lines).toHaveLength(21);
  expect(lines[0]).toMatch(/^record 1, f0: "x{99}…" must be of type number\. \(and 99 more like it\)$/);
  expect(lines.at(-1)).toBe("and 3,000 more");
});

describe("equals", () => {
  test.each([
    ["a.json", '[{"pay":9.0,"title":"Clerk"},{"title":"Cook","pay":12.5}]'],
    ["a.json", `\ufeff{"jobs":${JSON.stringify(jobs)}}`],
    ["a.jsonl", '{"title":"Clerk","pay":9}\r\n\r\n{"title":"Cook","pay":12.5}'],
    ["a.csv", "\ufeffJobs;;\r\n;;\r\n TITLE ;Pay;\r\nClerk;9;\r\nCook;12,50;\r\n"],
  ])("takes answers from %s in any order", async (path, text) => {
    const checks = [equals(path, text)];
    expect(await problems(jobs, { checks })).toEqual([]);
    expect(await problems("title,pay\nCook,12.5\nClerk,9", { file: "out.tsv", checks })).toHaveLength(
      path === "a.csv" ? 2 : 0,
    );
  });

  test("gives counts and field names, never the answers", async () => {
    const checks = [equals("a.json", JSON.stringify(jobs))];
    expect(await problems([jobs[0], { title: "Clerk", pay: 8 }], { checks })).toEqual([
      "The output has 2 records and the answer has 2 records: 1 right, 1 wrong or extra, 1 missing.",
      'Fields that differ: "pay".',
    ]);
    expect(await problems([...jobs, jobs[0]], { checks })).toEqual([expect.stringContaining("1 wrong or extra")]);
  });

  test("compares plain text apart from its line ends", async () => {
    const task = { file: "out.md", checks: [equals("a.md", "a\r\nb\r\n")] };
    expect((await run("a\nb", task)).verdict).toEqual({ kind: "passed", records: null });
    expect(await problems("a\nc", task)).toEqual(["The text is not the expected text."]);
  });
});

describe("script", () => {
  test("sees the parsed output and the inputs", async () => {
    const checks = [script('export default ({ output, inputs }) => [output[1].title + inputs["a.txt"]]')];
    expect(await problems(jobs, { checks, inputs: { "a.txt": "!" } })).toEqual(["Clerk!"]);
  });

  test.each(["throw new Error('no')", "return true", "return [1]", "return"])("is broken by `%s`", async (body) => {
    const { verdict } = await run(jobs, { checks: [script(`export default () => { ${body} }`)] });
    expect(verdict).toEqual({ kind: "broken", message: expect.stringContaining("check.js") });
  });

  test("does not see an output that fails the schema", async () => {
    const checks = [script("export default ({ output }) => output.map(String)")];
    expect(await problems({}, { checks, schema: { type: "array" } })).toEqual([
      "the output: {} must be of type array.",
    ]);
  });
});

describe("review", () => {
  const item = { properties: { title: {}, at: { properties: { city: {} }, additionalProperties: false } } };
  const schema = { items: { $ref: "#/$defs/job" }, $defs: { job: { ...item, additionalProperties: false } } };
  const draft7 = "http://json-schema.org/draft-07/schema#";

  test("finds nothing in a sound task", async () => {
    const checks = [
      { kind: "count", selector: "a:has(b)" },
      grounded("title", "at.city"),
      equals("a.csv", "title\nCook"),
      script("export default ({ output }) => output.map(String) // ends in a comment"),
    ];
    expect(await review({ schema, checks, inputs: { "a.html": "" } })).toEqual([]);
    expect(await review({ schema: { items: item }, checks: [unique("other")] })).toEqual([]);
  });

  test.each([
    [{ schema: { properties: { url: { type: "strnig" } } } }, ["schema", "properties", "url", "type"], 'mean "string"'],
    [{ schema: { items: { pattern: "(" } } }, ["schema", "items", "pattern"], "regex"],
    [{ schema: { items: [{}] } }, ["schema", "items"], "prefixItems"],
    [{ schema: { $schema: "http://json-schema.org/draft-04/schema#" } }, ["schema", "$schema"], "unknown dialect"],
    [{ schema: { allOf: [{ $ref: "#/$defs/x" }] } }, ["schema", "allOf", 0, "$ref"], "not in this schema"],
    [{ schema: { $schema: draft7, items: { $ref: "job.json" } } }, ["schema", "items", "$ref"], "nothing is fetched"],
    [{ schema: { $ref: "#" } }, ["schema"], "back to itself"],
    [{ file: "a.txt", schema: { type: "array" } }, ["schema"], "plain text"],
    [{ checks: [{ kind: "count", selector: "a[" }], inputs: { "a.html": "" } }, ["checks", 0], "CSS selector"],
    [{ checks: [{ kind: "count", selector: "a:nope" }], inputs: { "a.html": "" } }, ["checks", 0], "CSS selector"],
    [{ checks: [{ kind: "count", selector: "a" }], inputs: { "a.txt": "a" } }, ["checks", 0], "HTML input"],
    [{ checks: [{ kind: "count", min: 3, max: 2 }] }, ["checks", 0], "at least 3 and at most 2"],
    [{ checks: [equals("a.json", "[1,\n]")] }, ["checks", 0], "line 2, column 1"],
    [{ checks: [script("export default (")] }, ["checks", 0], "does not load"],
    [{ checks: [script("missing(); export default () => []")] }, ["checks", 0], "does not load"],
    [{ checks: [script("export const check = () => []")] }, ["checks", 0], "as its default"],
    [{ schema, checks: [unique("title"), grounded("at.cty")] }, ["checks", 1], 'Did you mean "at.city"'],
    [{ schema, store }, ["store", "key"], 'Did you mean "title"'],
    [{ file: "a.md", checks: [unique("a")] }, ["checks", 0], "plain text"],
    [{ file: "a.md", store }, ["store"], "plain text"],
  ])("places fault %#", async (task, at, words) => {
    expect(await review(task)).toEqual([{ at, message: expect.stringContaining(words) }]);
  });
});

test("with no schema, an empty text fails", async () => {
  expect(await problems(" \n", { file: "report.md" })).toEqual([expect.stringContaining("is empty")]);
});

test("a misspelt keyword is found, and a field's name or a value is not taken for one", () => {
  const schema = {
    items: { requierd: [], properties: { odd: { const: { odd: 1 }, "x-note": 1, anyOf: [{ tpye: "a" }] } } },
  };
  expect([...unknownKeywords(schema)]).toEqual([
    { at: ["items", "requierd"], message: expect.stringContaining('"required"') },
    { at: ["items", "properties", "odd", "anyOf", "0", "tpye"], message: expect.stringContaining('"type"') },
  ]);
});

test("a misspelt format or field is found, and a word that is like none gets no suggestion", () => {
  const schema = { colour: 1, properties: { title: { format: "dat" }, "a.b": { format: "currency" } } };
  expect([...unknownKeywords(schema)].map(({ message }) => /mean "(\w+)/.exec(message)?.[1])).toEqual([
    undefined,
    "date",
  ]);
  expect([...misspeltFields({ schema, checks: [{ kind: "sourced", fields: ["titel", "a.b", "price"] }] })]).toEqual([
    { at: ["checks", 0], message: 'the schema has no field "titel". Did you mean "title"?' },
  ]);
});
