import { expect, test } from "vitest";
import { budgetAdvice } from "./budget.ts";

const batch = (usd, kind = "each") => ({ nanos: usd * 1e9, work: { kind } });
const item = (status, usd, more) => ({ id: "a", status, reason: null, detail: null, usd, unconfirmedUsd: 0, ...more });
const stopped = (usd) => item("stopped", usd, { reason: "budget", detail: "Its next call could cost $0.0900, and" });
const unstarted = (length) => Array.from({ length }, () => item("stopped", 0, { id: null, reason: "budget" }));

test("the budget covers every item that is left, at more than the finished items cost", () => {
  const items = [item("accepted", 0.4), item("rejected", 0.4), stopped(0.1), ...unstarted(997)];
  expect(budgetAdvice(batch(1), "budget", items)).toEqual({ usd: 600, left: 998, sampled: 2 });
});

test("an unfinished item that has cost more than any finished item raises the estimate", () => {
  const items = [item("accepted", 0.01), stopped(0.9), ...unstarted(9)];
  expect(budgetAdvice(batch(1), "budget", items).usd).toBeGreaterThan(10 * 0.9);
});

test("what removed runs spent still counts", () => {
  const items = [item("cancelled", 0, { id: null, reason: "removed" }), item("accepted", 1), stopped(0)];
  expect(budgetAdvice(batch(10), "budget", items).usd).toBeGreaterThan(11);
});

test("a pipeline's finished stage is no sample, and a batch that has spent nothing goes by its next call", () => {
  expect(budgetAdvice(batch(1, "pipeline"), "budget", [item("accepted", 0.95), stopped(0)]).sampled).toBe(0);
  expect(budgetAdvice(batch(0), "budget", [stopped(0), ...unstarted(99)])).toEqual({ usd: 37, left: 100, sampled: 0 });
});

test("the budget is never lowered when the day's budget stopped the batch, and other stops get no advice", () => {
  const items = [item("accepted", 0.01), stopped(0)];
  expect(budgetAdvice(batch(50), "budget", items).usd).toBe(50);
  expect(budgetAdvice(batch(50), "provider", items)).toBeUndefined();
});
