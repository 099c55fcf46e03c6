import { globSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publicData } from "../../../../test/support/data.ts";
import { problems, review, run } from "../../test/support.ts";

const suite = publicData("json-schema");

test.skipIf(!suite)("agrees with the JSON Schema Test Suite, apart from the documented exceptions", async () => {
  const tally = { agreed: 0, formats: 0, remote: 0, wrong: [] };
  for (const file of globSync("**/*.json", { cwd: suite })) {
    for (const { schema, tests, description } of JSON.parse(readFileSync(join(suite, file), "utf8"))) {
      for (const { data, valid, description: name } of tests) {
        const { verdict } = await run(JSON.stringify(data), { schema });
        if (verdict.kind === (valid ? "passed" : "failed")) tally.agreed++;
        else if (/only an annotation/.test(name) && verdict.kind === "failed") tally.formats++;
        else if (/nothing is fetched|unknown dialect/.test(verdict.message) && /:1234/.test(JSON.stringify(schema))) {
          tally.remote++;
        } else tally.wrong.push(`${file}: ${description}: ${name}: ${JSON.stringify(verdict)}`);
      }
    }
  }
  expect(tally).toEqual({ agreed: 1418, formats: 19, remote: 49, wrong: [] });
});

test("does not fetch a reference", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${++requests}`));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const faults = await review({ schema: { $ref: `http://127.0.0.1:${server.address().port}/a.schema.json` } });
  server.close();
  expect(faults).toMatchObject([{ at: ["schema", "$ref"] }]);
  expect(requests).toBe(0);
});

test("reads draft 7 where $schema names it", async () => {
  const schema = {
    $schema: "https://json-schema.org/draft-07/schema",
    items: [{ $ref: "#/definitions/day" }, { dependencies: { a: ["b"] } }],
    additionalItems: false,
    definitions: { day: { format: "date" } },
  };
  expect(await problems(["2024-02-29"], { schema })).toEqual([]);
  expect(await problems(["2023-02-29", { a: 1 }, 3], { schema })).toEqual([
    'record 1: "2023-02-29" must be a valid date, such as 2025-01-31.',
    'record 2: "a" needs the missing field "b".',
    "record 3: the schema allows nothing here. Remove it.",
  ]);
});

test.each([
  [{ required: ["a", "toString"] }, { a: 1 }, 'record 1, v: add the missing field "toString".'],
  [{ anyOf: [{ type: "string" }, { type: "null" }] }, 1, "record 1, v: 1 must be of type string or null."],
  [{ anyOf: [{ type: "number", minimum: 2 }, { type: "null" }] }, 1, "record 1, v: 1 must be at least 2."],
  [{ oneOf: [{ const: "a" }, { const: "b" }] }, "c", 'record 1, v: "c" must be one of "a", "b".'],
  [{ items: { pattern: "^a" } }, ["a", "b"], 'record 1, v[1]: "b" must match /^a/.'],
  [{ uniqueItems: true }, [1, 2, 1], "record 1, v: item 3 repeats item 1. Remove it."],
  [{ additionalProperties: false }, { "a/b": 1 }, "record 1, v.a/b: the schema allows nothing here. Remove it."],
  [JSON.parse('{"if":{"minimum":1},"then":{"maximum":2}}'), 3, "record 1, v: 3 must be at most 2."],
  [JSON.parse('{"if":{"minimum":9},"else":{"maximum":2}}'), 3, "record 1, v: 3 must be at most 2."],
])("says what to mend for %j", async (v, value, line) => {
  const schema = { properties: { jobs: { items: { properties: { v } } } } };
  expect(await problems({ jobs: [{ v: value }] }, { schema })).toEqual([line]);
});
