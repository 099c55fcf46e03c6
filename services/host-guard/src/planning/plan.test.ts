import { DEFAULT_LIMITS } from "@errand/protocol";
import { expect, test } from "vitest";
import { planRun } from "./plan.ts";

const job = { limits: DEFAULT_LIMITS, strategy: "solo" };
const configWith = (model) => ({
  models: { main: { provider: "openai", model, price: { input: 1, output: 1 } } },
  parent: { model: "main" },
});

test("a follow-up keeps its memory's name, though a label put braces in it", () => {
  const plan = (memory, earlier) =>
    planRun({ job: { ...job, memory }, labels: { who: "{7}" }, choice: {} }, configWith("old"), undefined, earlier);
  const first = plan("notes-{labels.who}");
  expect([first.memory, plan(first.memory, first).memory]).toEqual(["notes-{7}", "notes-{7}"]);
});

test("a token's follow-up has the config's models, and any other has the earlier run's", () => {
  const start = { job, labels: {}, choice: {} };
  const earlier = planRun(start, configWith("old"));
  const parentOf = (caller) => planRun({ ...start, caller }, configWith("new"), undefined, earlier).lineup.parent.model;
  expect([parentOf({ token: "shop" }), parentOf(undefined)]).toEqual(["new", "old"]);
});
