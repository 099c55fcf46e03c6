import { expect, test } from "vitest";
import { readLoosely } from "./arguments.ts";

const read = (id, written) => readLoosely("remove", { properties: { id } }, `{"id":${written}}`);

test.each([
  [{ type: "integer" }, "9007199254740993"],
  [{ type: "integer" }, '"9007199254740993"'],
  [{ type: "number" }, "-9007199254740993.0"],
  [{ type: "integer" }, "12345678901234567000"],
  [{ type: "array" }, '"[1, 9007199254740993]"'],
  [{}, '{"of":[9007199254740993]}'],
  [{ type: "number" }, "1e400"],
])("a user's tool never gets a rounded number: %j, %s", (shape, written) => {
  expect(() => read(shape, written)).toThrow(/^Nothing ran: \S+ is too large to keep exactly/);
});

test.each([
  [{ type: "integer" }, '"9007199254740991"', 2 ** 53 - 1],
  [{ type: "integer" }, "1000000000000000000", 1e18],
  [{ type: "number" }, "6.02e23", 6.02e23],
  [{ type: "number" }, '"1.10"', 1.1],
  [{ type: "string" }, "9007199254740993", "9007199254740993"],
  [{ type: "string" }, "[9007199254740993]", "[9007199254740993]"],
])("a number that loses nothing is passed on: %j, %s", (shape, written, id) => {
  expect(read(shape, written)).toEqual({ id });
});
