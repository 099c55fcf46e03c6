import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  ANSWER,
  ANSWER_TASK,
  COMMAND,
  call,
  DONE,
  FLAT,
  gate,
  ROOT,
  start,
  steps,
  useHome,
} from "./support/project.ts";
import { QUICK } from "./support/quick.ts";
import { answering, rowsIn } from "./support/rows.ts";

const { project } = useHome();
const DELEGATE = [call("delegate", { task: "t" })];
const WRITE = [call("write_file", { path: "kept.txt", content: "kept" })];
const READ_BACK = [call("read_file", { path: "w1/kept.txt" }), ...ANSWER];
const EVENTUALLY = { timeout: 60_000 };

const pidsOf = async (errand, service) =>
  (await errand("ps", "--json")).json.filter((p) => p.service === service).map((p) => p.pid);
const parentOf = (pid) => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[1]);

/** A run whose worker has written a file, and is in the middle of its second call. Later tries are answered at once. */
async function midCall(task = {}, command = COMMAND) {
  const held = gate();
  let tries = 0;
  const made = await project({
    task: { ...ANSWER_TASK, ...task },
    script: steps({
      strong: [DELEGATE, READ_BACK],
      cheap: [
        WRITE,
        async () =>
          ++tries === 1 ? held.pass().then(() => [call("report", { status: "done", summary: "FIRST" })]) : DONE,
      ],
    }),
  });
  const id = made.folder.slice(-6);
  const running = start(["run", ".", "--json", "--id", id], { ...made.options, command });
  await held.reached;
  return { ...made, id, held, running, workerSteps: () => made.sent("cheap").map(({ step }) => step) };
}

test("a worker that is killed costs only its call in flight, which stays on the bill", async () => {
  const { errand, running, workerSteps, sent } = await midCall();
  for (const pid of await pidsOf(errand, "worker")) process.kill(pid, "SIGKILL");
  const { json } = await running.done;
  expect(json).toMatchObject({ status: "accepted", usd: 0.0066 });
  expect(json.agents[1].unconfirmedUsd).toBeGreaterThan(0.0003);
  expect(workerSteps()).toEqual([1, 2, 2]);
  expect(sent("strong")[1].last).toContain("w1/kept.txt");
});

test.each(["host-guard", "parent", "validator"])("killing the %s loses nothing", async (service) => {
  const { errand, running, workerSteps, held } = await midCall();
  for (const pid of await pidsOf(errand, service)) process.kill(pid, "SIGKILL");
  held.open();
  expect((await running.done).json).toMatchObject({ status: "accepted", usd: 0.0066, unconfirmedUsd: 0 });
  expect(workerSteps()).toEqual([1, 2]);
});

test("a table loses no paid answer when its worker, its validator and its guard are killed", async () => {
  const held = gate();
  const answer = answering(({ text }) => ({ length: text.length }));
  let tries = 0;
  const { errand, run, sent } = await project({
    task: {
      rows: { from: "in.csv", chunk: 2 },
      output: { file: "out.csv", schema: { properties: { length: { type: "integer" } } } },
    },
    files: { "in.csv": "text\na\nbb\nccc\n" },
    // Row 1 is skipped at first, so the first round is over by the time that it is asked alone.
    async script(request) {
      const rows = rowsIn(request).map(({ row }) => row);
      if (`${rows}` === "1" && ++tries === 1) await held.pass();
      const first = rows.length > 1 ? request.first.replace(/.*\n/, "") : request.first;
      return { ...answer({ ...request, first }), usage: FLAT };
    },
  });
  const running = run();
  await held.reached;
  for (const { service, pid } of (await errand("ps", "--json")).json)
    if (["worker", "validator", "host-guard"].includes(service)) process.kill(pid, "SIGKILL");

  const { json } = await running;
  expect(json).toMatchObject({ status: "accepted", usd: 0.0009 });
  expect(
    sent("cheap")
      .map((request) => `${rowsIn(request).map(({ row }) => row)}`)
      .sort(),
  ).toEqual(["1", "1", "1,2", "3"]);
  expect((await errand("result", json.id)).stdout).toBe("text,length\na,1\nbb,2\nccc,3\n");
});

test("killing NATS repeats no recorded call, and the bill is whole", async () => {
  const { errand, running, workerSteps, held, sent } = await midCall();
  for (const pid of await pidsOf(errand, "nats")) process.kill(pid, "SIGKILL");
  held.open();
  const { json } = await running.done;
  expect(json.status).toBe("accepted");
  expect(workerSteps().filter((step) => step === 1)).toHaveLength(1);
  expect(sent("strong")).toHaveLength(2);
  expect(json.usd + json.unconfirmedUsd).toBeGreaterThanOrEqual(0.0066);
});

test("a frozen worker is replaced; when it thaws its calls do not run, and its usage is still billed", async () => {
  const { errand, start, running, held, id, sent, events } = await midCall();
  const [frozen] = await pidsOf(errand, "worker");
  process.kill(frozen, "SIGSTOP");
  const second = start("serve", "worker");
  try {
    const { json } = await running.done;
    expect(json).toMatchObject({ status: "accepted", usd: 0.0066 });
    expect(json.unconfirmedUsd).toBeGreaterThan(0);
  } finally {
    process.kill(frozen, "SIGCONT");
    second.child.kill("SIGTERM");
  }
  // The worst order: it hears that it has been replaced before it reads its reply.
  held.open();
  expect((await second.done).code).toBe(0);

  await vi.waitFor(
    async () => expect((await errand("show", id, "--json")).json).toMatchObject({ usd: 0.0069, unconfirmedUsd: 0 }),
    EVENTUALLY,
  );
  expect(sent("strong")[1].last).not.toContain("FIRST");
  expect(JSON.stringify(await events(id))).not.toContain("FIRST");
  expect((await errand("runs", "--json")).json[0]).toMatchObject({ usd: 0.0069, unconfirmedUsd: 0 });
});

test("Ctrl-C stops that run alone, and it goes on where it was", async () => {
  // Through the launcher, which has to pass the signal on.
  const [stopped, other] = [await midCall({}, [process.execPath, join(ROOT, "bin/errand.js")]), await midCall()];
  stopped.running.child.kill("SIGINT");
  expect(await stopped.running.done).toMatchObject({ code: 1, json: { status: "stopped", reason: "interrupted" } });
  other.held.open();
  expect((await other.running.done).json).toMatchObject({ status: "accepted", unconfirmedUsd: 0 });

  expect((await stopped.errand("resume", stopped.id, "--json")).json.status).toBe("accepted");
  expect(stopped.workerSteps()).toEqual([1, 2, 2]);
});

test("a call that hangs ends at the time limit, and the run can be given more", async () => {
  let hangs = true;
  const { run, errand } = await project({
    task: { ...ANSWER_TASK, limits: { time: "1s" } },
    script: () => (hangs ? new Promise(() => {}) : { calls: ANSWER }),
  });
  const { json } = await run();
  expect(json).toMatchObject({ status: "stopped", reason: "time", usd: 0 });
  hangs = false;
  expect((await errand("resume", json.id, "--set", "limits.time=5m", "--json")).json.status).toBe("accepted");
});

test.runIf(process.platform === "linux")("a run that is being followed outlives the supervisor", async () => {
  const { errand, running, sent } = await midCall();
  process.kill(parentOf((await pidsOf(errand, "nats"))[0]), "SIGKILL");
  expect((await running.done).json.status).toBe("accepted");
  expect(sent("strong")).toHaveLength(2);
});

test.runIf(process.platform === "linux")(
  "after everything is killed, reading restarts no spending, and resume does",
  async () => {
    const { errand, running, id, workerSteps } = await midCall();
    const { json: processes } = await errand("ps", "--json");
    running.child.kill("SIGKILL");
    await running.done;
    for (const pid of [parentOf(processes[0].pid), processes[0].pid]) process.kill(pid, "SIGKILL");

    const { json } = await errand("show", id, "--json");
    expect(json).toMatchObject({ status: "stopped", reason: "interrupted", usd: 0.0033 });
    expect(json.unconfirmedUsd).toBeGreaterThan(0);
    expect((await errand("ps", "--json")).json.map(({ service }) => service)).toEqual(["nats", "host-guard"]);
    expect((await errand("resume", id, "--json")).json.status).toBe("accepted");
    expect(workerSteps()).toEqual([1, 2, 2]);
  },
);

test.skipIf(QUICK)("down stops what is running, and it can be resumed", async () => {
  const { errand, running, id } = await midCall();
  expect((await errand("down")).code).toBe(0);
  expect((await running.done).json).toMatchObject({ status: "stopped", reason: "interrupted" });
  expect((await errand("ps", "--json")).json).toEqual([]);
  expect((await errand("resume", id, "--json")).json.status).toBe("accepted");
});
