import { execFileSync, spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import { expect, onTestFinished, test, vi } from "vitest";
import { startFleet } from "./support/fleet.ts";
import { ANSWER, ANSWER_TASK, call, DONE, FLAT, gate, steps, writeFiles } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const ALL = ["host-guard", "parent", "worker", "validator"];
const EVENTUALLY = { timeout: 60_000 };
const fanOut = (workers, task = "t") => Array.from({ length: workers }, () => call("delegate", { task }));
const oneWorker = steps({ strong: [fanOut(1), ANSWER], cheap: [DONE] });
const eventsOf = ({ handle }, type) =>
  Array.fromAsync(handle.events()).then((all) => all.filter((event) => event.type === type));

test.skipIf(QUICK)("a pool with no worker is named, and one that joins needs only the bus and its key", async () => {
  const fleet = await startFleet({ script: oneWorker, pools: { gpu: { model: "cheap" } } });
  await fleet.serveAll("host-guard", "parent", "validator");
  writeFiles(fleet.folder, { "task.yaml": { goal: "Do it.", ...ANSWER_TASK } });
  const running = fleet.command("run", ".", "--json", "--id", "waits");
  const warnings = async () => (await fleet.command("show", "waits", "--json").done).json.warnings;
  await vi.waitFor(
    async () => expect(await warnings()).toEqual([expect.stringContaining("serve worker --pool gpu")]),
    EVENTUALLY,
  );

  fleet.serve("worker", { args: ["--pool", "gpu"], cwd: mkdtempSync(join(fleet.folder, "empty-")) });
  const { json, stderr } = await running.done;
  expect(json).toMatchObject({ status: "accepted", warnings: [] });
  expect(stderr).toContain("The pool gpu has no worker");
});

test("workers share a run, and one that drains hands its agents on without losing a paid call", async () => {
  const held = gate();
  let calling = 0;
  const full = Promise.withResolvers();
  const slowly = async () => {
    if (++calling === 4) full.resolve();
    await held.pass();
    return [call("list_files")];
  };
  const fleet = await startFleet({
    script: steps({ strong: [fanOut(4), ANSWER], cheap: [slowly, DONE] }),
    pools: { general: { model: "cheap", concurrency: 2 } },
  });
  const [leaving] = await fleet.serveAll("worker", ...ALL);
  const run = await fleet.run(ANSWER_TASK);
  await full.promise;

  const exited = leaving.kill("SIGTERM");
  const readyz = JSON.parse(leaving.lines.findLast((line) => line.includes("ready"))).metrics.replace(
    "metrics",
    "readyz",
  );
  await vi.waitFor(async () => expect((await fetch(readyz)).status).toBe(503), EVENTUALLY);
  held.open();
  expect(await exited).toBe(0);
  expect(await run.done()).toMatchObject({ status: "accepted", usd: 0.0084, unconfirmedUsd: 0 });
  expect(fleet.server.requests).toHaveLength(10);
  expect((await eventsOf(run, "agent.released")).filter(({ why }) => why === "drained")).toHaveLength(2);
});

test.skipIf(QUICK)("a huge run does not starve a small one, under two guards", async () => {
  const small = Promise.withResolvers();
  let served = 0;
  const fleet = await startFleet({
    pools: { general: { model: "cheap", concurrency: 2 } },
    async script({ model, first, step }) {
      if (model === "strong")
        return { calls: step > 1 ? ANSWER : first.startsWith("huge") ? fanOut(300, "huge") : fanOut(2, "small") };
      if (first.startsWith("huge")) {
        if (++served === 1) small.resolve();
        // The model's pace: the huge run alone would take half a minute.
        await new Promise((resolve) => setTimeout(resolve, 200));
      }
      return { calls: DONE };
    },
  });
  await fleet.serveAll("host-guard", ...ALL);
  await fleet.run({ ...ANSWER_TASK, goal: "huge", limits: { agents: 301 } });
  await small.promise;
  const runs = await Promise.all([1, 2, 3].map(() => fleet.run({ ...ANSWER_TASK, goal: "small" })));
  for (const { done } of runs) expect((await done()).status).toBe("accepted");
  expect(served).toBeLessThan(200);
});

test.skipIf(QUICK)("a rate limit that one run meets holds back the others, under two guards", async () => {
  const held = gate();
  const firstReplies = [{ status: 429, headers: { "retry-after": "4" } }, { calls: ANSWER }];
  const fleet = await startFleet({
    async script({ first, step }) {
      if (first.startsWith("first")) return firstReplies.shift();
      if (step === 1) await held.pass();
      return { calls: step === 1 ? [call("list_files")] : ANSWER };
    },
  });
  await fleet.serveAll("host-guard", ...ALL);
  const others = await Promise.all([1, 2, 3, 4].map(() => fleet.run(ANSWER_TASK)));
  await vi.waitFor(() => expect(fleet.server.requests).toHaveLength(4), EVENTUALLY);
  const first = await fleet.run({ ...ANSWER_TASK, goal: "first" });
  const [{ retryAt }] = await vi.waitUntil(
    () => eventsOf(first, "model.failed").then((found) => found.length > 0 && found),
    EVENTUALLY,
  );
  held.open();

  for (const { handle, done } of others) {
    await done();
    const reserved = (await Array.fromAsync(handle.commits())).filter(({ commit }) =>
      commit.events.some(({ type }) => type === "attempt.reserved"),
    );
    expect(reserved[1].commit.at).toBeGreaterThanOrEqual(retryAt);
  }
});

test.skipIf(QUICK)("with 2,000 runs that hold deadlines, the next still starts and still times out", async () => {
  const fleet = await startFleet({ script: () => ({}) });
  await fleet.serveAll("host-guard");
  await pMap(Array(2000).fill(ANSWER_TASK), (task) => fleet.run(task), { concurrency: 16 });
  const next = await fleet.run({ ...ANSWER_TASK, limits: { time: "1s" } });
  expect(await next.done()).toMatchObject({ status: "stopped", reason: "time" });
});

test.skipIf(QUICK)("twice the steps store twice as much", async () => {
  const fleet = await startFleet({
    script: ({ first, step }) => ({
      usage: FLAT,
      calls:
        step > Number.parseInt(first, 10) ? ANSWER : [call("read_file", { path: "a.txt", offset: step, length: 5000 })],
    }),
  });
  await fleet.serveAll("host-guard", "parent", "validator");
  const { streams } = (await fleet.connectAs("client")).manager;
  const stored = [0];
  for (const length of [100, 200]) {
    const task = { ...ANSWER_TASK, goal: `${length}`, inputs: ["a.txt"], limits: { steps: 300, usd: 20 } };
    const { done } = await fleet.run({ ...task, strategy: "solo" }, { "a.txt": "x".repeat(6000) });
    expect((await done()).status).toBe("accepted");
    stored.push((await streams.info("ERRAND_JOURNAL")).state.bytes);
  }
  expect((stored[2] - stored[1]) / stored[1]).toBeCloseTo(2, 1);
  expect(stored[1]).toBeLessThan(100 * 5000 * 1.3);
});

test.skipIf(QUICK)(
  "a cluster of three loses the journal's leader in the middle of a run, and nothing else",
  async () => {
    const held = gate();
    const fleet = await startFleet({
      nodes: 3,
      script: steps({ strong: [fanOut(3), ANSWER], cheap: [[call("list_files")], () => held.pass().then(() => DONE)] }),
    });
    await fleet.serveAll(...ALL);
    const run = await fleet.run(ANSWER_TASK);
    const finished = run.done();
    await vi.waitFor(() => expect(fleet.server.requests).toHaveLength(7), EVENTUALLY);

    const { cluster, config } = await (await fleet.connectAs("client")).manager.streams.info("ERRAND_JOURNAL");
    expect(config.num_replicas).toBe(3);
    await fleet.nats[Number(cluster.leader.slice(1))].kill();
    held.open();
    expect((await finished).status).toBe("accepted");
    expect(fleet.server.requests.filter(({ step }) => step === 1)).toHaveLength(4);
    expect((await (await fleet.run(ANSWER_TASK)).done()).status).toBe("accepted");
  },
);

test.skipIf(QUICK)("over TLS a run succeeds, and a client that does not trust the server is told so", async () => {
  const folder = mkdtempSync(join(tmpdir(), "errand-tls-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const subject = "-subj /CN=nats -addext subjectAltName=IP:127.0.0.1";
  execFileSync(
    "openssl",
    `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 ${subject}`.split(" "),
    { cwd: folder, stdio: "ignore" },
  );
  const env = { NODE_EXTRA_CA_CERTS: join(folder, "cert.pem") };
  const natsConfig = `tls { cert_file: "${folder}/cert.pem", key_file: "${folder}/key.pem", timeout: 30 }`;
  const fleet = await startFleet({ script: oneWorker, scheme: "tls", natsConfig, env });
  await fleet.serveAll(...ALL);
  writeFiles(fleet.folder, { "task.yaml": { goal: "Do it.", ...ANSWER_TASK } });
  expect((await fleet.command("run", ".", "--json").done).json.status).toBe("accepted");

  delete env.NODE_EXTRA_CA_CERTS;
  expect((await fleet.command("runs").done).stderr).toMatch(/certificate.*NODE_EXTRA_CA_CERTS/);
});

const isPrivileged = spawnSync("unshare", ["--net", "--mount", "ip", "link"]).status === 0;
if (!isPrivileged)
  console.warn("Skipping the test of a worker in its own network namespace: it needs root and iproute2.");

test.runIf(isPrivileged && !QUICK)(
  "a worker in another network namespace, which sees none of the run's files, does its part",
  async () => {
    const [name, subnet] = [`errand${process.pid}`, `10.${randomInt(200, 250)}.${randomInt(250)}`];
    const ip = (line) => execFileSync("ip", line.split(" "));
    ip(`netns add ${name}`);
    onTestFinished(() => ip(`netns delete ${name}`));
    ip(`link add ${name} type veth peer name eth0 netns ${name}`);
    for (const line of [
      `addr add ${subnet}.1/30 dev ${name}`,
      `link set ${name} up`,
      `-n ${name} addr add ${subnet}.2/30 dev eth0`,
      `-n ${name} link set eth0 up`,
      `-n ${name} link set lo up`,
    ])
      ip(line);

    const reverse = call("run_code", {
      code: 'fs.writeFileSync("out.json", JSON.stringify(JSON.parse(fs.readFileSync("in.json", "utf8")).reverse()))',
    });
    const fleet = await startFleet({
      host: `${subnet}.1`,
      script: steps({ strong: [fanOut(1), [call("submit", { path: "w1/out.json" })]], cheap: [[reverse, ...DONE]] }),
    });
    await fleet.serveAll("host-guard", "parent", "validator");
    // It keeps its seed, and finds an empty folder where the others have everything.
    const hide = `cd / && seed=$(cat "$ERRAND_CREDS") && mount -t tmpfs none ${fleet.folder} && echo "$seed" > "$ERRAND_CREDS" && exec "$@"`;
    await fleet.serve("worker", { prefix: ["ip", "netns", "exec", name, "sh", "-c", hide, "sh"] }).ready;

    const { handle, done } = await fleet.run({ ...ANSWER_TASK, inputs: ["in.json"] }, { "in.json": [1, 2, 3] });
    expect((await done()).status).toBe("accepted");
    expect(await handle.output()).toBe("[3,2,1]");
  },
);
