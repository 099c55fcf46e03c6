import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { agentQueue, askGuard, enqueue, KeyValueStore } from "../packages/bus/src/index.ts";
import { BudgetLedger, STREAMS } from "../packages/protocol/src/index.ts";
import { startFleet, startLink } from "./support/fleet.ts";
import { ANSWER, ANSWER_TASK, COMMAND, call, DONE, gate, steps } from "./support/project.ts";

const EVENTUALLY = { timeout: 60_000 };
const DELEGATE = [call("delegate", { task: "t" })];

/** The command of a build that has `text` replaced. */
function alteredBuild({ folder }, text, replacement) {
  const build = mkdtempSync(join(folder, "build-"));
  cpSync(process.env.ERRAND_BUILD, build, { recursive: true, filter: (path) => !path.endsWith("compiled") });
  const bundles = readdirSync(build).filter((name) => name.endsWith(".mjs"));
  const altered = bundles.filter((name) => {
    const source = readFileSync(join(build, name), "utf8");
    writeFileSync(join(build, name), source.replaceAll(text, replacement));
    return source.includes(text);
  });
  expect(altered, `the bundles that hold ${text}`).not.toEqual([]);
  return [...COMMAND.slice(0, -1), join(build, "cli.mjs")];
}

test.each([
  ["half-way through a decision", 'case "agent.briefed":', 'case "agent.briefed": throw new TypeError("planted");'],
  ["on a validator's verdict", 'case "candidate.judged":', 'case "candidate.judged": throw new TypeError("planted");'],
  [
    "after an append",
    "sharedBudgets.observe(",
    'if (run.agents.size > 1) throw new TypeError("planted"); sharedBudgets.observe(',
  ],
])("an exception in the guard %s stops the run, which a mended guard finishes", async (_, text, replacement) => {
  const fleet = await startFleet({ script: steps({ strong: [DELEGATE, ANSWER], cheap: [DONE] }) });
  const faulty = fleet.serve("host-guard", { command: alteredBuild(fleet, text, replacement) });
  await Promise.all([faulty.ready, fleet.serveAll("parent", "worker", "validator")]);
  const { handle, done } = await fleet.run(ANSWER_TASK);
  expect(await done()).toMatchObject({ status: "stopped", detail: "The host-guard could not go on: planted" });

  await faulty.kill();
  await fleet.serveAll("host-guard");
  await askGuard(await fleet.connectAs("client"), handle.id, "resume", { limits: handle.state.limits, config: {} });
  expect(await done()).toMatchObject({ status: "accepted", usd: 0.0063, unconfirmedUsd: 0 });
});

test("a queue item for a run or an agent that does not exist is dropped, and stops nothing", async () => {
  const held = gate();
  const fleet = await startFleet({ script: steps({ strong: [() => held.pass().then(() => ({ text: "Bye." }))] }) });
  await fleet.serveAll("host-guard", "parent", "worker");
  const { handle, done } = await fleet.run({});
  await held.reached;
  const [guard, worker] = await Promise.all([fleet.connectAs("host-guard"), fleet.connectAs("worker")]);
  for (const run of [handle.id, "removed"]) await enqueue(guard, agentQueue("general"), { run, agent: "w7" });

  await vi.waitFor(async () => {
    const info = await worker.manager.consumers.info(STREAMS.workers.name, "general");
    expect(info).toMatchObject({ num_pending: 0, num_ack_pending: 0 });
  }, EVENTUALLY);
  held.open();
  expect((await done()).status).toBe("unchecked");
});

test("when acknowledgements are lost, the metrics and the day's spend count each call once", async () => {
  const fleet = await startFleet({
    script: steps({
      strong: [
        () => {
          unacknowledged.add(STREAMS.journal.name).add(STREAMS.ledgers.name);
          return { text: "Bye." };
        },
      ],
    }),
  });
  const link = await startLink(fleet.nats[0].port, fleet.closers);
  const [guard] = await Promise.all([fleet.serve("host-guard", { via: link.url }).ready, fleet.serveAll("parent")]);
  const ledgers = new KeyValueStore(await fleet.connectAs("host-guard"), STREAMS.ledgers, BudgetLedger);
  const day = [new Date().toISOString().slice(0, 10)];
  const unacknowledged = new Set();
  link.intercept = (text) => {
    const [, stream] = text.match(/\{"stream":"(\w+)", ?"seq":[1-9]/) ?? [];
    if (!unacknowledged.delete(stream)) return undefined;
    // Another guard replaces the ledger meanwhile, so that the first cannot find its own write there.
    if (stream === STREAMS.ledgers.name)
      return ledgers.change(day, {}, (ledger) => ({ ...ledger, spent: ledger.spent + 1 }));
    return Promise.resolve();
  };

  const { done } = await fleet.run({});
  expect(await done()).toMatchObject({ status: "unchecked", usd: 0.003 });
  const { metrics } = JSON.parse(guard.lines.findLast((line) => line.includes('"ready"')));
  await vi.waitFor(async () => {
    expect(await (await fetch(metrics)).text()).toMatch(/^errand_cost_usd_total\{.*\} 0.003$/m);
    expect(unacknowledged.size).toBe(0);
  }, EVENTUALLY);
  // A guard that drains finishes its writes.
  expect(await guard.kill("SIGTERM")).toBe(0);
  expect((await ledgers.list()).reduce((sum, { spent }) => sum + spent, 0)).toBe(3_000_001);
});

test("a cluster is upgraded with a run under way, and a guard that was left behind says so and loses nothing", async () => {
  const held = gate();
  const working = () => held.pass().then(() => [call("list_files")]);
  const fleet = await startFleet({ script: steps({ strong: [DELEGATE, ANSWER], cheap: [working, DONE] }) });
  const command = alteredBuild(fleet, 'event("run.reanchored"', 'event("run.older"');
  const serveOlder = (service) => fleet.serve(service, { command }).ready;
  const [guard, worker, ...others] = await Promise.all(["host-guard", "worker", "parent", "validator"].map(serveOlder));
  const { handle, done } = await fleet.run(ANSWER_TASK);
  await held.reached;

  // As the manual says: the other services drain first, and then the guards.
  const drained = Promise.all([worker, ...others].map((service) => service.kill("SIGTERM")));
  const { metrics } = JSON.parse(worker.lines.findLast((line) => line.includes('"ready"')));
  await vi.waitFor(async () => expect((await fetch(new URL("readyz", metrics))).status).toBe(503), EVENTUALLY);
  held.open();
  expect([...(await drained), await guard.kill("SIGTERM")]).toEqual([0, 0, 0, 0]);
  const [newer] = await fleet.serveAll("host-guard");
  await askGuard(await fleet.connectAs("client"), handle.id, "reanchor", {});
  await newer.kill("SIGTERM");

  const leftBehind = await serveOlder("host-guard");
  const [, waiting] = await fleet.serveAll("parent", "worker", "validator");
  const advice = `a newer errand has written to run ${handle.id}, and this host-guard cannot read that. Upgrade`;
  await vi.waitFor(() => expect(waiting.lines.join("\n")).toContain(advice), EVENTUALLY);
  await leftBehind.kill("SIGTERM");
  await fleet.serveAll("host-guard");
  expect(await done()).toMatchObject({ status: "accepted", usd: 0.0066, unconfirmedUsd: 0 });
  expect(fleet.server.requests).toHaveLength(4);
});
