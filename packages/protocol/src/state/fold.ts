import { UNCUT } from "../stored/context.ts";
import type { Report } from "../stored/delegation.ts";
import { isEntry } from "../stored/entries.ts";
import { type Commit, type Event, type EventOf, isFinal } from "../stored/events.ts";
import { applyChanges } from "../stored/files.ts";
import { billableBytes } from "../stored/images.ts";
import { withNewModels } from "../stored/model-assignments.ts";
import { inputTokens, type Nanos, noTokens, Tokens } from "../stored/money.ts";
import { ownsGoal, roleIn } from "../stored/roles.ts";
import { MEMORY_FOLDER } from "../stored/tools.ts";
import { clip } from "../text.ts";
import { foldBranched, foldKeptCall } from "./branch-state.ts";
import { shareOf } from "./cascade.ts";
import { newContextState, noteCacheUse, noteEdit, noteReanchor, noteRules } from "./context-state.ts";
import { dropWait, foldCoordination, handOverFiles, reportedFiles } from "./coordination-state.ts";
import { foldExternal, newExternalState, withdrawCalls } from "./external-state.ts";
import { billOf, noteSwitch, summarizerIn } from "./model-state.ts";
import { foldReuse } from "./reuse-state.ts";
import { startReview } from "./review-state.ts";
import { foldRows, newRowsState } from "./rows-state.ts";
import {
  type Agent,
  type Attempt,
  activeMs,
  agentOf,
  committed,
  type Ledger,
  lineage,
  modelOf,
  type Run,
} from "./state.ts";
import { isOutage } from "./summarizing.ts";

const TASK_GIST_MAX = 100;

const CANCELLED: Report = {
  status: "partial",
  summary: "It was still at work when your earlier work ended, so it was stopped.",
  byHost: true,
  files: [],
  facts: [],
};

/** Folds one commit into a run, in place. The first commit creates the run. */
export function foldCommit(id: string, before: Run | undefined, commit: Commit, sequence: number): Run {
  let run = before;
  for (const event of commit.events) run = fold(id, run, event, commit.at);
  if (!run) throw new Error(`The journal of run ${id} opens with an empty message.`);
  indexCommit(run, commit, sequence);
  return run;
}

/** Notes which transcripts a commit adds to, so that a transcript can be read without scanning the run's journal. */
export function indexCommit(run: Run, commit: Commit, sequence: number): void {
  const ids = new Set(commit.events.flatMap((event) => (isEntry(event) ? event.agent : [])));
  for (const id of ids) agentOf(run, id).commits.push(sequence);
}

export function fold(id: string, run: Run | undefined, event: Event, at: number): Run {
  if (event.type === "run.started") return newRun(id, event, at);
  if (!run) throw new Error(`The journal of run ${id} opens with ${event.type}.`);
  run.updatedAt = at;
  switch (event.type) {
    case "run.branched":
      foldBranched(run, event);
      break;
    case "call.kept":
      foldKeptCall(run, event);
      break;
    case "run.stopping":
      run.stopping = event.stop;
      break;
    case "run.ended":
      run.ended = { ending: event.ending, activeMs: event.activeMs };
      run.stopping = undefined;
      run.missingServices = [];
      for (const agent of run.agents.values()) {
        if (agent.phase === "queued") agent.phase = "idle";
        if (isFinal(event.ending)) withdrawCalls(run, agent);
      }
      break;
    case "run.unstaffed":
      run.missingServices = event.posts;
      break;
    case "run.resumed":
      run.clockStart = at - activeMs(run, at);
      // After a stop for money the failures are kept, since the stopped call may have been a retry that still needs its
      // larger cap.
      if (run.ended?.ending.status !== "stopped" || run.ended.ending.reason !== "usd")
        run.agents.forEach(forgetSetbacks);
      for (const agent of run.agents.values()) agent.passedOver = [];
      if (event.models) run.plan = { ...run.plan, lineup: withNewModels(run.plan.lineup, event.models) };
      run.ended = undefined;
      run.limits = event.limits;
      run.context = event.context ?? run.context;
      run.caller = event.caller ?? run.caller;
      run.batch = event.batch ?? run.batch;
      run.budgets = event.budgets ?? run.budgets;
      run.pausedAt = undefined;
      break;
    case "run.reanchored":
      noteReanchor(run, event.rules);
      break;
    case "hold.voided":
      run.voidedReservations.add(event.hold);
      break;
    case "reuse.queued":
    case "reuse.missed":
    case "reuse.forgone":
    case "reuse.passed":
    case "reuse.refused":
      foldReuse(run, event, at);
      break;
    case "rows.queued":
    case "rows.checked":
    case "rows.asked":
      foldRows(run, event);
      break;
    case "script.judged":
      run.reuse.problem = event.problem;
      break;
    case "agent.created":
      addAgent(run, event);
      break;
    default:
      foldAgent(run, agentOf(run, event.agent), event, at);
  }
  return run;
}

type AgentEvent = Exclude<Extract<Event, { agent: string }>, { type: "agent.created" | "call.kept" }>;

function foldAgent(run: Run, agent: Agent, event: AgentEvent, at: number): void {
  if (isEntry(event)) agent.entries++;
  switch (event.type) {
    case "agent.briefed":
      brief(agent, event);
      if (agent.role === "row") run.rows.started++;
      break;
    case "delegation.refused":
      agent.delegations.set(event.key, { refused: event.refused });
      break;
    case "agent.queued":
      agent.phase = "queued";
      agent.queuedAt = at;
      break;
    case "agent.claimed":
      agent.phase = "leased";
      agent.claimedAt = at;
      agent.epoch = event.epoch;
      agent.attempts = 0;
      if (agent.timeToStartMs !== undefined) agent.ceiling.timeMs = activeMs(run, at) + agent.timeToStartMs;
      agent.timeToStartMs = undefined;
      agent.lease = { owner: event.holder, id: event.ticket };
      break;
    case "agent.released":
      agent.phase = "idle";
      agent.lease = undefined;
      if (event.why === "lost") agent.takeovers++;
      break;
    case "agent.reported":
      report(run, agent, event);
      break;
    case "rows.answered":
      foldRows(run, event);
      parentOf(agent).delegations.delete(agent.key ?? "");
      finish(run, agent, { status: "file" in event.result ? "done" : "partial", summary: "" });
      agent.workspace.clear();
      break;
    case "agent.cancelled":
      finish(run, agent, "cancelled");
      // A parent that goes on, as in a follow-up, may still wait for this worker.
      agent.reported = { worker: agent.id, report: CANCELLED, steps: agent.steps, nanos: agent.family.spent };
      break;
    case "message.sent":
    case "wait.started":
    case "wait.ended":
      foldCoordination(run, agent, event);
      break;

    case "agent.prompted":
      noteRules(run, agent, event);
      agent.needsPrompt = false;
      break;
    case "agent.advised":
      break;
    case "context.edited":
      noteEdit(agent, event);
      applyChanges(agent.workspace, event.changes);
      break;
    case "context.summarized":
      agent.context.summaries++;
      agent.context.summaryProblem = event.problem ?? agent.context.summaryProblem;
      agent.failures = agent.failures.filter((kind) => !isOutage(kind));
      break;
    case "memory.saved":
      run.memoryConflicts.push(...event.conflicts);
      break;
    case "agent.told":
      noteRules(run, agent, event);
      if (event.briefed) agent.brief = undefined;
      agent.unread.splice(0, event.messages ?? 0);
      break;
    case "model.replied":
      agent.steps++;
      agent.entriesAtReply = agent.entries;
      billOf(agent, agent.model).steps++;
      agent.openCalls = event.reply.calls.map((call) => call.name);
      agent.delegations.clear();
      agent.verdicts.clear();
      agent.external.clear();
      forgetSetbacks(agent);
      break;
    case "tool.answered":
      agent.openCalls.shift();
      applyChanges(agent.workspace, event.changes);
      for (const [path, ref] of event.changes) agent.written[ref ? "add" : "delete"](path);
      break;

    case "attempt.reserved":
      open(run, agent, event, at);
      break;
    case "attempt.unconfirmed":
    case "attempt.settled":
      close(run, event);
      break;
    case "model.failed":
      agent.failures.push(event.failure.kind);
      agent.retryAt = event.retryAt ?? 0;
      agent.context.overflowed ||= event.failure.kind === "overflow";
      break;
    case "model.switched":
      noteSwitch(run, agent, event);
      break;
    case "recording.left":
      agent.leftRecordingAt = event.step;
      break;

    case "call.requested":
    case "call.reviewed":
    case "call.started":
    case "call.lost":
    case "call.finished":
    case "person.asked":
    case "person.responded":
      foldExternal(run, agent, event, at);
      break;

    case "candidate.queued":
      agent.candidates.set(event.key, event.candidate);
      agent.queuedAt = at;
      break;
    case "candidate.examined":
      break;
    case "candidate.committing":
      run.committing = true;
      break;
    case "candidate.judged":
      judge(run, agent, event);
      break;
    case "review.started":
      startReview(run, agent, event);
      break;
    case "review.graded":
      finish(run, agent, { status: "done", summary: "" });
      break;
    default:
      event satisfies never;
  }
}

function newRun(id: string, { plan }: EventOf<"run.started">, at: number): Run {
  return {
    id,
    plan,
    limits: plan.limits,
    context: plan.context ?? UNCUT,
    rules: { text: plan.rules, revision: 0 },
    memoryConflicts: [],
    firstParentModel: plan.lineup.parent,
    fallbacks: new Map(),
    batch: plan.batch,
    caller: plan.caller,
    budgets: plan.budgets ?? {},
    voidedReservations: new Set(),
    reuse: { phase: "over", tried: [], problem: undefined },
    rows: newRowsState(),
    external: newExternalState(),
    startedAt: at,
    updatedAt: at,
    clockStart: at,
    pausedAt: undefined,
    ended: undefined,
    stopping: undefined,
    committing: false,
    missingServices: [],
    failedSubmits: 0,
    keptWorkers: 0,
    agents: new Map(),
    attempts: new Map(),
    waiters: new Set(),
    messageIds: new Set(),
    llmCalls: 0,
  };
}

function addAgent(run: Run, event: EventOf<"agent.created">): void {
  const { lineup, inputs, goal, memories = [], skills = [] } = run.plan;
  const parent = event.parent === undefined ? undefined : agentOf(run, event.parent);
  const skillFiles = skills.flatMap(({ name, files }) => (event.skills?.includes(name) ? files : []));
  const role = roleIn(event);
  const workspace = new Map([...skillFiles, ...(parent ? [] : inputs), ...(ownsGoal(role) ? memories : [])]);
  const agent: Agent = {
    id: event.agent,
    role,
    parent,
    children: [],
    pool: event.pool,
    model: lineup.pools.find((pool) => pool.name === event.pool)?.model ?? lineup.parent,
    summarizer: summarizerIn(run.plan, { role }),
    formerModels: [],
    passedOver: [],
    tools: event.tools,
    skills: event.skills ?? [],
    ceiling: {},
    timeToStartMs: undefined,
    schema: undefined,
    rubric: undefined,
    phase: "idle",
    queuedAt: 0,
    claimedAt: 0,
    epoch: 0,
    lease: undefined,
    attempts: 0,
    takeovers: 0,
    brief: parent ? undefined : { task: goal },
    task: "",
    item: undefined,
    refusals: new Set(),
    key: undefined,
    outcome: undefined,
    workspace,
    given: parent ? [] : inputs.map(([path]) => path),
    written: new Set(),
    entries: 0,
    commits: [],
    entriesAtReply: 0,
    steps: 0,
    keptSteps: 0,
    needsPrompt: false,
    openCalls: [],
    delegations: new Map(),
    candidates: new Map(),
    verdicts: new Map(),
    review: undefined,
    external: new Map(),
    sent: new Set(),
    waits: new Map(),
    wait: undefined,
    unread: [],
    isOutstanding: false,
    isStopped: false,
    reported: undefined,
    isForCode: false,
    own: { spent: 0, unconfirmed: 0, reserved: 0 },
    family: { spent: 0, unconfirmed: 0, reserved: 0 },
    tokens: noTokens(),
    bills: new Map(),
    measured: undefined,
    context: newContextState(),
    failures: [],
    retryAt: 0,
    leftRecordingAt: undefined,
  };
  run.agents.set(agent.id, agent);
  parent?.children.push(agent);
  if (role === "llm") run.llmCalls++;
}

/** An allowance counts from now, so a worker that is sent back gets it on top of what it has used. */
function brief(agent: Agent, { key, brief, allowance }: EventOf<"agent.briefed">): void {
  const parent = parentOf(agent);
  const cellFiles = new Map(brief.cellFiles);
  for (const path of brief.files ?? (agent.key === undefined ? parent.given : [])) {
    const ref = cellFiles.get(path) ?? parent.workspace.get(path);
    if (!ref) continue;
    if (!agent.workspace.has(path)) agent.given.push(path);
    agent.workspace.set(path, ref);
  }
  const from = (used: number, more: number | undefined): number | undefined =>
    more === undefined ? undefined : used + more;
  agent.ceiling = {
    nanos: from(committed(agent.family), allowance.nanos),
    steps: from(agent.steps, allowance.steps),
  };
  agent.timeToStartMs = allowance.timeMs;
  agent.phase = "idle";
  agent.outcome = undefined;
  agent.key = key;
  agent.brief = brief;
  agent.task = clip(brief.task, TASK_GIST_MAX);
  agent.item = brief.item;
  agent.schema = brief.schema ?? agent.schema;
  forgetSetbacks(agent);
  agent.isOutstanding = brief.background ?? false;
  agent.isForCode = brief.cellFiles !== undefined;
  agent.isStopped = false;
  agent.reported = undefined;
  parent.delegations.set(key, brief.background ? { started: agent.id } : undefined);
}

function report(run: Run, agent: Agent, { report }: EventOf<"agent.reported">): void {
  const parent = parentOf(agent);
  finish(run, agent, { status: report.status, summary: report.byHost ? report.summary : "", byHost: report.byHost });
  const { id: worker, steps, family, item } = agent;
  agent.reported = { worker, report, steps, nanos: family.spent, item };
  // The parent of a background worker may be at work, and its files must not change under it.
  if (agent.isOutstanding) return;
  // A cell that is run again must start with the same files.
  if (agent.isForCode) agent.reported.files = reportedFiles(agent);
  else handOverFiles(agent, parent);
  parent.delegations.set(agent.key ?? "", agent.reported);
  if (agent.role === "first-tier") handOver(run, agent, parent);
}

/**
 * Passes a cascade from its first tier to the parent. The first tier's last failed submit costs no repair, and the
 * parent inherits its memory files.
 */
function handOver(run: Run, firstTier: Agent, parent: Agent): void {
  run.failedSubmits = Math.min(run.failedSubmits, shareOf(run.plan).repairs);
  if (run.plan.memory === undefined) return;
  for (const path of [...parent.workspace.keys(), ...firstTier.workspace.keys()]) {
    if (path.startsWith(MEMORY_FOLDER)) applyChanges(parent.workspace, [[path, firstTier.workspace.get(path) ?? null]]);
  }
}

function finish(run: Run, agent: Agent, outcome: Agent["outcome"]): void {
  withdrawCalls(run, agent);
  dropWait(run, agent);
  agent.phase = "finished";
  agent.outcome = outcome;
  agent.delegations.clear();
  agent.candidates.clear();
}

function open(run: Run, agent: Agent, event: EventOf<"attempt.reserved">, at: number): void {
  const { nanos, cap, summary, hold: budgetReservation } = event;
  const { cuts, rules } = agent.context;
  const model = modelOf(agent, summary);
  run.attempts.set(event.attempt, {
    agent,
    model,
    at,
    nanos,
    bytes: billableBytes(event),
    cap,
    step: agent.steps + 1,
    cuts,
    summary,
    budgetReservation,
    phase: "reserved",
  });
  agent.attempts++;
  addTo({ agent, model }, "reserved", nanos);
  if (!summary) rules.inLastRequest = rules.inSystem || rules.restated;
}

function close(run: Run, event: EventOf<"attempt.settled" | "attempt.unconfirmed">): void {
  const attempt = run.attempts.get(event.attempt);
  if (!attempt) throw new Error(`Run ${run.id} has no open attempt ${event.attempt}.`);
  const { agent } = attempt;
  addTo(attempt, attempt.phase, -attempt.nanos);
  if (event.type === "attempt.unconfirmed") {
    attempt.phase = "unconfirmed";
    addTo(attempt, "unconfirmed", attempt.nanos);
    return;
  }
  run.attempts.delete(event.attempt);
  addTo(attempt, "spent", event.nanos);
  if (!event.usage) return;
  for (const { tokens } of [agent, billOf(agent, attempt.model)])
    for (const kind of Tokens.keyof().options) tokens[kind] += event.usage[kind];
  // A summary, another model's request or a request from before a cut says nothing of the context as it is now.
  if (attempt.summary || attempt.model !== agent.model || attempt.cuts < agent.context.cuts) return;
  agent.measured = { bytes: attempt.bytes, input: inputTokens(event.usage), output: event.usage.output };
  if (attempt.phase === "reserved") noteCacheUse(attempt, event.usage);
}

function judge(run: Run, agent: Agent, { key, mode, verdict }: EventOf<"candidate.judged">): void {
  if (mode === "submit") {
    run.committing = false;
    if (verdict.kind === "failed") {
      run.failedSubmits++;
      for (const problem of verdict.problems) agent.refusals.add(problem);
    }
    // The candidate stays queued, and the validator tries it again when the run is resumed.
    if (verdict.kind === "broken") return;
    agent.review = undefined;
  }
  agent.candidates.delete(key);
  agent.verdicts.set(key, verdict);
}

function addTo({ agent, model }: Pick<Attempt, "agent" | "model">, column: keyof Ledger, nanos: Nanos): void {
  billOf(agent, model)[column] += nanos;
  agent.own[column] += nanos;
  for (const { family } of lineage(agent)) family[column] += nanos;
}

function forgetSetbacks(agent: Agent): void {
  agent.failures = [];
  agent.retryAt = 0;
  agent.passedOver = agent.passedOver.filter(({ cause }) => cause === "request");
  agent.takeovers = 0;
  agent.context.overflowed = false;
}

function parentOf(agent: Agent): Agent {
  if (!agent.parent) throw new Error(`${agent.id} is not a worker.`);
  return agent.parent;
}
