import { modelOfAttempt, summarize } from "@errand/protocol";
import { expect, test } from "vitest";
import { model, World } from "../../test/simulator/world.ts";
import { Outages } from "../cluster/outages.ts";
import { resume } from "./control.ts";
import { claim } from "./leases.ts";
import { reserve } from "./money.ts";

const USAGE = { uncachedInput: 100, cacheRead: 0, cacheWrite: 0, output: 10, reasoning: 0 };
const REPLY = { reply: { text: "", calls: [] }, charge: USAGE };
const failure = (kind, more) => ({ failure: { kind, message: "No.", ...more }, charge: "none" });

/** A run whose parent has the model m1, and then m2 and m3. `call` makes one attempt, and gives its model's name. */
function runWith(outages = new Outages(), name = "run") {
  const lineup = { parent: { ...model(1), fallback: [model(2), model(3)] }, pools: [] };
  const world = new World({ steps: 100, timeMs: 1e9 }, { lineup, strategy: "solo" });
  const agent = world.run.agents.get("parent");
  const outageOf = (one) => outages.ask(one, name, world.now);
  function begin() {
    for (;;) {
      world.enact(claim(world.run, { agent: "parent", holder: "h", ticket: `${world.journal.length}` }, outageOf));
      const ids = { agent: "parent", epoch: agent.epoch, attempt: agent.attempts + 1 };
      const command = { ...ids, from: agent.entries, notes: [], bytes: 400, cap: 500, request: "r" };
      const answer = world.enact(reserve(world.run, command, world.now, 0, undefined, outageOf));
      if (answer.nanosLeft !== undefined) return ids;
      world.now += answer.waitMs ?? 0;
    }
  }
  function finish(ids, outcome) {
    world.send("record", { ...ids, outcome, offRecording: false });
    outages.observe(world.run, JSON.parse(world.journal.at(-1)));
    return modelOfAttempt(agent, { attempt: `parent/${ids.epoch}/${ids.attempt}` }).model;
  }
  return { world, agent, begin, finish, call: (outcome = REPLY) => finish(begin(), outcome) };
}

test.each([
  ["transient", 6],
  ["rate-limit", 13],
  ["truncated", 4],
  ["quota", 1],
  ["refusal", 1],
  ["fatal", 1],
])("after its last try that ends in %s, an agent goes on with the next model, at that price", (kind, tries) => {
  const { call, world } = runWith();
  expect(Array.from({ length: tries }, () => call(failure(kind)))).toEqual(Array(tries).fill("m1"));
  expect(call()).toBe("m2");
  const { usd, agents, warnings } = summarize(world.run, 0);
  expect(usd).toBe(0.0003);
  expect(agents[0].models).toMatchObject([
    { model: "openai/m1", steps: 0, usd: 0 },
    { model: "openai/m2", steps: 1, usd },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/^openai\/m2 stood in for openai\/m1, which failed.*No\.$/)]);
});

test("a run stops once every model has failed, and a resume starts with the first again", () => {
  const { call, world } = runWith();
  expect([1, 2, 3].map(() => call(failure("quota")))).toEqual(["m1", "m2", "m3"]);
  expect(world.run.ended.ending).toMatchObject({ status: "stopped", reason: "provider" });
  world.enact(resume(world.run, { limits: world.run.limits }));
  expect(call()).toBe("m1");
});

test("an outage moves every run, one call tries the model again, and its success brings all back", () => {
  const outages = new Outages();
  const [a, b] = ["a", "b"].map((name) => runWith(outages, name));
  const wait = (ms) => [a, b].map(({ world }) => (world.now += ms));
  a.call(failure("quota"));
  expect([a.call(), b.call()]).toEqual(["m2", "m2"]);

  wait(30_000);
  const probe = b.begin();
  expect(a.call()).toBe("m2");
  expect(b.finish(probe, failure("transient"))).toBe("m1");
  expect([b.call(), a.call()]).toEqual(["m2", "m2"]);

  wait(30_000);
  expect([a.call(), b.call()]).toEqual(["m1", "m1"]);
});

test.each([failure("refusal"), failure("fatal", { isInvalid: true })])(
  "a failure that is about one request moves only its agent, for good",
  (outcome) => {
    const outages = new Outages();
    const [a, b] = ["a", "b"].map((name) => runWith(outages, name));
    a.call(outcome);
    a.world.now += 60_000;
    expect([a.call(), a.call(), b.call()]).toEqual(["m2", "m2", "m1"]);
  },
);

test("usage that arrives after a change of model is billed at the old model's price, and measures nothing", () => {
  const { begin, call, finish, world, agent } = runWith();
  call();
  const lost = begin();
  world.send("interrupt", { detail: "" });
  world.enact(resume(world.run, { limits: world.run.limits, models: { parent: model(10) } }));
  const next = begin();
  expect(finish(lost, REPLY)).toBe("m1");
  expect(agent.measured).toBeUndefined();
  expect(finish(next, REPLY)).toBe("m10");
  expect(agent.own).toEqual({ spent: 2 * 150_000 + 1_500_000, unconfirmed: 0, reserved: 0 });
});
