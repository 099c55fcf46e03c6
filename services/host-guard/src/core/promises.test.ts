// The guard's core under any order of commands: late, repeated, from fenced lease owners, between stops and resumes.
import { activeMs, Commit, fold } from "@errand/protocol";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  BATCH_MOVES,
  BRANCH_MOVES,
  MOVES,
  RECURSIVE_MOVES,
  REUSE_MOVES,
  REVIEW_MOVES,
  TOOL_MOVES,
  WEIGHTS,
} from "../../test/simulator/moves.ts";
import { checkPromises } from "../../test/simulator/promises.ts";
import { model, World } from "../../test/simulator/world.ts";
import { keepTime, recover } from "./control.ts";

const SEED = Number(process.env.ERRAND_TEST_SEED ?? 20_261_225);
const TRIALS = process.env.ERRAND_TEST_QUICK ? 200 : 400;

test.each(["stop", "resume"])("time that the stack was down does not count, when its runs then %s", (then) => {
  const world = new World({ timeMs: 60_000 });
  world.now = 1000;
  MOVES.claim(world, 0, 1);
  world.now = 36_000_000;
  world.enact(recover(world.run, then));
  world.send("resume", { limits: world.run.limits });
  world.enact(keepTime(world.run, world.now));
  expect([world.run.ended, activeMs(world.run, world.now), world.run.agents.get("parent").phase]).toEqual([
    undefined,
    1000,
    "queued",
  ]);
});

const TOOLS = { hasTools: true };
const BATCH = { batch: { id: "batch", nanos: 2e7 } };
const CASCADE = { strategy: "cascade" };
const RECURSIVE = { strategy: "recursive" };
const REUSE = { reuse: "shop" };
const falling = (input) => ({ ...model(input), fallback: [model(input * 2), model(input / 2)] });
const FALLBACKS = {
  lineup: {
    parent: falling(2),
    pools: [{ name: "general", model: falling(0.3) }],
    summarizers: { worker: falling(3) },
  },
};
const checks = [
  { kind: "person", question: "Fit?" },
  { kind: "rubric", criteria: ["One.", "Two."] },
];
const REVIEWS = { output: { file: "out.json", checks } };

test("a denial with no repair left rejects the run, and a resume with more lets the model mend it", () => {
  const world = new World({ repairs: 0 }, { output: { file: "out.json", checks: checks.slice(0, 1) } });
  MOVES.claim(world, 0, 1);
  REVIEW_MOVES.submitOutput(world, 1);
  REVIEW_MOVES.passChecks(world, 0);
  world.send("respond", { item: 1, response: { verb: "deny", text: "Too long.", by: "me" }, ticket: "t" });
  expect(world.run.ended.ending).toMatchObject({ status: "rejected", detail: expect.stringContaining("Too long.") });
  world.send("resume", { limits: { ...world.run.limits, repairs: 1 } });
  expect([world.run.ended, world.run.agents.get("parent").phase]).toEqual([undefined, "queued"]);
});

// The promises would hold vacuously of runs that never got anywhere, so each case names what its runs must reach.
test.each([
  {
    promise: "limits hold, the bill is whole and delegation only narrows",
    features: {},
    trials: 3 * TRIALS,
    reached: [
      ...["accepted", "usd", "steps", "time", "provider", "validator", "cancelled", "lost", "nested"],
      ...["attempt.unconfirmed", "delegation.refused", "run.stopping", "context.summarized"],
    ],
  },
  {
    promise: "a call is made only as it was approved, and once",
    features: TOOLS,
    reached: ["waiting", "approve", "deny", "answer", "call.started", "call.lost", "call.finished"],
  },
  { promise: "a shared budget holds", features: BATCH, reached: ["budget", "attempt.unconfirmed", "run.resumed"] },
  {
    promise: "limits hold and the bill is whole as agents change models",
    features: { ...BATCH, ...FALLBACKS },
    reached: ["model.switched", "budget", "run.resumed", "accepted"],
  },
  {
    promise: "a cascade's cheap model keeps to its share",
    features: CASCADE,
    reached: ["agent.reported", "candidate.judged", "usd"],
  },
  {
    promise: "no model is paid while a script may serve",
    features: REUSE,
    reached: ["reused", "reuse.forgone", "accepted"],
  },
  {
    promise: "an output is saved only after its reviews",
    features: REVIEWS,
    reached: ["review.graded", "waiting", "approve", "deny", "accepted", "provider"],
  },
  {
    promise: "reviews hold a saved script and a cascade too",
    features: { ...TOOLS, ...BATCH, ...CASCADE, ...REUSE, ...REVIEWS },
    reached: ["reuse.refused", "reused", "agent.reported", "budget"],
  },
  {
    promise: "a follow-up or a fork pays for no kept step, and makes no call again",
    features: { ...TOOLS, ...REVIEWS },
    branches: true,
    reached: ["run.branched", "call.kept", "agent.reported", "accepted"],
  },
  {
    promise: "a message arrives once, and no wait lasts for ever",
    features: RECURSIVE,
    trials: 200,
    reached: ["message.sent", "agent.told", "reports", "message", "deadlock", "llm", "accepted", "nested", "lost"],
  },
  {
    promise: "background workers keep to approvals, budgets and reviews",
    features: { ...RECURSIVE, ...TOOLS, ...BATCH, ...REVIEWS },
    trials: TRIALS / 2,
    reached: ["reports", "call.finished", "budget", "review.graded"],
  },
  {
    promise: "a follow-up or a fork of a recursive run leaves no agent waiting",
    features: RECURSIVE,
    branches: true,
    trials: TRIALS / 4,
    reached: ["run.branched", "reports"],
  },
  {
    promise: "the features keep their promises together",
    features: { ...TOOLS, ...BATCH, ...CASCADE, ...REUSE },
    reached: ["waiting", "budget", "reused", "accepted", "call.finished"],
  },
])(`$promise (seed ${SEED})`, async ({ features, branches, trials = TRIALS, reached }) => {
  const possible = {
    ...MOVES,
    ...(features.hasTools && TOOL_MOVES),
    ...(features.batch && BATCH_MOVES),
    ...(features.strategy === "recursive" && RECURSIVE_MOVES),
    ...(features.reuse && REUSE_MOVES),
    ...(features.output && REVIEW_MOVES),
    ...(branches && BRANCH_MOVES),
  };
  const names = Object.keys(possible).flatMap((name) => Array(WEIGHTS[name] ?? 1).fill(name));
  const anyNumber = fc.noBias(fc.nat(2 ** 24));
  const moves = fc.array(fc.tuple(fc.noBias(fc.constantFrom(...names)), anyNumber, anyNumber), {
    minLength: 100,
    maxLength: 400,
    size: "max",
  });
  const limits = fc.record({
    nanos: fc.integer({ min: 5e6, max: 8e7 }),
    steps: fc.integer({ min: 2, max: 12 }),
    depth: fc.integer({ min: 1, max: 3 }),
    agents: fc.integer({ min: 2, max: 12 }),
    timeMs: fc.integer({ min: 5000, max: 60_000 }),
  });
  const seen = new Set();

  await fc.assert(
    fc.property(limits, moves, (limits, moves) => {
      const world = new World(limits, features);
      for (const [name, a, b] of moves) {
        possible[name](world, a, b);
        checkPromises(world);
      }

      const refolded = { run: undefined };
      for (const { at, events } of world.journal.map((commit) => Commit.parse(JSON.parse(commit)))) {
        for (const event of events) {
          refolded.run = fold("run", refolded.run, event, at);
          seen.add(event.ending?.reason ?? event.ending?.status ?? event.why ?? event.response?.verb ?? event.type);
          seen.add(event.cause ?? event.role);
          if (event.agent?.includes(".")) seen.add("nested");
          if (event.ending?.reused) seen.add("reused");
        }
      }
      expect(refolded.run).toEqual(world.run);
    }),
    { seed: SEED, numRuns: trials, endOnFailure: true },
  );
  expect([...seen]).toEqual(expect.arrayContaining(reached));
});
