import { DEFAULT_LIMITS } from "@errand/protocol";
import { expect, test } from "vitest";
import { obstacleToResume } from "./resume.ts";

const stopped = (detail, budgets = {}) => ({
  id: "r1",
  limits: DEFAULT_LIMITS,
  budgets,
  ended: { ending: { status: "stopped", reason: "usd", detail } },
  agents: new Map([["parent", { family: { spent: 0.7e9, unconfirmed: 0.1e9, reserved: 0 } }]]),
});
const SHORT = "parent's next call could cost $0.50, and $0.20 of the run's $1.00 is left.";

test("a stop that version 0.1.0 journalled still gives the least limit that helps", () => {
  expect(obstacleToResume(stopped(SHORT), { ...DEFAULT_LIMITS, nanos: 1.2e9 })).toMatch(/at least \$1\.305\d\.$/);
  expect(obstacleToResume(stopped(SHORT), { ...DEFAULT_LIMITS, nanos: 1.3e9 })).toBeUndefined();
});

test("when the least is above the cap, the cap must be raised too", () => {
  expect(obstacleToResume(stopped(SHORT, { runNanos: 1e9 }), DEFAULT_LIMITS)).toMatch(/budget\.run .* \$1\.00/);
});
