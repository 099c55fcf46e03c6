import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ownEvents } from "../packages/protocol/src/index.ts";
import { dice, SEED } from "./support/dice.ts";
import { startFleet, startLink } from "./support/fleet.ts";
import { call, FLAT } from "./support/project.ts";
import { QUICK } from "./support/quick.ts";

const FAULTS = Number(process.env.ERRAND_TEST_FAULTS ?? (QUICK ? 8 : 25));
const RUNS_AT_ONCE = 4;
const PARTS = [1, 2, 3];
const LIMIT_USD = 1;
const CALL_USD = { strong: 0.003, cheap: 0.0003 };

const isRecursive = (job) => job % 4 > 1;

/**
 * Each worker appends to its file with code, twice. A call that ran twice, or not at all, would show in the output. A
 * recursive job's workers are in the background and get a message, and its ids come from `llm()` and last in a session.
 */
function play({ model, first, step }) {
  const [, job, part] = first.match(/job (\d+)(?: part (\d))?/);
  const append = call("run_code", { code: `fs.appendFileSync("part.txt", "${part}")` });
  if (first.startsWith("name")) return [];
  if (model === "cheap") return step < 3 ? [append] : [call("report", { status: "done", summary: "ok" })];
  const gather = `fs.writeFileSync("out.json", JSON.stringify([${PARTS}].map((n) => ({ id: ${isRecursive(job) ? "name" : job} + "." + n, text: fs.readFileSync("w" + n + "/part.txt", "utf8") }))))`;
  if (isRecursive(job)) {
    return [
      [
        ...PARTS.map((n) => call("delegate", { task: `job ${job} part ${n}`, background: true })),
        ...PARTS.map((n) => call("message", { to: `w${n}`, text: "Go on." })),
        call("run_code", { code: `const name = await llm("name job ${job}")`, session: true }),
        call("wait"),
      ],
      [call("stop", { worker: "w1" }), call("run_code", { code: gather, session: true }), call("submit")],
      [call("run_code", { code: gather, session: true }), call("submit")],
    ][step - 1];
  }
  return [
    PARTS.map((n) => call("delegate", { task: `job ${job} part ${n}` })),
    [call("run_code", { code: gather }), call("submit")],
    [call("run_code", { code: gather }), call("submit")],
  ][step - 1];
}

test(`${FAULTS} kills, freezes and cuts lose no work and no money (seed ${SEED})`, {
  timeout: 180_000 + 2000 * FAULTS,
}, async () => {
  const [roll, latency] = [dice(SEED), dice(SEED + 1)];
  let replies = 0;
  let onCall = null;
  const fleet = await startFleet({
    async script(request) {
      onCall?.(request);
      await sleep(latency(400));
      replies++;
      return { text: request.first.match(/job (\d+)/)[1], calls: play(request), usage: FLAT };
    },
  });
  const victims = [{ name: "nats", kept: fleet.nats[0] }];
  for (const name of ["host-guard", "host-guard", "parent", "parent", "worker", "worker", "validator", "validator"]) {
    const link = await startLink(fleet.nats[0].port, fleet.closers);
    victims.push({ name, link, kept: fleet.serve(name, { via: link.url }) });
  }
  await Promise.all(victims.map(({ kept }) => kept.ready));

  const FAULT_KINDS = {
    async kill({ kept }, ms) {
      expect(await kept.kill(), `it had ended by itself:\n${kept.lines.slice(-20).join("\n")}`).toBeNull();
      await sleep(ms / 4);
      await kept.start().ready;
    },
    async freeze({ kept }, ms) {
      kept.child.kill("SIGSTOP");
      await sleep(ms);
      kept.child.kill("SIGCONT");
    },
    async cut({ link }, ms) {
      link.cut();
      await sleep(ms);
      link.isCut = false;
    },
  };

  /** Random faults can all miss, so this one is aimed: it comes while a model is being called. */
  async function killLeaseOwners(service, model) {
    const owners = victims.filter(({ name }) => name === service);
    const killed = Promise.withResolvers();
    onCall = (request) => {
      if (request.model !== model) return;
      onCall = null;
      killed.resolve(Promise.all(owners.map((owner) => FAULT_KINDS.kill(owner, 0))));
    };
    await killed.promise;
  }

  // The pauses here are the faults' own lengths. One in ten outlasts the guard's patience with a silent process.
  async function makeTrouble() {
    await killLeaseOwners("worker", "cheap");
    await killLeaseOwners("parent", "strong");
    const underWay = new Map();
    for (let made = 0; made < FAULTS; made++) {
      const victim = victims[roll(victims.length)];
      const kind = Object.keys(FAULT_KINDS)[roll(victim.link ? 3 : 2)];
      const ms = roll(10) === 0 ? 9000 : roll(1200);
      await sleep(roll(600));
      await underWay.get(victim);
      const fault = FAULT_KINDS[kind](victim, ms);
      fault.catch(() => {});
      underWay.set(victim, fault);
    }
    await Promise.all(underWay.values());
  }

  let [jobs, troubled] = [0, true];
  const finished = [];
  async function keepRunning() {
    while (troubled) {
      const job = ++jobs;
      const output = { file: "out.json", store: { table: "parts", key: "id" } };
      const task = {
        goal: `job ${job}`,
        strategy: isRecursive(job) ? "recursive" : "delegate",
        output,
        limits: { usd: LIMIT_USD },
      };
      const { handle, done } = await fleet.run(task);
      const summary = await done();
      // A fork after the delegation, or a follow-up. Either gathers the kept workers' files in one step.
      const from = job % 2 ? { run: handle.id, step: 1 } : { run: handle.id, text: "Once more." };
      const branch = await fleet.run(task, {}, { from });
      finished.push({ job, handle, summary, branch: { ...branch, summary: await branch.done() } });
    }
  }
  const trouble = makeTrouble().finally(() => {
    troubled = false;
  });
  await Promise.all([trouble, ...Array.from({ length: RUNS_AT_ONCE }, keepRunning)]);

  using database = new DatabaseSync(join(fleet.folder, ".errand/results.db"));
  const requestsByJob = Map.groupBy(fleet.server.requests, ({ first }) => Number(first.match(/job (\d+)/)[1]));
  const takenOver = [];
  for (const { job, handle, summary, branch } of finished) {
    const right = PARTS.map((n) => ({ id: `${job}.${n}`, text: `${n}${n}` }));
    expect(summary, summary.detail).toMatchObject({ status: "accepted", repairs: 0 });
    expect(JSON.parse(await handle.output())).toEqual(right);
    expect(branch.summary, branch.summary.detail).toMatchObject({ status: "accepted", repairs: 0 });
    expect(JSON.parse(await branch.handle.output())).toEqual(right);
    expect(database.prepare("SELECT id, text FROM parts WHERE id LIKE ? ORDER BY id").all(`${job}.%`)).toEqual(right);

    const requests = requestsByJob.get(job);
    const charged = requests.reduce((sum, { model }) => sum + CALL_USD[model], 0);
    const both = (figure) => summary[figure] + branch.summary[figure];
    expect(charged).toBeGreaterThanOrEqual(both("usd") - 1e-9);
    expect(charged).toBeLessThanOrEqual(both("usd") + both("unconfirmedUsd") + 1e-9);
    expect(summary.usd + summary.unconfirmedUsd).toBeLessThanOrEqual(LIMIT_USD);

    // Eleven calls make a run, and one more its branch. Each further one is a call that was in flight, and lost before it could be recorded.
    const commits = [...(await Array.fromAsync(handle.commits())), ...(await Array.fromAsync(branch.handle.commits()))];
    const events = commits.flatMap(({ commit }) => ownEvents(commit.events));
    const count = (type) => events.filter((event) => event.type === type).length;
    // A recursive run also has its llm() call, and makes a report again if a message has overtaken it.
    const overtaken = events.filter(({ result }) => result?.text?.startsWith("Not delivered")).length;
    const steps = 12 + Number(isRecursive(job)) + overtaken;
    expect(count("model.replied")).toBe(steps);
    expect(events.reduce((sum, { messages = 0 }) => sum + messages, 0)).toBe(count("message.sent"));
    expect(requests.length).toBeLessThanOrEqual(steps + count("attempt.unconfirmed"));
    takenOver.push(...events.filter(({ why }) => why === "lost").map(({ agent }) => agent));
  }
  // Without a takeover, the runs above would have shown nothing about recovery.
  expect(takenOver).toEqual(expect.arrayContaining(["parent", expect.stringMatching(/^w\d/)]));
  for (const { name, kept } of victims)
    expect(kept.child.exitCode, `${name}:\n${kept.lines.slice(-20).join("\n")}`).toBeNull();
  console.log(`${FAULTS} faults, ${finished.length} runs, ${replies} calls, ${takenOver.length} takeovers`);
});
