// The guard's core under any order of commands: late, repeated, from fenced holders, between stops and resumes.
import {
  activeMs,
  committed,
  costOf,
  DEFAULT_LIMITS,
  fold,
  isWaiting,
  lineage,
  refOf,
  Sheet,
  ToolName,
} from "@errand/protocol";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { keepTime, recover } from "./control.ts";
import { decide, enact } from "./decide.ts";
import { Forbidden } from "./decision.ts";
import { takeOver } from "./holding.ts";
import { start } from "./start.ts";

const SEED = Number(process.env.ERRAND_TEST_SEED ?? 20_261_225);
const CAP = 500;
const FILES = ["a.txt", "b.txt", "c.txt"];

const model = (input) => ({
  provider: "openai",
  model: `m${input}`,
  contextWindow: 100_000,
  maxOutputTokens: CAP,
  price: {
    ...{ input, cacheRead: input / 10, cacheWrite: input * 1.25, cacheWriteLong: input * 2, output: input * 5 },
    tiers: [
      { above: 1500, input: input * 2, cacheRead: input, cacheWrite: input * 3, cacheWriteLong: 0, output: input * 9 },
    ],
  },
});

/** Holders, a validator, a user and an honest provider, none of which waits for its turn. */
class World {
  draft = { id: "run", run: undefined, events: [] };
  journal = [];
  now = 0;
  holders = [];
  /** What the provider really did, whether or not the guard has heard. */
  requests = [];
  sent = [];

  constructor(limits) {
    const plan = {
      name: "task",
      goal: "goal",
      inputs: FILES.map((path) => [path, refOf(path)]),
      output: { file: "out.json", checks: [] },
      limits: { ...DEFAULT_LIMITS, ...limits },
      strategy: "delegate",
      labels: {},
      lineup: { parent: model(2), pools: [{ name: "general", model: model(0.3) }], summarizers: { worker: model(3) } },
    };
    this.enact(start(plan));
  }

  get run() {
    return this.draft.run;
  }

  enact(decision) {
    try {
      return enact(this.draft, decision, this.now);
    } catch (error) {
      if (!(error instanceof Forbidden)) throw error;
    } finally {
      this.journal.push(JSON.stringify({ version: 1, at: this.now, events: this.draft.events.splice(0) }));
    }
  }

  send(name, command) {
    this.sent.push([name, command]);
    return this.enact(decide(this.run, name, command, this.now));
  }

  /** Mostly one that still holds its agent, so that runs get somewhere. */
  holder(pick) {
    const current = this.holders.filter(({ agent, ticket }) => this.run.agents.get(agent).claim?.ticket === ticket);
    return choose(pick % 8 === 0 ? this.holders : current, pick >> 3);
  }

  holding({ agent, epoch }, notes = []) {
    return { agent, epoch, from: this.run.agents.get(agent).entries, notes };
  }
}

const choose = (items, pick) => items[pick % items.length];
const subset = (items, bits) => items.filter((_, index) => (bits >> index) & 1);

const MOVES = {
  claim(world, a, b) {
    const agents = [...world.run.agents.values()];
    const { id: agent } = choose(b % 4 ? agents.filter(({ phase }) => phase === "queued") : agents, a) ?? agents[0];
    const ticket = `t${world.sent.length}`;
    const answer = world.send("claim", { agent, holder: "h", ticket, insist: true });
    if (answer !== "halt") world.holders.push({ agent, ticket, epoch: answer.epoch, cap: answer.cap, attempt: 1 });
  },
  reserve(world, a, b) {
    const holder = world.holder(a);
    if (!holder || holder.calling) return;
    const agent = world.run.agents.get(holder.agent);
    // A request only grows, and no tokenizer gives more than a token a byte.
    const summary = b % 11 === 0 ? { prompt: refOf("turns"), bytesMax: 100 } : undefined;
    const earlier = summary ? undefined : world.requests.findLast((r) => r.agent === agent.id && !r.summary);
    const grown = b % 400;
    const [bytes, input] = [(earlier?.bytes ?? 0) + grown, (earlier?.input ?? 0) + grown];
    const { attempt, cap, epoch } = holder;
    const answer = world.send("reserve", { ...world.holding(holder), attempt, bytes, cap, request: "r", summary });
    if (answer?.nanosLeft === undefined) return;
    holder.attempt++;
    holder.calling = true;
    const kind = choose(["uncachedInput", "cacheRead", "cacheWrite"], b);
    const usage = {
      uncachedInput: 0,
      cacheRead: 0,
      cacheWrite: 0,
      [kind]: input,
      output: b % 2 ? cap : b % cap,
      reasoning: 0,
    };
    const turnedAway = b % 7 === 0;
    const nanos = turnedAway ? 0 : costOf(usage, (summary && agent.parent ? model(3) : agent.model).price);
    world.requests.push({
      agent: agent.id,
      summary,
      holder,
      epoch,
      attempt,
      bytes,
      input,
      nanos,
      charge: turnedAway ? "none" : usage,
    });

    for (const payer of lineage(agent)) {
      expect(committed(payer.family)).toBeLessThanOrEqual(payer.ceiling.nanos ?? Infinity);
      expect(activeMs(world.run, world.now)).toBeLessThan(
        Math.min(payer.ceiling.timeMs ?? Infinity, world.run.limits.timeMs),
      );
      expect(agent.steps).toBeLessThan(world.run.limits.steps);
      expect(payer.phase).not.toBe("finished");
    }
    expect(world.run.ended).toBeUndefined();
  },
  record(world, a, b) {
    const request = choose(
      world.requests.filter(({ reported }) => !reported),
      a,
    );
    if (!request) return;
    const { agent, epoch, attempt, holder } = request;
    request.reported = b % 5 === 0 ? "unknown" : request.charge;
    const kind = choose(["transient", "truncated", "rate-limit", "transient", "fatal", "quota"], b >> 4);
    const reply = {
      text: "",
      calls: [{ id: "c", name: choose(["write_file", "read_file"], b >> 4), arguments: "{}" }],
    };
    const outcome = { charge: request.reported, ...(b % 6 === 0 ? { failure: { kind, message: "no" } } : { reply }) };
    const answer = world.send("record", { agent, epoch, attempt, outcome, offRecording: false });
    Object.assign(holder, { calling: false, cap: answer.cap ?? holder.cap });
  },
  delegate(world, a, b) {
    const holder = world.holder(a);
    if (!holder || holder.calling) return;
    const agent = world.run.agents.get(holder.agent);
    const delegation = (bits) => ({
      brief: { task: "t", files: bits % 3 ? undefined : subset([...FILES, "w1/made.txt"], bits >> 2) },
      allowance: bits % 2 ? {} : { nanos: (bits % 9) * 1e6, steps: 1 + (bits % 5), timeMs: 1000 * (1 + (bits % 11)) },
      tools: bits % 5 ? undefined : subset(ToolName.options, bits >> 3),
      worker: bits % 7 ? undefined : choose([...world.run.agents.keys()], bits),
    });
    const delegations = [b, b >> 3, b >> 6]
      .slice(a % 3)
      .map((bits, index) => [`${agent.steps}.${index}`, delegation(bits)]);
    world.send("delegate", { ...world.holding(holder), delegations });
  },
  write(world, a) {
    const holder = world.holder(a);
    if (!holder || holder.calling) return;
    const note = { type: "tool.answered", result: { text: "" }, ms: 0, changes: [["made.txt", refOf("made")]] };
    world.send("leave", { ...world.holding(holder, [note]), exit: { kind: "drain" } });
  },
  report(world, a) {
    const holder = world.holder(a);
    const report = { status: "done", summary: "", files: ["made.txt"], facts: [] };
    if (holder && !holder.calling) world.send("leave", { ...world.holding(holder), exit: { kind: "report", report } });
  },
  submit(world, a, b) {
    const holder = world.holder(a);
    if (!holder || holder.calling) return;
    const candidate = b % 4 ? { mode: choose(["submit", "check"], b), path: "p", file: refOf("p") } : { problem: "no" };
    world.send("judge", { ...world.holding(holder), key: `${world.run.agents.get(holder.agent).steps}.9`, candidate });
  },
  validate(world, a, b) {
    const agent = choose(
      [...world.run.agents.values()].filter(({ candidates }) => candidates.size > 0),
      a,
    );
    if (!agent) return;
    const call = { agent: agent.id, key: agent.candidates.keys().next().value };
    const verdicts = [
      { kind: "passed", records: 1 },
      { kind: "failed", problems: [] },
      { kind: "broken", message: "" },
    ];
    if (b % 4 === 0) world.send("commit", call);
    else world.send("rule", { ...call, verdict: choose(verdicts, b >> 2) });
  },
  lose(world, a) {
    const holder = world.holder(a);
    if (holder) world.enact(takeOver(world.run, holder.agent, holder.ticket, world.now));
  },
  repeat(world, a) {
    const [name, command] = choose(world.sent, a) ?? [];
    // A holder repeats a reservation only while it waits for that answer, and the move above is that.
    if (name && name !== "reserve" && name !== "resume") world.send(name, command);
  },
  tick(world, a) {
    world.now += a % 3000;
    if (a % 2) world.enact(keepTime(world.run, world.now));
  },
  user(world, a, b) {
    const { limits } = world.run;
    if (a % 40 === 0) world.send("cancel", {});
    else if (a % 4 === 0) world.send("interrupt", { detail: "" });
    else
      world.send("resume", {
        limits: {
          ...limits,
          nanos: limits.nanos + (b % 3) * 4e6,
          steps: limits.steps + 1,
          repairs: limits.repairs + 1,
          timeMs: limits.timeMs + 5000,
        },
      });
  },
};
const WEIGHTS = { claim: 7, reserve: 9, record: 6, delegate: 3, tick: 2, user: 2, validate: 2 };

const sum = (requests) => requests.reduce((total, { nanos }) => total + nanos, 0);

function checkPromises({ run, requests, journal }) {
  const root = run.agents.get("parent");
  const must = (holds, what) => holds || expect.unreachable(what);

  must(committed(root.family) <= run.limits.nanos, "the bill passed the limit");
  must(sum(requests) <= run.limits.nanos, "the provider charged more than the limit");
  must(!run.ended || root.family.reserved === 0, "a run that has ended still reserves");

  for (const agent of run.agents.values()) {
    const own = requests.filter((request) => request.agent === agent.id);
    const confirmed = own.filter(({ reported }) => reported && reported !== "unknown");
    must(agent.own.spent === sum(confirmed), "an agent's bill is not what the provider reported");
    must(committed(agent.own) >= sum(own), "a request is missing from an agent's bill");
    const family = agent.children.reduce((total, child) => total + committed(child.family), committed(agent.own));
    must(committed(agent.family) === family, "a family's bill is not the sum of its members'");

    const { parent } = agent;
    if (!parent) continue;
    must(
      agent.tools.every((tool) => tool === "report" || (tool !== "submit" && parent.tools.includes(tool))),
      "a tool was gained",
    );
    must(
      agent.given.every((path) => parent.workspace.has(path)),
      "a file was gained",
    );
    must(!agent.written.has("made.txt") || agent.tools.includes("write_file"), "a file was written with no grant");
    must(
      lineage(agent).length - 1 <= run.limits.depth && run.agents.size <= run.limits.agents,
      "there are too many agents",
    );
    must(agent.phase === "finished" || parent.phase !== "finished", "a worker outlived its parent");
  }

  const canMove = ({ phase, candidates }) => phase === "queued" || phase === "held" || candidates.size > 0;
  must(run.ended || [...run.agents.values()].some(canMove), "a running run has nothing that can move");
  must(
    run.ended || [...run.agents.values()].every((agent) => agent.phase !== "idle" || isWaiting(agent)),
    "an agent was forgotten",
  );
  must(
    run.ended?.ending.status !== "accepted" || journal.some((sheet) => sheet.includes("candidate.committing")),
    "accepted unsaved",
  );
}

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

test(`limits hold, the bill is whole and delegation only narrows (seed ${SEED})`, () => {
  const names = Object.keys(MOVES).flatMap((name) => Array(WEIGHTS[name] ?? 1).fill(name));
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

  fc.assert(
    fc.property(limits, moves, (limits, moves) => {
      const world = new World(limits);
      for (const [name, a, b] of moves) {
        MOVES[name](world, a, b);
        checkPromises(world);
      }

      const refolded = { run: undefined };
      for (const { at, events } of world.journal.map((sheet) => Sheet.parse(JSON.parse(sheet)))) {
        for (const event of events) {
          refolded.run = fold("run", refolded.run, event, at);
          seen.add(event.ending?.reason ?? event.ending?.status ?? event.why ?? event.type);
          if (event.agent?.includes(".")) seen.add("nested");
        }
      }
      expect(refolded.run).toEqual(world.run);
    }),
    { seed: SEED, numRuns: process.env.ERRAND_TEST_QUICK ? 500 : 1500 },
  );

  // The promises would hold vacuously of runs that never got anywhere.
  const reached = ["accepted", "usd", "steps", "time", "provider", "validator", "cancelled", "lost", "nested"];
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...reached,
      "attempt.unconfirmed",
      "delegation.refused",
      "run.stopping",
      "context.summarized",
    ]),
  );
});
