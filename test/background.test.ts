import { expect, test } from "vitest";
import { startFleet } from "./support/fleet.ts";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, gate, steps, useHome } from "./support/project.ts";

const { project } = useHome();
const RECURSIVE = { strategy: "recursive" };
const CALL_USD = { strong: 0.003, cheap: 0.0003 };

const inBackground = (task) => call("delegate", { task, background: true });
const heardBy = ({ entries }) => entries.flatMap(({ text }) => text?.match(/^Message from .*/gm) ?? []);

test("a parent redirects one worker, stops another and waits for a third, while each service is killed", async () => {
  const services = {};
  async function restart(...names) {
    for (const name of names) {
      await services[name].kill();
      await services[name].start().ready;
    }
  }
  const [parked, redirected] = [Promise.withResolvers(), Promise.withResolvers()];
  // Each process dies while it has no call of its own in flight, so every call's usage is known.
  async function parent(request) {
    if (request.step === 1) return ["one", "two", "three"].map(inBackground);
    if (request.last.includes("Three is done")) return ANSWER;
    if (heardBy(request).length < 3) return [call("wait")];
    await restart("worker", "host-guard", "validator");
    return [
      call("message", { to: "w1", text: "Do the other thing." }),
      call("stop", { worker: "w2" }),
      call("message", { to: "w3", text: "Go on." }),
      call("wait"),
    ];
  }
  async function worker({ first, step }) {
    const name = first.split("\n")[0];
    const ready = call("message", { to: "parent", text: `${name} is ready` });
    if (step === 1) return [call("write_file", { path: "a.txt", content: name }), ready, call("wait")];
    if (name === "one") {
      await redirected.promise;
      return DONE;
    }
    await parked.promise;
    await restart("parent", "nats", "host-guard");
    redirected.resolve();
    return [call("report", { status: "done", summary: "Three is done." })];
  }
  const fleet = await startFleet({
    script: async (request) => ({ calls: await (request.model === "strong" ? parent : worker)(request), usage: FLAT }),
  });
  for (const name of ["host-guard", "parent", "worker", "validator"]) services[name] = fleet.serve(name);
  await Promise.all(Object.values(services).map(({ ready }) => ready));
  services.nats = fleet.nats[0];

  const { handle, done } = await fleet.run({ ...RECURSIVE, ...ANSWER_TASK });
  const isLastWait = ({ type, wait }) => type === "wait.started" && `${wait.workers}` === "w1,w3";
  await expect
    .poll(async () => (await Array.fromAsync(handle.events())).some(isLastWait), { timeout: 60_000 })
    .toBe(true);
  parked.resolve();
  const summary = await done();

  const { requests } = fleet.server;
  const lastOf = (name) => requests.findLast(({ first }) => first.startsWith(name));
  expect(summary).toMatchObject({ status: "accepted", unconfirmedUsd: 0, warnings: [] });
  expect(summary.agents.map(({ status }) => status)).toEqual(["done", "done", "partial", "done"]);
  expect(summary.usd).toBeCloseTo(
    requests.reduce((sum, { model }) => sum + CALL_USD[model], 0),
    9,
  );
  expect(heardBy(lastOf("one"))).toEqual(['Message from your parent: "Do the other thing."']);
  expect(heardBy(lastOf("three"))).toEqual(['Message from your parent: "Go on."']);
  expect(heardBy(lastOf("Do it.")).sort()).toEqual(
    ["one", "two", "three"].map((name, index) => `Message from your worker w${index + 1}: "${name} is ready"`),
  );
  expect(JSON.parse(lastOf("Do it.").results[1])).toMatchObject({ status: "partial", files: ["w2/a.txt"] });
}, 120_000);

test("agents that wait for each other are told, and a report waits for an unread message", async () => {
  const reporting = gate();
  const { run, sent } = await project({
    task: RECURSIVE,
    script: steps({
      strong: [
        [call("wait"), call("message", { to: "w9", text: "Hello." }), inBackground("one"), call("wait")],
        () => reporting.reached.then(() => [call("message", { to: "w1", text: "Count again." })]),
        () => {
          reporting.open();
          return [call("wait", { workers: ["w1"] }), call("read_file", { path: "w1/n.txt" })];
        },
        { text: "Two." },
      ],
      cheap: [
        [call("wait")],
        () => reporting.pass().then(() => DONE),
        [call("write_file", { path: "n.txt", content: "2" }), ...DONE],
      ],
    }),
  });
  expect((await run()).json).toMatchObject({ status: "unchecked", answer: "Two." });
  const [strong, cheap] = [sent("strong"), sent("cheap")];
  expect(strong[1].results).toEqual([
    expect.stringContaining("nothing to wait for"),
    expect.stringContaining('You have no worker "w9"'),
    '{"worker":"w1","status":"running"}',
    expect.stringContaining("deadlock"),
  ]);
  expect(cheap[1].last).toContain("deadlock");
  expect(cheap[2].last).toMatch(/^Not delivered.*Count again/s);
  expect(strong[3].results).toEqual([expect.stringContaining('"status":"done"'), expect.stringContaining("2")]);
});

test.each([
  ["a submit", ANSWER_TASK, ANSWER, "accepted"],
  ["an answer", {}, { text: "Done." }, "unchecked"],
])("a person's message is read before %s ends the run", async (_, task, ending, status) => {
  const ends = gate();
  const { start, errand, sent } = await project({
    task: { ...RECURSIVE, ...task },
    script: steps({ strong: [() => ends.pass().then(() => ending), ending] }),
  });
  const running = start("run", ".", "--json", "--id", status);
  await ends.reached;
  expect((await errand("message", status, "x".repeat(8001))).stderr).toContain("Shorten it");
  expect((await errand("message", status, "Skip", "2019")).stdout).toContain("at its next step");
  ends.open();
  expect((await running.done).json).toMatchObject({ status, repairs: 0, warnings: [] });
  expect(heardBy(sent("strong")[1])).toEqual(['Message from the user: "Skip 2019"']);
  expect((await errand("message", status, "Late")).stderr).toContain("nobody would read");
});
