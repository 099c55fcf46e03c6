import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readWorkbook } from "../packages/documents/src/index.ts";
import { connect } from "../packages/sdk/src/errand.js";
import { call, steps, useHome, writeFiles } from "./support/project.ts";

const { home, project } = useHome();

const RECORDS = [
  { number: "007", date: "2026-03-01", total: 12.5 },
  { number: "=1+1", date: "2026-03-02", total: 3 },
];
const properties = { number: { type: "string" }, date: { type: "string", format: "date" }, total: { type: "number" } };
const task = {
  inputs: ["in.json"],
  strategy: "solo",
  reuse: "invoices",
  output: {
    file: "invoices.xlsx",
    schema: { type: "object", properties, required: ["number", "date", "total"] },
    checks: [{ sourced: ["number", "total"] }],
    store: { table: "invoices", key: "number" },
  },
};
const SCRIPT = 'const fs = require("fs"); fs.writeFileSync("invoices.json", fs.readFileSync("in.json", "utf8"));';
const cellsOf = async (bytes) =>
  (await readWorkbook(bytes))[0].rows.map(({ cells }) =>
    cells.map(({ value, type }) => (type ? [type, value] : value)),
  );
const CELLS = [
  ["number", "date", "total"],
  ["007", ["date", "2026-03-01"], 12.5],
  ["=1+1", ["date", "2026-03-02"], 3],
];

test("a model's records become a workbook, which every way of taking an output gives", async () => {
  const write = [call("write_file", { path: "make.js", content: SCRIPT }), call("run_code", { code: SCRIPT })];
  const script = steps({ strong: [[...write, call("submit", { script: "make.js" })]] });
  const { run, errand, folder, sent } = await project({ task, script, files: { "in.json": RECORDS } });
  const saved = (path) => readFileSync(join(folder, path));

  const { id, output } = (await run("--out", "out")).json;
  expect(output).toEqual({ file: "invoices.xlsx", records: 2 });
  expect(sent("strong")[0].last).toContain("The output is invoices.json, a list of records");
  expect(await cellsOf(saved("out/invoices.xlsx"))).toEqual(CELLS);
  expect((await errand("result", id, "--json")).json).toEqual(RECORDS);
  expect((await errand("result", id, "--sources", "--json")).json).toHaveLength(4);
  await errand("result", id, "--format", "csv", "--out", "out");
  expect(`${saved("out/invoices.csv")}`).toBe("number,date,total\n007,2026-03-01,12.5\n'=1+1,2026-03-02,3\n");

  expect((await run("--out", "again")).json).toMatchObject({ status: "accepted", reused: true });
  expect(await cellsOf(saved("again/invoices.xlsx"))).toEqual(CELLS);

  const library = await connect({ home, url: "" });
  onTestFinished(() => library.close());
  const handle = await library.get(id);
  expect((await handle.result()).value).toEqual(RECORDS);
  expect(await handle.output()).toEqual(saved("out/invoices.xlsx"));
  expect(`${await handle.output({ format: "jsonl" })}`.trim().split("\n").map(JSON.parse)).toEqual(RECORDS);

  writeFiles(folder, { "wrong.json": [RECORDS[0], { ...RECORDS[1], date: "2026-02-03" }] });
  const check = (file) => errand("check", ".", file, "--set", "output.checks=[{equals: out/invoices.xlsx}]");
  expect((await check("again/invoices.xlsx")).code).toBe(0);
  expect((await check("wrong.json")).stdout).toContain('Fields that differ: "date"');
});
