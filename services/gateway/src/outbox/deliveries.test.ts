import { expect, test } from "vitest";
import { afterFailure } from "./deliveries.ts";

const HOUR_MS = 3600_000;

test("a delivery is tried for a whole day from its first failure, after pauses that grow to an hour", () => {
  const tries = [];
  for (let delivery = { failures: 0, dueAt: 0 }; delivery; delivery = afterFailure(delivery, delivery.dueAt, 0))
    tries.push(delivery.dueAt);
  expect(tries.slice(0, 5)).toEqual([0, 1000, 3000, 7000, 15_000]);
  expect(tries.at(-1) - tries.at(-2)).toBe(HOUR_MS);
  expect(Math.floor(tries.at(-1) / HOUR_MS)).toBe(24);
});
