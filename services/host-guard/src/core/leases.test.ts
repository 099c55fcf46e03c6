import { expect, test } from "vitest";
import { model, World } from "../../test/simulator/world.ts";

function leased() {
  const world = new World(
    { steps: 10, agents: 10, depth: 1 },
    { lineup: { parent: model(1), pools: [{ name: "p", model: model(2) }] } },
  );
  const agent = world.run.agents.get("parent");
  world.send("claim", { agent: "parent", holder: "h", ticket: "t" });
  const underLease = () => ({ agent: "parent", epoch: agent.epoch, from: agent.entries, notes: [] });
  function step(attempt) {
    world.send("reserve", { ...underLease(), attempt, bytes: 1, cap: 1, request: "r" });
    const outcome = { reply: { text: "", calls: [] }, charge: "none" };
    world.send("record", { agent: "parent", epoch: agent.epoch, attempt, outcome, offRecording: false });
  }

  return { world, agent, underLease, step };
}

test("a command that is repeated after the agent's next reply starts nothing", () => {
  const { world, agent, underLease, step } = leased();
  step(1);
  const late = { ...underLease(), delegations: [["1.1", { brief: { task: "t" }, allowance: {} }]] };
  step(2);
  expect(agent.steps).toBe(2);
  expect(world.send("delegate", late)).toBe("halt");
  expect([...world.run.agents.keys()]).toEqual(["parent"]);
});

test("a crash after a reply stops the run with its cause, though its sender has lost the transcript", () => {
  const { world, underLease, step } = leased();
  step(1);
  world.send("leave", { ...underLease(), from: 0, exit: { kind: "crash", detail: "It broke." } });
  expect(world.run.ended.ending).toMatchObject({ status: "stopped", detail: expect.stringContaining("It broke.") });
});
