import { DEFAULT_LIMITS, refOf, UsageError } from "@errand/protocol";
import { budgetsOf } from "../../src/budgets/budgets.ts";
import { addReservation, isCharge, settleReservation, whenRefused } from "../../src/budgets/reservations.ts";
import { branch } from "../../src/core/branch.ts";
import { earlierRun, withOrigin } from "../../src/core/branch-point.ts";
import { decide, enact } from "../../src/core/decide.ts";
import { Forbidden } from "../../src/core/decision.ts";
import { waitIfStalled } from "../../src/core/external.ts";
import { reserve } from "../../src/core/money.ts";
import { start } from "../../src/core/start.ts";

const CAP = 500;
export const FILES = ["a.txt", "b.txt", "c.txt"];
const TOOLS = [
  { name: "refund", idempotent: false },
  { name: "lookup", idempotent: true },
].map((tool) => ({ ...tool, description: "", parameters: {}, source: "shop", original: tool.name }));

export const choose = (items, pick) => items[pick % items.length];
export const sum = (requests) => requests.reduce((total, { nanos }) => total + nanos, 0);

export const model = (input) => ({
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

/** Lease owners, validators, people, the batch's other runs and an honest provider, none of which waits for its turn. */
export class World {
  draft = { id: "run", run: undefined, events: [] };
  journal = [];
  /** The journals of the runs that this one goes on from. */
  past = [];
  now = 0;
  owners = [];
  /** What the provider really did, whether or not the guard has heard. */
  requests = [];
  sent = [];
  /** What has really happened to each call of a user's tool: its review, the responses, and how often it was made. */
  calls = new Map();
  /** The batch's ledger, and what its other runs have spent. */
  ledger = { version: 1, spent: 0, holds: {} };
  othersSpent = 0;
  /** The hashes of the outputs that a validator was told to save, since the last verdict against one. */
  saved = new Set();
  /** The reviews that have really been passed, since the last refusal. */
  reviewsPassed = [];
  /** The texts of the messages that the guard has taken, and of the notes that have delivered messages. */
  messages = new Set();
  deliveries = [];

  /** @param features the plan's `strategy`, `reuse`, `batch` and `output`, and whether it `hasTools` */
  constructor(limits, { hasTools, ...features } = {}) {
    const plan = {
      name: "task",
      goal: "goal",
      inputs: FILES.map((path) => [path, refOf(path)]),
      output: { file: "out.json", checks: [] },
      limits: { ...DEFAULT_LIMITS, ...limits },
      strategy: "delegate",
      labels: {},
      lineup: { parent: model(2), pools: [{ name: "general", model: model(0.3) }], summarizers: { worker: model(3) } },
      ...(hasTools && { tools: TOOLS }),
      ...features,
    };
    this.enact(start(plan));
  }

  /**
   * Leaves the run for a follow-up of it or, with a `step`, a fork. Nothing that was under way reaches the new run, and
   * its bill starts empty.
   */
  branch(step) {
    const commits = this.journal.map((commit) => JSON.parse(commit));
    const earlier = earlierRun("run", commits, step);
    const plan = withOrigin({ ...this.run.plan, limits: this.run.limits, reuse: undefined }, earlier);
    // The new run's requests start with the last that was kept.
    const { measured } = earlier.point.state.agents.get("parent") ?? {};
    this.keptRequest = measured && { bytes: measured.bytes, input: measured.input };
    this.keptCalls = earlier.point.state.external.reviewed.filter(({ starts }) => starts > 0).length;
    this.past.push(...this.journal);
    Object.assign(this, {
      journal: [],
      owners: [],
      requests: [],
      sent: [],
      calls: new Map(),
      messages: new Set(),
      deliveries: [],
    });
    this.draft.run = undefined;
    this.forgetCandidate();
    this.enact(branch(plan, earlier.point, step === undefined ? "More." : undefined));
  }

  get run() {
    return this.draft.run;
  }

  /** Does what the guard does around a decision. */
  enact(decision) {
    try {
      const answer = enact(this.draft, decision, this.now);
      enact(this.draft, waitIfStalled(this.run, this.now), this.now);
      return answer;
    } catch (error) {
      if (!(error instanceof Forbidden || error instanceof UsageError)) throw error;
    } finally {
      const events = this.draft.events.splice(0);
      for (const { hold, nanos } of events.filter(isCharge)) if (hold) settleReservation(this.ledger, hold.id, nanos);
      if (events.some(({ mode, verdict }) => mode === "submit" && verdict?.kind === "failed")) this.forgetCandidate();
      if (events.some(({ type }) => type === "reuse.refused")) this.forgetCandidate();
      this.deliveries.push(...events.filter(({ messages }) => messages));
      this.journal.push(JSON.stringify({ version: 1, at: this.now, events }));
    }
  }

  forgetCandidate() {
    this.saved.clear();
    this.reviewsPassed = [];
  }

  send(name, command) {
    this.sent.push([name, command]);
    if (name === "reserve") return this.enact(reserve(this.run, command, this.now, 0, (nanos) => this.fund(nanos)));
    return this.enact(decide(this.run, name, command, this.now));
  }

  fund(nanos, run = "run") {
    const budget = budgetsOf(this.run, this.now).find(({ limit }) => limit !== undefined);
    if (!budget) return { reservation: undefined };
    const id = `${run} ${this.journal.length} ${Object.keys(this.ledger.holds).length}`;
    addReservation(this.ledger, budget.limit, id, { run, guard: "g", nanos, at: this.now });
    return this.ledger.holds[id]
      ? { reservation: { id, purses: [budget.ledger] } }
      : whenRefused(this.ledger, budget, nanos);
  }

  /** Mostly one that still holds its agent, so that runs get somewhere. */
  owner(pick) {
    const current = this.owners.filter(({ agent, ticket }) => this.run.agents.get(agent).lease?.id === ticket);
    return choose(pick % 8 === 0 ? this.owners : current, pick >> 3);
  }

  underLease({ agent, epoch }, notes = []) {
    return { agent, epoch, from: this.run.agents.get(agent).entries, notes };
  }
}
