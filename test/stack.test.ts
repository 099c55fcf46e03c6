import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, nkeyAuthenticator } from "@nats-io/transport-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { ANSWER, ANSWER_TASK, call, DONE, gate, start, steps, useHome } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const { home, project } = useHome();
const idle = useHome();
const script = steps({ strong: [[call("delegate", { task: "t" })], ANSWER], cheap: [DONE], other: [DONE] });

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};
const busUrl = () => `nats://127.0.0.1:${JSON.parse(readFileSync(join(home, "stack/nats.json"), "utf8")).port}`;

async function connectAs(role) {
  const authenticator = nkeyAuthenticator(readFileSync(join(home, `stack/${role}.nk`)));
  const nats = await connect({ servers: busUrl(), authenticator, inboxPrefix: `_INBOX.${role}` });
  onTestFinished(() => nats.close());
  return nats;
}

// Started first and checked last, so that its idle time passes while the other tests run.
let idlePids = [];
test("commands that start together share one stack, and one --id is one run", async () => {
  const { run, errand, server } = await idle.project({ task: ANSWER_TASK, script });
  const results = await Promise.all([1, 2, 3].map(() => run("--id", "nightly/2026-12-25")));
  expect(results.map(({ json }) => [json.id, json.status])).toEqual(Array(3).fill([results[0].json.id, "accepted"]));
  expect(server.requests).toHaveLength(3);
  expect((await errand("runs", "--json")).json).toEqual([results[0].json]);
  idlePids = (await errand("ps", "--json")).json.map(({ pid }) => pid);
  expect(new Set(idlePids).size).toBe(5);
});

test("up gives separate processes on loopback, with private credentials", async () => {
  const { errand } = await project();
  const { json, code } = await errand("up", "--workers", "2", "--json");
  expect(code).toBe(0);
  expect(json.map(({ service, pool }) => [service, pool])).toEqual([
    ["nats", null],
    ["host-guard", null],
    ["parent", null],
    ["worker", "general"],
    ["worker", "general"],
    ["validator", null],
  ]);
  for (const { metrics } of json.slice(1)) {
    expect(metrics).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect((await fetch(metrics.replace("metrics", "readyz"))).status).toBe(200);
  }
  const secrets = readdirSync(join(home, "stack")).filter((name) => name.endsWith(".nk"));
  expect(secrets.map((name) => statSync(join(home, "stack", name)).mode & 0o777)).toEqual(Array(7).fill(0o600));
  expect(readFileSync(join(home, ".gitignore"), "utf8")).toBe("*\n");
  await expect(connect({ servers: busUrl() })).rejects.toThrow(/authorization/i);
});

test.each([
  ["worker", "errand.journal.abc"],
  ["worker", "$JS.API.STREAM.MSG.GET.ERRAND_HIDDEN"],
  ["worker", "errand.guard.validator.rule.any"],
  ["worker", "errand.guard.client.resume.any"],
  ["parent", "$JS.API.CONSUMER.CREATE.ERRAND_HIDDEN.spy"],
  ["parent", "errand.guard.validator.commit.any"],
  ["parent", "errand.journal.abc"],
  ["worker", "$JS.API.STREAM.PURGE.ERRAND_JOURNAL"],
  ["worker", "$JS.API.CONSUMER.MSG.NEXT.ERRAND_CANDIDATES.all"],
  ["validator", "errand.guard.agent.reserve.any"],
  ["client", "errand.guard.validator.rule.any"],
  ["client", "$JS.API.STREAM.MSG.GET.ERRAND_HIDDEN"],
  ["validator", "errand.journal.abc"],
  ["client", "errand.journal.abc"],
  ["host-guard", "$JS.API.STREAM.MSG.GET.ERRAND_HIDDEN"],
  ["gateway", "errand.stack.orders"],
  ["gateway", "errand.guard.client.remove.any"],
  ["gateway", "errand.journal.abc"],
  ["gateway", "$JS.API.STREAM.MSG.GET.ERRAND_HIDDEN"],
  ["gateway", "$JS.API.STREAM.MSG.GET.ERRAND_MEMORY"],
])("the bus refuses a %s that publishes to %s", async (role, subject) => {
  const nats = await connectAs(role);
  await expect(nats.request(subject, "{}", { timeout: 60_000 })).rejects.toThrow(/Permissions Violation for Publish/);
});

test.each([
  ["worker", "errand.hidden.>"],
  ["worker", "errand.guard.>"],
  ["worker", "_INBOX.validator.>"],
  ["parent", "errand.stack.orders"],
  ["validator", "errand.holder.>"],
  ["client", "errand.stack.orders"],
  ["host-guard", "errand.hidden.>"],
])("the bus refuses a %s that listens to %s", async (role, subject) => {
  const nats = await connectAs(role);
  expect(`${await nats.subscribe(subject).closed}`).toMatch(/Permissions Violation for Subscription/);
});

test("the guard refuses a malformed command, and goes on serving", async () => {
  const nats = await connectAs("worker");
  for (const payload of ["not JSON", '{"run":"abc","command":{"agent":7}}']) {
    expect((await nats.request("errand.guard.agent.claim.any", payload, { timeout: 60_000 })).json()).toMatchObject({
      kind: "refusal",
    });
  }
});

test.skipIf(QUICK)("a new model, pool and key count from the next run, with no restart", async () => {
  const { run, errand, folder, options, sent } = await project({ task: ANSWER_TASK, script });
  const before = (await errand("ps", "--json")).json.map(({ pid }) => pid);
  const config = readFileSync(join(folder, "errand.yaml"), "utf8");
  const edited = config
    .replace("general:", "fresh:")
    .replace(/model: cheap(\n.*\n.*)TEST_KEY/, "model: other$1NEW_KEY");
  writeFileSync(join(folder, "errand.yaml"), edited);
  options.env.NEW_KEY = "brand-new";

  expect((await run()).json.agents[1]).toMatchObject({ pool: "fresh", model: "openai-compatible/other" });
  expect(sent("other")[0].headers.authorization).toBe("Bearer brand-new");
  expect((await errand("ps", "--json")).json.map(({ pid }) => pid)).toEqual(expect.arrayContaining(before));
  const swapped = await run("--worker-model", "cheap", "--parent-model", "cheap", "--set", "limits.steps=1");
  expect(swapped.json.agents[0].model).toBe("openai-compatible/other");
});

test("a run under way keeps the model that it started with", async () => {
  const held = gate();
  const waits = () => held.pass().then(() => [call("delegate", { task: "t" })]);
  const { run, folder } = await project({
    task: ANSWER_TASK,
    script: steps({ strong: [waits, ANSWER], cheap: [DONE] }),
  });
  const running = run();
  await held.reached;
  writeFileSync(
    join(folder, "errand.yaml"),
    readFileSync(join(folder, "errand.yaml"), "utf8").replace("model: cheap", "model: other"),
  );
  held.open();
  expect((await running).json.agents[1]).toMatchObject({ model: "openai-compatible/cheap", status: "done" });
});

test("a detached run goes on by itself, and a client elsewhere needs only the bus", async () => {
  const held = gate();
  const { run, folder } = await project({
    task: ANSWER_TASK,
    script: () => held.pass().then(() => ({ calls: ANSWER })),
  });
  const { json, code } = await run("--detach");
  expect([json.status, code]).toEqual(["running", 0]);
  await held.reached;
  held.open();

  const env = { ERRAND_URL: busUrl(), ERRAND_CREDS: join(home, "stack/client.nk") };
  const remote = (...args) => start(args, { cwd: folder, env }).done;
  expect((await remote("resume", json.id, "--json", "--out", "got")).json.status).toBe("accepted");
  expect(readFileSync(join(folder, "got/out.json"), "utf8")).toBe("[1]");
  expect((await remote("run", ".", "--json")).json.status).toBe("accepted");
});

test("inputs, replies and file lists past the size of a NATS message arrive whole", async () => {
  const names = Array.from({ length: 4000 }, (_, i) => `in/${"long-name-".repeat(20)}${i}.txt`);
  const big = "é".repeat(700_000);
  const { run, sent } = await project({
    task: { ...ANSWER_TASK, inputs: ["in", "big.txt"], limits: { usd: 20 } },
    files: { ...Object.fromEntries(names.map((name) => [name, "same"])), "big.txt": `${big}END` },
    models: { cheap: { maxOutputTokens: 100_000 } },
    script: steps({
      strong: [
        [call("delegate", { task: "t" })],
        [call("read_file", { path: "w1/copy.txt", offset: 699_999 })],
        ANSWER,
      ],
      cheap: [
        [
          call("read_file", { path: "big.txt", offset: 700_000 }),
          call("write_file", { path: "copy.txt", content: big }),
        ],
        DONE,
      ],
    }),
  });
  expect((await run()).json.status).toBe("accepted");
  expect(sent("cheap")[0].first).toContain("and 3981 more");
  expect(sent("cheap")[1].results[0]).toMatch(/END$/);
  expect(sent("strong")[2].last).toBe("[Characters 699999 to 700000 of 700000]\né");
});

test.skipIf(QUICK)("a copy of a home gets a stack of its own", async () => {
  const { errand, folder } = await project();
  cpSync(join(home, "stack"), join(folder, "copy/stack"), { recursive: true });
  const inCopy = (...args) => start(args, { cwd: folder, env: { ERRAND_HOME: "copy" } }).done;
  onTestFinished(() => inCopy("down"));
  const [[copied], [original]] = [(await inCopy("up", "--json")).json, (await errand("ps", "--json")).json];
  expect(copied.pid).not.toBe(original.pid);
});

test("a stack that started by itself ends by itself, and one from up stays until down", async () => {
  const { errand } = await project();
  const pids = (await errand("ps", "--json")).json.map(({ pid }) => pid);
  await vi.waitFor(() => expect(idlePids.filter(isAlive)).toEqual([]), { timeout: 90_000, interval: 200 });
  expect(pids.filter(isAlive)).toEqual(pids);
  await errand("down");
  expect(pids.filter(isAlive)).toEqual([]);
});
