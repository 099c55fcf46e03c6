import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { caseOf, grounded, judge, problems } from "../test/support.ts";
import { Admission } from "./admission.ts";
import { LARGE_JOB_BYTES, MB } from "./limits.ts";

test("large jobs start in order as room allows, one that is too large runs alone, and small jobs do not wait", async () => {
  const admission = new Admission();
  const running = new Map();
  const sizes = { a: 20, b: 20, huge: 200, c: 5, small: 1 };
  const jobs = Object.entries(sizes).map(([name, size]) =>
    admission.run(size * MB, () => {
      running.set(name, Promise.withResolvers());
      return running.get(name).promise.finally(() => running.delete(name));
    }),
  );
  const outcomes = Promise.allSettled(jobs);
  const after = async (act) => {
    act();
    await settle();
    return [...running.keys()].sort();
  };
  expect(await after(() => {})).toEqual(["a", "b", "small"]);
  expect(await after(() => running.get("a").resolve(1))).toEqual(["b", "small"]);
  expect(await after(() => running.get("b").reject(new Error("b")))).toEqual(["huge", "small"]);
  expect(await after(() => running.get("huge").resolve(2))).toEqual(["c", "small"]);
  for (const job of running.values()) job.resolve(3);
  expect((await outcomes).map(({ value, reason }) => value ?? reason.message)).toEqual([1, "b", 2, 3, 3]);
});

const rows = Array.from({ length: 5000 }, (_, at) => ({ name: `Müller ${at}${at === 4500 ? " €" : ""}` }));
const page = `<!--${" ".repeat(LARGE_JOB_BYTES)}--><table>${rows.map(({ name }) => `<tr><td>${name}`).join("")}`;
const inputs = { "a.html": page };

test("a large case gets the verdict and the records that a small case would", async () => {
  const checks = [
    { kind: "count", selector: "tbody > tr" },
    { kind: "sourced", fields: ["name"] },
  ];
  const [{ verdict, records }, refused] = await Promise.all([
    judge.judge(caseOf(rows, { inputs, checks })),
    problems([...rows, { name: "Müller 5000" }], { inputs, checks: [grounded("name")] }),
  ]);
  expect(verdict).toMatchObject({ kind: "passed", records: rows.length });
  expect(records).toEqual(rows);
  expect(refused).toEqual([expect.stringContaining('record 5001, name: "Müller 5000" is not in the inputs.')]);
});

test("a large case whose check throws is broken, with the reason", async () => {
  const { verdict } = await judge.judge(caseOf(rows, { inputs, checks: [{ kind: "count", selector: "tr >" }] }));
  expect(verdict).toEqual({ kind: "broken", message: expect.stringContaining("Correct the CSS selector") });
});
