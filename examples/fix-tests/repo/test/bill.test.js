import assert from "node:assert/strict";
import { test } from "node:test";
import { balances, debtors } from "../src/ledger.js";
import { share, toCents } from "../src/money.js";

test("an amount becomes whole cents", () => {
  assert.deepEqual(["5", "0.5", "19.99", "4.35"].map(toCents), [500, 50, 1999, 435]);
  assert.throws(() => toCents("1.234"));
});

test("shares add up to the whole", () => {
  assert.deepEqual(share(900, 3), [300, 300, 300]);
  assert.deepEqual(share(1001, 3), [334, 334, 333]);
});

test("the payer is owed the others' shares", () => {
  const owed = balances([{ payer: "north", amount: "30", between: ["north", "east", "west"] }]);
  assert.deepEqual(Object.fromEntries(owed), { north: 2000, east: -1000, west: -1000 });
});

test("the largest debt comes first", () => {
  const owed = new Map(Object.entries({ east: -200, north: 2100, south: -900, west: -1000 }));
  assert.deepEqual(debtors(owed), ["west", "south", "east"]);
});
