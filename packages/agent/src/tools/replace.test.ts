import { expect, test } from "vitest";
import { replaceOnce } from "./replace.ts";

test.each([
  ["a\r\nb\r\nc\r\n", "b", "x\ny", "a\r\nx\r\ny\r\nc\r\n"],
  ["a\r\nb", "b", "x\ny", "a\r\nx\r\ny"],
  ["a\r\nb\r\nc\r\n", "a\nb\n", "x\n", "x\r\nc\r\n"],
  ["a\r\nb\r\nc\r\n", "a\r\nb", "x\ny", "x\r\ny\r\nc\r\n"],
  ["a\r\nb\r\nc\r\n", "\nb", "", "a\r\nc\r\n"],
  ["a\nb\n", "a", "x\r\ny", "x\ny\nb\n"],
  ["a\r\nb\nc\r\n", "b", "x\ny", "a\r\nx\ny\nc\r\n"],
  ["a\r\nb\nc\r\n", "c", "x\ny", "a\r\nb\nx\r\ny\r\n"],
  ["a\r\nb\n", "a\r\n", "a\n", "a\nb\n"],
  ["a", "a", "$&\r\nb", "$&\r\nb"],
])("in %j, %j replaced by %j keeps the file's line ends", (text, old, replacement, edited) => {
  expect(replaceOnce("f", text, old, replacement)).toBe(edited);
});

test("old must occur once", () => {
  expect(() => replaceOnce("f", "a\r\nb", "c", "")).toThrow("does not occur");
  expect(() => replaceOnce("f", "a\r\na\n", "a\n", "")).toThrow("occurs 2 times");
});
