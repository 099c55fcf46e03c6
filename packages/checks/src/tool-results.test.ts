import { expect, test } from "vitest";
import { problems, toolCalls } from "../test/support.ts";

const tools = toolCalls(
  ["find", { name: "Kettle" }, '[{"name":"Kettle","price":30},{"name":"Caf\\u00e9 press","price":1.25}]'],
  ["find", { name: "Toaster" }, '{"query":"Toaster","matches":[]}'],
  ["save", { name: "Mixer", price: 77 }, undefined],
  ["load", {}, "Mixer costs 77"],
);
const TRUE = [
  { name: "Kettle", price: 30 },
  { name: "Café press", price: 1.25 },
];

test.each(["grounded", "sourced"])("`%s` takes a tool's results as sources, but not its echoes", async (kind) => {
  const task = { tools, checks: [{ kind, fields: ["name", "price"] }] };
  const withRecord = async (record) => (await problems([TRUE[1], record], task)).join("\n");
  expect(await problems(TRUE, task)).toEqual([]);
  expect(await withRecord({ name: "Toaster", price: 30 })).toMatch(/record 2, name: "Toaster" came from a tool only/);
  expect(await withRecord({ name: "Mixer", price: 77 })).toMatch(/record 2, price: 77 came from a tool only/);
});
