import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseWith } from "./json-schema.ts";
import { resultOf } from "./mcp/results.ts";
import { named } from "./names.ts";
import { parametersOf } from "./parameters.ts";
import { Secrets } from "./secrets.ts";

test("every tool gets a legal name of its own, whatever the order", async () => {
  const word = fc.constantFrom("a", "b", "a_b", "a.b", "a_a_b", "search", "é", "x".repeat(64), "x".repeat(90));
  const origins = fc.uniqueArray(fc.record({ source: word, original: word }), { selector: JSON.stringify });
  await fc.assert(
    fc.property(origins, (tools) => {
      const all = named(tools, ["search"]);
      expect(new Set(["search", ...all.map(({ name }) => name)]).size).toBe(tools.length + 1);
      for (const { name } of all) expect(name).toMatch(/^[\w-]{1,64}$/);
      expect(named(tools.toReversed(), ["search"])).toEqual(all);
    }),
    { seed: 1 },
  );
});

const form = (kind, rest) => ({
  type: "object",
  properties: { kind: { const: kind }, ...rest },
  required: ["kind", ...Object.keys(rest)],
});

test.each([
  [{}, { type: "object", properties: {} }],
  [{ anyOf: [{ type: "string" }] }, undefined],
  [
    {
      properties: { any: true, none: false, list: { items: true }, or: { anyOf: [true] } },
      additionalProperties: false,
    },
    {
      type: "object",
      properties: { any: {}, none: { not: {} }, list: { items: {} }, or: { anyOf: [{}] } },
      additionalProperties: false,
    },
  ],
  [{ $ref: "#/$defs/a", $defs: { a: { $ref: "#/$defs/a" } } }, undefined],
  [
    { oneOf: [form("a", { n: {} }), form("b", {})] },
    { type: "object", properties: { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, n: {} }, required: ["kind"] },
  ],
  [
    { $ref: "#/$defs/a", $defs: { a: form("a", {}) } },
    { ...form("a", {}), $defs: { a: form("a", {}) } },
  ],
  [
    { properties: { list: { type: "array" }, pair: { items: [{}] }, type: { type: "any", required: true } } },
    {
      type: "object",
      properties: { list: { type: "array", items: {} }, pair: { prefixItems: [{}], items: {} }, type: {} },
    },
  ],
])("the schema %j is offered as providers take it", (schema, offered) => {
  expect(parametersOf(schema)).toEqual(offered);
});

test("a JSON Schema keeps the keys that it allows, and says what it refuses", () => {
  const properties = { a: { type: "string", default: null }, no: false };
  expect(parseWith({ properties, additionalProperties: true }, { b: 1 })).toEqual({ value: { b: 1 } });
  expect(parseWith({ properties, additionalProperties: false }, { b: 1 }).problem).toContain('"b"');
  expect(parseWith({ properties }, { no: 1 }).problem).toContain("no");
});

test("nullable: true lets null through", () => {
  const properties = { a: { type: "string", enum: ["x"], nullable: true }, b: { type: "string" } };
  expect(parseWith({ properties }, { a: null })).toEqual({ value: { a: null } });
  expect(parseWith({ properties }, { b: null })).toHaveProperty("problem");
});

test.each([
  [["Found 2."], { ids: [1, 2] }, 'Found 2.\n{"ids":[1,2]}'],
  [['{"found":2}'], { ids: [1, 2] }, '{"found":2}\n{"ids":[1,2]}'],
  [[], { ids: [] }, '{"ids":[]}'],
  [['{ "b": 2, "a": 1 }'], { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
  [["Hello"], { result: "Hello" }, "Hello"],
  [["1", "2"], { result: [1, 2] }, "1\n2"],
  [["Done."], null, "Done."],
])("an MCP result of %j and %j gives its data once", (texts, structuredContent, text) => {
  expect(resultOf({ content: texts.map((text) => ({ type: "text", text })), structuredContent })).toEqual({ text });
});

test("secrets are told from settings", () => {
  const secrets = new Secrets({
    folder: "/",
    env: {
      AWS_SECRET: "/abc/defghi",
      PWD: import.meta.dirname,
      GIT_AUTHOR_NAME: "Some Body",
      PIN_KEY: "1234",
      T: "from-env",
    },
    sources: {
      a: {
        command: "a",
        args: ["postgres://me:p%40ssword@db/x"],
        env: { DATA: "/var/lib/shop", WORD: "sésame/ouvre" },
      },
      b: { url: "http://localhost/?sig=a%2Bb%2Bcdefg", headers: { A: "Bearer literally", B: `v=\${T}` } },
    },
  });
  const plain = `${import.meta.dirname} Some Body 1234 /var/lib/shop`;
  expect(secrets.hide(plain)).toBe(plain);
  expect(secrets.hide("/abc/defghi p@ssword s\\u00e9same/ouvre sésame\\/ouvre a+b+cdefg literally from-env")).toBe(
    "[AWS_SECRET] [password] [WORD] [WORD] [sig] [A] [T]",
  );
});
