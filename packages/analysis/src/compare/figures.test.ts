import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { runsCsv } from "./csv.ts";
import { summarizeComparison } from "./figures.ts";
import { interval } from "./statistics.ts";
import { attemptRows, variantRows } from "./tables.ts";
import { nameOf, readVariants } from "./variants.ts";

/** Each attempt is its cost, which is negative for one that failed; or else its fields. */
function compare(a, b, work = {}) {
  const run = (given, index) => ({
    id: `r${index}`,
    item: `${index}`,
    status: given < 0 ? "rejected" : "accepted",
    reason: null,
    usd: Math.abs(given),
    unconfirmedUsd: 0,
    seconds: 1,
    repairs: 0,
    warnings: [],
    agents: [],
    ...given,
  });
  const runs = a.flatMap((one, round) => [one, b[round]]).map(run);
  return summarizeComparison({ variants: [[["k", "a"]], [["k", "b"]]], repeat: a.length, ...work }, { runs });
}

const times = (length, usd) => Array.from({ length }, (_, index) => usd * (1 + index / 100));

test("a pass rate's interval is Wilson's", () => {
  const rounded = (passes, tries) => interval(passes, tries).map((bound) => Number(bound.toFixed(3)));
  expect([rounded(3, 5), rounded(0, 10), rounded(10, 10)]).toEqual([
    [0.231, 0.882],
    [0, 0.278],
    [0.722, 1],
  ]);
});

test("no gap tells variants apart in three attempts each, and a steady one does in four", () => {
  expect(compare(times(3, 1), times(3, 0.01)).verdict).toContain("too few");
  expect(compare(times(4, 1), times(4, 0.25))).toMatchObject({
    conclusive: true,
    verdict: expect.stringMatching(/^k=b is the cheapest.*75% less than k=a/),
  });
});

test("cheap attempts that mostly fail are not a cheap result", () => {
  const { variants, conclusive } = compare([0.2, 0.2, 0.2, 0.2, 0.2], [-0.05, -0.05, 0.05, -0.05, -0.05]);
  expect(variants.map(({ usdPerAccepted }) => usdPerAccepted)).toEqual([0.2, 0.25]);
  expect(conclusive).toBe(false);
});

test("a variant with nothing accepted has no cost, and cannot be the cheapest", () => {
  const { variants, verdict, notes } = compare(times(5, -0.01), times(5, 1));
  expect(variants[0].usdPerAccepted).toBeNull();
  expect([verdict, ...notes]).toEqual([expect.stringMatching(/^k=b is the/), "k=b passes more often than k=a."]);
});

test("unconfirmed money that could change the order leaves it open, and is never shown as nothing", () => {
  const unreported = (most) => times(5, most).map((unconfirmedUsd) => ({ usd: 0, unconfirmedUsd }));
  const open = compare(unreported(2), times(5, 1));
  expect(open).toMatchObject({
    conclusive: false,
    verdict: expect.stringMatching(/^k=a cost \$0.00 to \$2.04 .*never arrived.*from k=b/),
  });
  expect(variantRows(open).map((row) => [row[1], row[5]])).toMatchObject({
    1: ["$0.00 to $2.04", "$0.00 to $2.04"],
    2: ["$1.02", "$1.02"],
  });
  expect(attemptRows(open)[1].at(-1)).toBe("$0.00 to $2.00");
  // At its most it is cheaper, but by no more than chance.
  expect(compare(unreported(0.999), times(5, 1)).verdict).toContain("never arrived");
  expect(compare(unreported(0.245), times(5, 1))).toMatchObject({
    conclusive: true,
    verdict: expect.stringContaining("at least 75% less"),
  });
});

test("an attempt that was cut short costs, and has not failed", () => {
  const { variants } = compare([1, { status: "stopped", reason: "budget", usd: 0.5 }], [1, 1]);
  expect(variants[0]).toMatchObject({ usdPerAccepted: 1.5, passRate: 1, attempts: 1, unfinished: 1, medianUsd: 1 });
});

test("a comparison stays finished when an attempt is removed, and says what is missing", () => {
  expect(compare([1, { id: null, status: "cancelled", reason: "removed" }], [1, 1])).toMatchObject({
    status: "finished",
    notes: ["The figures leave out 1 removed attempt."],
  });
});

test("a recording played again is no further evidence", () => {
  const { conclusive, variants } = compare(times(9, 1), times(9, 0.1), { recordings: { counts: [1, 1], notes: [] } });
  expect([conclusive, variants[0].passRateInterval]).toEqual([false, interval(1, 1)]);
});

test("no cell of a CSV file is a formula", () => {
  const text = runsCsv(compare([{ usd: 1, detail: '=HYPERLINK("x"),\nü' }], [1]), "@note");
  expect(parse(text, { columns: true, bom: true })[0]).toMatchObject({
    detail: `'=HYPERLINK("x"),\nü`,
    note: "'@note",
  });
});

test("a comma within a value does not split it", () => {
  expect(readVariants(['goal="One, two",Three', "tools=[a, b], null"], {}).map(nameOf)).toEqual([
    'goal="One, two",tools=[a, b]',
    'goal="One, two",tools=null',
    "goal=Three,tools=[a, b]",
    "goal=Three,tools=null",
  ]);
});
