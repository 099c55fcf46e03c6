// What can happen next. Each move takes two random numbers, and does nothing if the world offers it nothing to do.
import {
  activeMs,
  committed,
  costOf,
  inboxOf,
  isRecursive,
  lineage,
  REUSE_KEY,
  refOf,
  ToolName,
  UsageError,
} from "@errand/protocol";
import { expect } from "vitest";
import { settleReservation } from "../../src/budgets/reservations.ts";
import { keepTime } from "../../src/core/control.ts";
import { completeCall, earlierCalls, findCall, loseCall, review, startCall } from "../../src/core/external.ts";
import { takeOver } from "../../src/core/leases.ts";
import { afterMiss } from "../../src/core/start.ts";
import { choose, FILES } from "./world.ts";

const subset = (items, bits) => items.filter((_, index) => (bits >> index) & 1);

export const MOVES = {
  claim(world, a, b) {
    const agents = [...world.run.agents.values()];
    const { id: agent } = choose(b % 4 ? agents.filter(({ phase }) => phase === "queued") : agents, a) ?? agents[0];
    const ticket = `t${world.sent.length}`;
    const answer = world.send("claim", { agent, holder: "h", ticket, insist: true });
    if (answer !== "halt") world.owners.push({ agent, ticket, epoch: answer.epoch, cap: answer.cap, attempt: 1 });
  },
  reserve(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const agent = world.run.agents.get(owner.agent);
    // A request only grows, and no tokenizer gives more than a token a byte.
    const summary = b % 11 === 0 ? { prompt: refOf("turns"), bytesMax: 100 } : undefined;
    const earlier = summary
      ? undefined
      : (world.requests.findLast((r) => r.agent === agent.id && !r.summary) ??
        (agent.parent ? undefined : world.keptRequest));
    const grown = b % 400;
    const [bytes, input] = [(earlier?.bytes ?? 0) + grown, (earlier?.input ?? 0) + grown];
    const { attempt, cap, epoch } = owner;
    const answer = world.send("reserve", { ...world.underLease(owner), attempt, bytes, cap, request: "r", summary });
    if (answer?.unread) {
      const command = { ...world.underLease(owner, [answer.unread]), exit: { kind: "drain" } };
      // The process may die before its note reaches the guard.
      if (b % 3) world.send("leave", command);
    }
    if (answer?.nanosLeft === undefined) return;
    owner.attempt++;
    owner.calling = true;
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
    const nanos = turnedAway ? 0 : costOf(usage, ((summary && agent.summarizer) || agent.model).price);
    world.requests.push({
      agent: agent.id,
      summary,
      owner,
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
      expect(agent.steps - agent.keptSteps).toBeLessThan(world.run.limits.steps);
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
    const { agent, epoch, attempt, owner } = request;
    request.wasLate = world.run.attempts.get(`${agent}/${epoch}/${attempt}`)?.phase === "unconfirmed";
    request.reported = b % 5 === 0 ? "unknown" : request.charge;
    const kind = choose(["transient", "truncated", "rate-limit", "transient", "fatal", "quota"], b >> 4);
    const tools = ["write_file", ...(world.run.plan.tools ? ["refund", "refund", "lookup"] : ["read_file"])];
    const reply = { text: "", calls: [{ id: "c", name: choose(tools, b >> 4), arguments: "{}" }] };
    const outcome = { charge: request.reported, ...(b % 6 === 0 ? { failure: { kind, message: "no" } } : { reply }) };
    const answer = world.send("record", { agent, epoch, attempt, outcome, offRecording: false });
    Object.assign(owner, { calling: false, cap: answer.cap ?? owner.cap });
  },
  delegate(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const agent = world.run.agents.get(owner.agent);
    const delegation = (bits) => ({
      brief: {
        task: "t",
        files: bits % 3 ? undefined : subset([...FILES, "w1/made.txt"], bits >> 2),
        background: isRecursive(world.run.plan) && bits % 4 > 0,
      },
      allowance: bits % 2 ? {} : { nanos: (bits % 9) * 1e6, steps: 1 + (bits % 5), timeMs: 1000 * (1 + (bits % 11)) },
      tools: bits % 5 ? undefined : subset(ToolName.options, bits >> 3),
      worker: bits % 7 ? undefined : choose([...world.run.agents.keys()], bits),
    });
    const delegations = [b, b >> 3, b >> 6]
      .slice(a % 3)
      .map((bits, index) => [`${agent.steps}.${index}`, delegation(bits)]);
    world.send("delegate", { ...world.underLease(owner), delegations });
  },
  write(world, a) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const note = { type: "tool.answered", result: { text: "" }, ms: 0, changes: [["made.txt", refOf("made")]] };
    world.send("leave", { ...world.underLease(owner, [note]), exit: { kind: "drain" } });
  },
  report(world, a) {
    const owner = world.owner(a);
    const report = { status: "done", summary: "", files: ["made.txt"], facts: [] };
    if (owner && !owner.calling) world.send("leave", { ...world.underLease(owner), exit: { kind: "report", report } });
  },
  submit(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const candidate = b % 4 ? { mode: choose(["submit", "check"], b), path: "p", file: refOf("p") } : { problem: "no" };
    world.send("judge", { ...world.underLease(owner), key: `${world.run.agents.get(owner.agent).steps}.9`, candidate });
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
    const { file } = agent.candidates.get(call.key);
    const verdict = choose(verdicts, b >> 2);
    if (b % 4 > 0) world.send("rule", { ...call, verdict });
    else if (world.send("commit", call) === "go") world.saved.add(file.hash);
  },
  lose(world, a) {
    const owner = world.owner(a);
    if (owner) world.enact(takeOver(world.run, owner.agent, owner.ticket, world.now));
  },
  repeat(world, a) {
    const [name, command] = choose(world.sent, a) ?? [];
    // A process repeats a reservation only while it waits for that answer, and the move above is that.
    if (!name || name === "reserve" || name === "resume") return;
    // A response that was refused is not sent again.
    if (name === "respond" && world.run.external.responses.get(command.item)?.ticket !== command.ticket) return;
    if (world.send(name, command) !== "go") return;
    world.saved.add(
      (command.found?.candidate ?? world.run.agents.get(command.agent).candidates.get(command.key)).file.hash,
    );
  },
  tick(world, a) {
    world.now += a % 3000;
    if (a % 2) world.enact(keepTime(world.run, world.now));
  },
  user(world, a, b) {
    const { limits, batch } = world.run;
    if (a % 40 === 0) world.send("cancel", {});
    else if (a % 4 === 0) world.send("interrupt", { detail: "" });
    else
      world.send("resume", {
        batch: batch && { ...batch, nanos: batch.nanos + (b % 2) * 8e6 },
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
export const BRANCH_MOVES = {
  branch(world, a, b) {
    const { steps } = world.run.agents.get("parent");
    if (steps === 0 || (!world.run.ended && b % 4)) return;
    try {
      world.branch(a % 2 ? undefined : b % (steps + 1));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return;
    }
    const { agents, external, failedSubmits } = world.run;
    const workers = [...agents.values()].slice(1);
    expect(agents.get("parent")).toMatchObject({ phase: "queued", openCalls: [] });
    expect(workers.filter(({ phase }) => phase !== "finished")).toEqual([]);
    expect([external.open.size, external.reviewed.length, failedSubmits]).toEqual([0, world.keptCalls, 0]);
  },
};

export const WEIGHTS = {
  claim: 7,
  reserve: 9,
  record: 6,
  delegate: 3,
  tick: 2,
  user: 2,
  validate: 2,
  reach: 4,
  review: 3,
  respond: 3,
  make: 3,
  land: 2,
  tryScript: 2,
  takeTurn: 2,
  submitOutput: 2,
  passChecks: 5,
  grade: 4,
  signOff: 4,
  wait: 4,
  message: 3,
};

/** For a run with tools of the user's, some calls to which need approval. */
export const TOOL_MOVES = {
  reach(world, a) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const { id, steps, openCalls } = world.run.agents.get(owner.agent);
    const [key, tool] = [`${steps}.0`, openCalls[0] ?? "refund"];
    if (findCall(world.run, id, key)) return;
    world.send("reach", { ...world.underLease(owner), key, request: { kind: "tool", tool, arguments: { asked: a } } });
  },
  review(world, a, b) {
    const call = choose([...world.run.external.open], a);
    if (!call || world.run.ended) return;
    const found = b % 9 ? { arguments: { reviewed: b }, needsApproval: b % 3 > 0 } : { problem: "no" };
    const isFirst = call.phase === "requested";
    world.enact(review(world.run, call, found, earlierCalls(world.run, call.request.tool).length));
    if (isFirst) world.calls.set(call, { ...found, items: new Map(), made: [] });
  },
  /** Often to an item that has had its response, as a second person would. */
  respond(world, a, b) {
    for (const [{ asking }, { items }] of world.calls)
      if (asking && !items.has(asking.item)) items.set(asking.item, { kind: asking.kind, verbs: [] });
    const item = Math.max(1, world.run.external.items - (a % 3 ? 0 : a % 4));
    if (inboxOf(world.run).some(({ id, kind }) => kind === "review" && id === `run-${item}`)) return;
    const verb = choose(["approve", "approve", "deny", "answer"], b);
    const command = { item, response: { verb, text: "so", by: "me" }, ticket: `t${world.sent.length}` };
    if (world.send("respond", command) !== "done") return;
    for (const { items } of world.calls.values()) items.get(item)?.verbs.push(verb);
  },
  /** Any guard may try any open call, at any time. */
  make(world, a) {
    const call = choose([...world.run.external.open], a);
    const started = call && world.enact(startCall(world.run, call, "g", `t${world.journal.length}`));
    if (!started) return;
    expect(world.run.ended).toBeUndefined();
    expect(world.calls.has(call), "a call was made before its review").toBe(true);
    world.calls.get(call).made.push(started.arguments);
  },
  land(world, a, b) {
    const call = choose(
      [...world.run.external.open].filter(({ starts }) => starts > 0),
      a,
    );
    if (!call) return;
    if (b % 2) world.enact(loseCall(world.run, call, call.lease.id, "It was cut off."));
    else world.enact(completeCall(world.run, call, { file: refOf("result") }));
  },
};

/** For a run whose batch has a budget. */
export const BATCH_MOVES = {
  otherRun(world, a, b) {
    const [id, reservation] = Object.entries(world.ledger.holds).find(([, { run }]) => run === "other") ?? [];
    if (!reservation) return void world.fund(a % 5e6, "other");
    const nanos = b % (reservation.nanos + 1);
    world.othersSpent += nanos;
    // The second time is after a lost acknowledgement.
    for (let times = 1 + (a % 2); times > 0; times--) settleReservation(world.ledger, id, nanos);
  },
};

/** For a run that tries saved scripts first. Validators are late and repeat each other, with different scripts. */
export const REUSE_MOVES = {
  tryScript(world, a, b) {
    const [call, script] = [{ agent: "parent", key: REUSE_KEY }, choose(["s1", "s2"], a)];
    if (b % 16 === 0) return void world.send("rule", { ...call, verdict: { kind: "broken", message: "" } });
    if (b % 4) return void world.send("miss", { tried: [script], problems: [] });
    const candidate = { mode: "submit", path: "out.json", file: refOf(script) };
    if (world.send("commit", { ...call, found: { script, candidate } }) === "go") world.saved.add(candidate.file.hash);
  },
  takeTurn(world, a) {
    world.enact(afterMiss(world.run, a % 3 ? "write" : "try"));
  },
};

/** For a run whose output needs a judge's verdict and then a person's approval. */
export const REVIEW_MOVES = {
  submitOutput: (world, a) => MOVES.submit(world, a, 2),
  passChecks: (world, a) => MOVES.validate(world, a, 0),
  /** From any agent, and now and then with too few grades. */
  grade(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const agent = world.run.agents.get(owner.agent);
    const wasLeased = agent.phase === "leased" && agent.epoch === owner.epoch;
    const criteria = [true, b % 4 > 0].slice(b % 9 ? 0 : 1).map((pass) => ({ pass, reason: "so" }));
    const answer = world.send("leave", { ...world.underLease(owner), exit: { kind: "verdict", criteria } });
    if (!answer || !wasLeased) return;
    expect([agent.role, criteria.length]).toEqual(["judge", 2]);
    if (criteria.every(({ pass }) => pass)) world.reviewsPassed.push("rubric");
  },
  signOff(world, _, b) {
    const asked = inboxOf(world.run).find(({ kind }) => kind === "review");
    if (!asked) return;
    const verb = choose(["approve", "approve", "deny", "answer"], b);
    const item = Number(asked.id.split("-")[1]);
    world.send("respond", { item, response: { verb, text: "so", by: "me" }, ticket: `t${world.sent.length}` });
    if (verb === "approve") world.reviewsPassed.push("person");
  },
};

/** For a recursive run. Any agent may be named, and no two messages have the same text. */
export const RECURSIVE_MOVES = {
  wait(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const { steps, waits, children } = world.run.agents.get(owner.agent);
    const until = choose(["all", "all", "any", "stop"], b);
    const workers = subset(b % 9 ? children : [...world.run.agents.values()], b >> 4).map(({ id }) => id);
    world.send("wait", { ...world.underLease(owner), key: `${steps}.w${waits.size}`, until, workers });
  },
  message(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const [to, text] = [choose([...world.run.agents.keys()], b), `<${world.past.length + world.journal.length}>`];
    if (world.send("message", { ...world.underLease(owner), key: text, to, text }) === "done") world.messages.add(text);
  },
  /** The calls of a cell, which is often run again, and now and then asks for something else. */
  callFromCode(world, a, b) {
    const owner = world.owner(a);
    if (!owner || owner.calling) return;
    const key = `${world.run.agents.get(owner.agent).steps}.c`;
    const briefs = [{ prompt: refOf("one") }, { prompt: refOf("two") }, { cellFiles: [] }];
    const delegations = briefs.map((brief, n) => [`${key}:${n}`, { brief: { task: "t", ...brief }, allowance: {} }]);
    const before = world.run.agents.size;
    const command = { delegations: subset(delegations, b), cell: { key, earlier: 0 } };
    if (world.send("delegate", { ...world.underLease(owner), ...command }) === "diverged")
      expect(world.run.agents.size).toBe(before);
  },
  tell(world) {
    const text = `<${world.past.length + world.journal.length}>`;
    if (world.send("tell", { text, by: "me", ticket: text }) === "done") world.messages.add(text);
  },
};
