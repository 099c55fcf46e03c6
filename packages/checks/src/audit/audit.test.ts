import { describe, expect, test } from "vitest";
import { nextAuditStep } from "./audit.ts";

const CATEGORIES = 77;
const RUNS = process.env.ERRAND_TEST_QUICK ? 200 : 2000;

function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const more = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return ((more ^ (more >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A table sorted by category, in which exactly `share` of the rows are wrong. */
function tableOf(total, { share, last, among = CATEGORIES, unsure }, random) {
  let wrongLeft = Math.round(share * total);
  return Array.from({ length: total }, (_, row) => {
    const truth = Math.floor((row * CATEGORIES) / total);
    const isWrong = last ? total - row <= wrongLeft : random() * (total - row) < wrongLeft;
    wrongLeft -= Number(isWrong);
    let answer = truth;
    while (isWrong && answer === truth) answer = Math.floor(random() * among);
    return { isWrong, group: unsure?.(isWrong, random) ? "unsure" : answer };
  });
}

function simulate(seed, total, pattern, terms = {}) {
  const random = seeded(seed);
  const table = tableOf(total, pattern, random);
  const groups = new Map();
  for (const [row, { group }] of table.entries()) {
    if (!groups.has(group))
      groups.set(group, {
        open: [],
        compared: { rows: 0, wrong: 0 },
        sampled: { rows: 0, wrong: 0 },
        isUnsure: group === "unsure",
      });
    groups.get(group).open.push(row);
  }
  const state = { total, agree: 0.9, confidence: 0.95, chunk: 25, samples: [], unanswered: 0, ...terms };
  state.groups = [...groups.values()];
  for (let asked = 0, rounds = 0; ; rounds++) {
    const step = nextAuditStep(state, random);
    if (!step.rows) {
      const wrong = state.groups.flatMap(({ open }) => open).filter((row) => table[row].isWrong).length;
      return { ...step, agreement: 1 - wrong / total, strongShare: asked / total, asked, rounds };
    }
    const rows = new Set(step.rows);
    for (const row of rows) {
      const { compared, sampled } = groups.get(table[row].group);
      for (const tally of step.sample ? [compared, sampled] : [compared]) {
        tally.rows++;
        tally.wrong += Number(table[row].isWrong);
      }
    }
    for (const group of state.groups) group.open = group.open.filter((row) => !rows.has(row));
    if (step.sample) state.samples.push({ ...step.sample, isWrong: step.rows.map((row) => table[row].isWrong) });
    asked += step.rows.length;
  }
}

const many = (runs, ...args) => Array.from({ length: runs }, (_, seed) => simulate(seed, ...args));
const shareOf = (results, holds) => results.filter(holds).length / results.length;

describe("at most 5% of audits end below the promised share, or below their own bound", () => {
  test.each([
    ["89% agree", { share: 0.11 }],
    ["89% agree, and all mistakes are in the last rows", { share: 0.11, last: true }],
    ["85% agree, and each wrong answer is one of ten", { share: 0.15, among: 10 }],
    ["88% agree, and only right answers are marked unsure", { share: 0.12, unsure: (wrong, r) => !wrong && r() < 0.1 }],
    ["50% agree", { share: 0.5 }],
  ])("%s", (_, pattern) => {
    const results = many(RUNS, 600, pattern);
    expect(shareOf(results, ({ lowerBound }) => lowerBound >= 0.9)).toBe(1);
    expect(shareOf(results, ({ agreement }) => agreement < 0.9)).toBeLessThanOrEqual(0.05);
    expect(shareOf(results, ({ agreement, lowerBound }) => agreement < lowerBound)).toBeLessThanOrEqual(0.05);
  });
});

test.each([
  ["all agree", { share: 0 }, 0.025],
  ["97% agree", { share: 0.03 }, 0.07],
  ["85% agree, and each wrong answer is one of ten", { share: 0.15, among: 10 }, 0.4],
  [
    "85% agree, and most mistakes are marked unsure",
    { share: 0.15, unsure: (wrong, random) => random() < (wrong ? 0.9 : 0.05) },
    0.25,
  ],
  ["50% agree", { share: 0.5 }, 0.9],
])("the strong model answers few of 3,080 rows if %s", (_, pattern, most) => {
  expect(shareOf(many(100, 3080, pattern), ({ strongShare }) => strongShare <= most)).toBeGreaterThanOrEqual(0.95);
});

test("full agreement asks for every row, and a tiny table is bounded by counting", () => {
  expect(simulate(1, 60, { share: 0.1 }, { agree: 1 })).toMatchObject({ asked: 60, lowerBound: 1 });
  expect(simulate(1, 10, { share: 0.5 })).toMatchObject({ asked: 9, lowerBound: 0.9 });
  expect(simulate(1, 0, { share: 0 })).toMatchObject({ asked: 0, lowerBound: 1 });
});

test("rows that the strong model cannot answer count against the share", () => {
  expect(simulate(1, 100, { share: 0 }, { unanswered: 10 })).toMatchObject({ asked: 100, lowerBound: 0.9 });
  expect(simulate(1, 100, { share: 0 }, { unanswered: 11 }).kind).toBe("impossible");
});
