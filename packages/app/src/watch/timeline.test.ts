import { expect, test } from "vitest";
import { Timeline } from "./timeline.ts";

function spansOf(timed) {
  const timeline = new Timeline();
  for (const [ms, type] of timed) timeline.add({ type }, ms, 0);
  return timeline.spans(100).map(([activity, from, to]) => `${activity} ${from}-${to}`);
}

test("the trial of saved scripts is the validator's time, and a miss is followed by no tool", () => {
  const tried = [0, "reuse.queued"];
  expect(spansOf([tried, [5, "reuse.passed"], [7, "candidate.judged"]])).toEqual(["validator 0-7"]);
  expect(spansOf([tried, [5, "reuse.missed"], [6, "agent.claimed"], [8, "attempt.reserved"]])).toEqual([
    "validator 0-5",
    "model 8-100",
  ]);
});
