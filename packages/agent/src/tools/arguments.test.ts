import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { readArguments, readLoosely } from "./arguments.ts";
import { report } from "./report.ts";

const readAll = (parameters, written) => readLoosely({ name: "act", parameters }, written);
const read = (id, written) => JSON.stringify(readAll({ properties: { id } }, `{"id":${written}}`).id);

test.each([
  [{ type: "integer" }, "9007199254740993", "9007199254740993"],
  [{ type: "integer" }, '"12345678901234567891"', "12345678901234567891"],
  [{ type: "number" }, "-9007199254740993.0", "-9007199254740993"],
  [{ type: "number" }, "1234567890.1234567891", "1234567890.1234567891"],
  [{ type: "array" }, '"[1, 9007199254740993]"', "[1,9007199254740993]"],
  [{}, '{"of":[9007199254740993]}', '{"of":[9007199254740993]}'],
  [{ type: "number" }, "6.02e23", "6.02e+23"],
  [{ type: "number" }, "0.10000000000000001", "0.1"],
  [{ type: "number" }, '"1.10"', "1.1"],
  [{ type: "string" }, "1.10", '"1.10"'],
  [{ type: ["string", "null"] }, "9007199254740993", '"9007199254740993"'],
  [{ type: "string" }, "[9007199254740993]", '"[9007199254740993]"'],
])("a number loses nothing: %j, %s", (shape, written, passed) => {
  expect(read(shape, written)).toBe(passed);
});

test.each(["1e400", "1e-400"])("%s is refused", (written) => {
  expect(() => read({ type: "number" }, written)).toThrow(/^Nothing ran: \S+ is out of range/);
});

test("a report's data keeps its digits", () => {
  const { value } = readArguments(
    "report",
    report.parameters,
    '{"status":"Done","summary":"","data":[12345678901234567891]}',
  );
  expect(JSON.stringify(value)).toBe('{"status":"done","summary":"","data":[12345678901234567891]}');
});

const INTEGER = { type: "integer" };
const POINT = { type: "object", properties: { x: INTEGER, tag: { type: "string" } }, required: ["x"] };
const $defs = { INTEGER, "a/b c": POINT, anchored: { $anchor: "n", ...INTEGER }, loop: { $ref: "#/$defs/loop" } };
const kind = (name, type) => ({ properties: { kind: { const: name }, n: { type } }, required: ["kind"] });

describe("what has one meaning is forgiven, however the schema says it", () => {
  const forgiven = (shape, given, required = []) =>
    readAll({ properties: { id: shape }, required, $defs }, JSON.stringify({ id: given })).id;

  test.each([
    [{ $ref: "#/$defs/INTEGER" }, "20", 20],
    [{ $ref: "#n" }, "20", 20],
    [{ $ref: "#/$defs/a~1b%20c" }, '{"x":"1","tag":""}', { x: 1 }],
    [{ $ref: "#" }, { id: { id: "" } }, { id: {} }],
    [{ type: ["integer", "null"] }, "20", 20],
    [{ type: ["integer", "null"] }, "null", null],
    [{ type: "integer", nullable: true }, null, null],
    [{ anyOf: [INTEGER, { type: "null" }] }, "20", 20],
    [{ oneOf: [{ type: "null" }, { $ref: "#/$defs/INTEGER" }] }, null, null],
    [{ anyOf: [INTEGER, { const: "all" }] }, "20", 20],
    [{ anyOf: [{ type: "array", items: INTEGER }, { type: "null" }] }, '["1"]', [1]],
    [{ anyOf: [{ type: "array", items: INTEGER }, INTEGER] }, "1", 1],
    [{ allOf: [{ minimum: 1 }, { type: "number" }, INTEGER] }, "20", 20],
    [{ allOf: [POINT, { properties: { on: { type: "boolean" } } }] }, { x: "1", on: "True" }, { x: 1, on: true }],
    [{ oneOf: [kind("a", "string"), kind("b", "number")] }, { kind: "b", n: "1" }, { kind: "b", n: 1 }],
    [{ oneOf: [kind("b", "number"), kind("a", "string")] }, { kind: "a", n: 1 }, { kind: "a", n: "1" }],
    [{ enum: [1, 2] }, "2", 2],
    [{ enum: ["1", "2"] }, 2, "2"],
    [{ enum: ["low", "high"] }, "High", "high"],
    [{ enum: ["low", null] }, null, null],
    [{ enum: ["low", ""] }, "", ""],
    [{ const: true }, "true", true],
    [{ type: "array", items: POINT }, { x: "1" }, [{ x: 1 }]],
    [{ type: "array", items: { type: "string" } }, "true", ["true"]],
    [{ prefixItems: [INTEGER, { type: "string" }], items: { type: "boolean" } }, ["1", 2, "true"], [1, "2", true]],
    [{ type: "object", additionalProperties: INTEGER }, { a: "1" }, { a: 1 }],
    [{ type: "object", patternProperties: { "^a": INTEGER } }, { a: "1" }, { a: 1 }],
    [{ anyOf: [INTEGER, { type: "null" }] }, " ", undefined],
    [{ $ref: "#/$defs/INTEGER" }, null, undefined],
  ])("%j reads %j as %j", (shape, given, meant) => {
    expect(forgiven(shape, given)).toEqual(meant);
  });

  test.each([
    [{ type: ["integer", "string"] }, "20"],
    [{ anyOf: [INTEGER, { type: "string" }] }, "20"],
    [{ anyOf: [{ type: "string" }, INTEGER] }, 20],
    [{ anyOf: [{ type: "array" }, { type: "string" }] }, "[1]"],
    [{ type: ["string", "null"] }, "null"],
    [{ type: "object", additionalProperties: { type: "string" } }, { a: "" }],
    [{ enum: ["ab", "AB"] }, "Ab"],
    [INTEGER, "1.5"],
    [INTEGER, "007"],
    [true, "20"],
    [{ $ref: "#/$defs/loop" }, "20"],
    [{ $ref: "elsewhere.json#/a" }, "20"],
    [{ type: "array", items: { $ref: "#/properties/id" } }, []],
  ])("%j leaves %j alone", (shape, given) => {
    expect(forgiven(shape, given)).toEqual(given);
  });

  test("a blank for a field that must be there, and may be null, is null", () => {
    expect(forgiven({ type: ["integer", "null"] }, "", ["id"])).toBe(null);
  });

  test("zod's schemas", () => {
    const Tree = z.object({
      n: z.int().nullable(),
      get children() {
        return z.array(Tree).optional();
      },
    });
    const schema = z.object({
      tree: Tree,
      pay: z.discriminatedUnion("by", [
        z.object({ by: z.literal("card"), ref: z.string() }),
        z.object({ by: z.literal("cash"), ref: z.number() }),
      ]),
      counts: z.record(z.string(), z.number()).nullish(),
      pair: z.tuple([z.boolean(), z.literal([1, 2])]),
    });
    const given = {
      tree: { n: "1", children: '[{"n":"2","children":null}]' },
      pay: '{"by":"cash","ref":"7"}',
      counts: { a: "1" },
      pair: '["true","2"]',
    };
    expect(schema.parse(readAll(z.toJSONSchema(schema, { io: "input" }), JSON.stringify(given)))).toEqual({
      tree: { n: 1, children: [{ n: 2 }] },
      pay: { by: "cash", ref: 7 },
      counts: { a: 1 },
      pair: [true, 2],
    });
  });

  test("choices within choices come to an end", () => {
    const choice = (name) => ({ properties: { id: { $ref: "#" }, [name]: INTEGER }, required: [name] });
    const written = `${'{"id":'.repeat(90)}{}${"}".repeat(90)}`;
    expect(JSON.stringify(readAll({ anyOf: ["a", "b", "c"].map(choice) }, written))).toBe(written);
  });

  test("no schema, however odd, makes reading throw", async () => {
    const keyword = fc.constantFrom(
      ...["type", "$ref", "$id", "anyOf", "allOf", "if", "enum", "const", "required", "nullable", "a"],
      ...["properties", "patternProperties", "additionalProperties", "items", "prefixItems"],
    );
    const leaf = fc.constantFrom("array", "object", "integer", "#", "#/%", "#/items", "a", true, false, null, 1);
    const { shape } = fc.letrec((tie) => ({
      shape: fc.dictionary(keyword, tie("part"), { maxKeys: 4 }),
      part: fc.oneof({ maxDepth: 4 }, leaf, tie("shape"), fc.array(tie("part"), { maxLength: 3 })),
    }));
    const reads = (shape, a) => void readAll({ ...shape, properties: { a: shape } }, JSON.stringify({ a }));
    await fc.assert(fc.property(shape, fc.jsonValue(), reads), { numRuns: 1000 });
  });
});
