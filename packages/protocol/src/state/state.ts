import { z } from "zod";
import type { BudgetReservation, Budgets, Membership } from "../stored/budgets.ts";
import type { Caller } from "../stored/caller.ts";
import { type ContextSetting, type ContextSettings, UNCUT } from "../stored/context.ts";
import type { Message, Wait, WaitResult } from "../stored/coordination.ts";
import type { Allowance, Brief, DelegationOutcome, Report, Reported } from "../stored/delegation.ts";
import type { SummaryOrder } from "../stored/entries.ts";
import type { Candidate, Ending, RequiredService, Stop } from "../stored/events.ts";
import type { Asking, ExternalResult, OpenRequest, Response } from "../stored/external.ts";
import type { FileRef } from "../stored/files.ts";
import type { Failure, Model } from "../stored/model.ts";
import type { Nanos, Tokens } from "../stored/money.ts";
import type { JsonSchema, Verdict } from "../stored/output.ts";
import type { Limits, Plan } from "../stored/plan.ts";
import type { AgentRole, PublicRole } from "../stored/roles.ts";
import type { RowsProgress, RowsSummary } from "../stored/rows.ts";

export const ROOT_AGENT = "parent";

/** The right of one process to run an agent, or of one guard to make a call. Events store the `id` as `ticket`. */
export interface Lease {
  owner: string;
  id: string;
}

export interface Ledger {
  spent: Nanos;
  unconfirmed: Nanos;
  reserved: Nanos;
}

/** A request to a provider that has not been settled. */
export interface Attempt {
  agent: Agent;
  model: Model;
  at: number;
  nanos: Nanos;
  bytes: number;
  cap: number;
  /** The step that the request is for, and how often the agent's context had been cut by then. */
  step: number;
  cuts: number;
  summary: SummaryOrder | undefined;
  budgetReservation: BudgetReservation | undefined;
  phase: "reserved" | "unconfirmed";
}

/**
 * "trying": the validator is trying the saved scripts. "missed": none passes, and the run waits for a new script or for
 * its turn to write one. "over": a script has passed, or a model is at work.
 */
export interface ReuseState {
  phase: "trying" | "missed" | "over";
  tried: string[];
  /** Fields that the script which passed found no value for. */
  blanks?: string[];
  /** Why a review refused the output of the script that passed. */
  refusal?: string[];
  /** Why the accepted output's script was not kept. */
  problem: string | undefined;
}

/** How far the rounds of a task with `rows` have come. */
export interface RowsState extends RowsProgress {
  /** How often the validator has planned the next round, and whether it is doing so now. */
  tallies: number;
  isTallying: boolean;
  /** How many of the round's chunks have an agent. */
  started: number;
  /** The rows of the first round that have come back, until that round is checked. */
  answered: number;
  summary: RowsSummary | undefined;
}

/** An agent's request that the guard or a person must carry out. */
export interface ExternalCall {
  agent: Agent;
  key: string;
  request: OpenRequest;
  /** A "cleared" call may start. A "lost" call had started, and nobody knows how it ended. */
  phase: "requested" | "asking" | "cleared" | "started" | "lost" | "finished";
  starts: number;
  lease: Lease | undefined;
  asking: (Asking & { item: number; at: number }) | undefined;
  result: ExternalResult | undefined;
}

/** A submitted candidate, from its first review until its verdict. `index` is that of its latest review. */
export interface ReviewState {
  key: string;
  candidate: Candidate;
  index: number;
}

export interface ExternalState {
  /** The calls that are not finished. */
  open: Set<ExternalCall>;
  /** Each call to a user's tool that has passed review and was not denied. */
  reviewed: ExternalCall[];
  /** How often a person has been asked, and the response to each item that has had one. */
  items: number;
  responses: Map<number, Response & { ticket: string; at: number }>;
}

export const BreakCause = z.enum(["cut", "expiry", "unknown"]);

/** What the journal shows of one agent's context, and of the provider's cache of it. */
export interface ContextState {
  cuts: number;
  /** The policies' estimate of all that the cuts have taken out. */
  tokensCut: number;
  summaries: number;
  /** What was wrong with the last unusable summary. */
  summaryProblem: string | undefined;
  /** The provider has refused the request as too long, and nothing has been cut since. */
  overflowed: boolean;
  /**
   * `heard` is the latest revision of the rules that the agent has been told. The other fields say where the run's
   * present rules appear.
   */
  rules: { heard: number; inSystem: boolean; restated: boolean; inLastRequest: boolean };
  lastRequest: { at: number; cuts: number; input: number } | undefined;
  breaks: { step: number; cause: z.infer<typeof BreakCause>; tokens: number; nanos: Nanos }[];
}

/** What an agent has spent on one model. */
export interface ModelBill extends Ledger {
  steps: number;
  tokens: Tokens;
}

/** The models of an agent's leases before the epoch `until`. */
export interface FormerModels {
  until: number;
  model: Model;
  summarizer: Model | undefined;
}

export interface Agent {
  id: string;
  role: AgentRole;
  parent: Agent | undefined;
  children: Agent[];
  pool: string | undefined;
  /** The model that the agent calls now, which may be a fallback. */
  model: Model;
  /** Likewise for its summaries, if they have a model of their own. */
  summarizer: Model | undefined;
  formerModels: FormerModels[];
  /** The models that the agent has left: for good after a "request", and until its next reply after an "outage". */
  passedOver: { model: Model; cause: "outage" | "request" }[];
  tools: string[];
  skills: string[];
  /** Limits on the agent's own steps, on its money with that of its descendants, and on the run's active time. */
  ceiling: Allowance;
  /** The time that the agent was allowed. It starts to count only when a process claims the agent. */
  timeToStartMs: number | undefined;
  schema: JsonSchema | undefined;
  /** A judge's work: the criteria, the path of the output among its files, and the agent that submitted the output. */
  rubric: { criteria: string[]; path: string; author: string; model?: string } | undefined;

  /** An "idle" agent is parked, or part of a run that has stopped. */
  phase: "idle" | "queued" | "leased" | "finished";
  /** When the agent or its candidate last joined a queue, and when the agent was last claimed. */
  queuedAt: number;
  claimedAt: number;
  /** Rises with each claim, and fences off the owners of earlier leases. */
  epoch: number;
  lease: Lease | undefined;
  /** How many requests have been reserved for under the present lease. */
  attempts: number;
  /** How many leases have been lost since the agent's last reply. */
  takeovers: number;
  /** A brief that the model has not been told yet. */
  brief: Brief | undefined;
  /** The start of the agent's latest brief. */
  task: string;
  item: string | undefined;
  /** What the validator has found wrong with the agent's submits. */
  refusals: Set<string>;
  /** The key of the parent's call that this worker works for. */
  key: string | undefined;
  outcome: Pick<Report, "status" | "summary" | "byHost"> | "cancelled" | undefined;

  workspace: Map<string, FileRef>;
  /** The paths that the agent started with, and the paths that it has written since. */
  given: string[];
  written: Set<string>;

  /** The length of the agent's transcript, and the sequences of the commits that hold it. */
  entries: number;
  commits: number[];
  /** The length of the transcript up to and with its last reply. */
  entriesAtReply: number;
  steps: number;
  /** How many of the steps were kept from another run. They count towards no limit. */
  keptSteps: number;
  /** The system text and the tools in the transcript are those of another run's task or model. */
  needsPrompt: boolean;
  /** The tools that the last reply called and that have not been answered. */
  openCalls: string[];
  /**
   * What the last reply's calls have started, by key. A delegation's outcome is undefined until its worker has
   * reported.
   */
  delegations: Map<string, DelegationOutcome | undefined>;
  candidates: Map<string, Candidate>;
  verdicts: Map<string, Verdict>;
  review: ReviewState | undefined;
  external: Map<string, ExternalCall>;
  /**
   * The messages that the agent has sent, and its waits that are over, by key. They outlast their step, since a repeated
   * command can arrive late.
   */
  sent: Set<string>;
  waits: Map<string, WaitResult>;
  wait: (Wait & { key: string }) | undefined;
  unread: Message[];
  /** The worker is in the background, and its parent has not had its report. */
  isOutstanding: boolean;
  /** The worker's parent has asked to stop it. */
  isStopped: boolean;
  reported: Reported | undefined;
  /** The agent works for a call in its parent's code. */
  isForCode: boolean;

  own: Ledger;
  /** The money of the agent and all its descendants. For the root agent, this is the whole run's money. */
  family: Ledger;
  tokens: Tokens;
  /** By the model's name. */
  bills: Map<string, ModelBill>;
  /** The last request that the provider measured: its size, and the tokens in it and in its reply. */
  measured: { bytes: number; input: number; output: number } | undefined;
  context: ContextState;
  /** The failed attempts since the agent's last reply. */
  failures: Failure["kind"][];
  retryAt: number;
  leftRecordingAt: number | undefined;
}

/** The fold of a run's journal. It holds figures and references, not transcripts. */
export interface Run {
  id: string;
  plan: Plan;
  limits: Limits;
  context: ContextSettings;
  rules: { text: string | undefined; revision: number };
  memoryConflicts: string[];
  /** The parent's model when the run started. A resume can put another in the plan. */
  firstParentModel: Model;
  /** A sentence for each model that has stood in for another. */
  fallbacks: Map<string, string>;
  batch: Membership | undefined;
  caller: Caller | undefined;
  budgets: Budgets;
  voidedReservations: Set<string>;
  reuse: ReuseState;
  rows: RowsState;
  external: ExternalState;
  startedAt: number;
  updatedAt: number;
  /** The start time, moved later by every stop and pause. The run's active time counts from here. */
  clockStart: number;
  /** Since when the run has been waiting for another run's script. */
  pausedAt: number | undefined;
  ended: { ending: Ending; activeMs: number } | undefined;
  stopping: Stop | undefined;
  committing: boolean;
  missingServices: RequiredService[];
  failedSubmits: number;
  /** How many of the agents were kept from another run. They count towards no limit. */
  keptWorkers: number;
  agents: Map<string, Agent>;
  attempts: Map<string, Attempt>;
  /** The agents that are in a `wait`. */
  waiters: Set<Agent>;
  /** The ids of the messages that people have sent. */
  messageIds: Set<string>;
  /** How many of the agents are `llm()` calls. */
  llmCalls: number;
}

export function agentOf(run: Run, id: string): Agent {
  const agent = run.agents.get(id);
  if (!agent) throw new Error(`Run ${run.id} has no agent ${id}.`);
  return agent;
}

/** The agent, its parent, and so on up to the root. */
export function lineage(agent: Agent): Agent[] {
  return agent.parent ? [agent, ...lineage(agent.parent)] : [agent];
}

/** An agent's children, less its `llm()` calls and the judges, which hang under the root agent only so that the run pays for them. */
export const workersOf = ({ children }: Agent): Agent[] =>
  children.filter(({ role }) => role !== "judge" && role !== "llm");

export const publicRoleOf = ({ role }: Pick<Agent, "role">): PublicRole | "judge" =>
  role === "first-tier" || role === "row" || role === "llm" ? "worker" : role;

const JUDGE_CONTEXT: ContextSetting = { policy: "auto", options: {} };

export function contextOf(run: Run, agent: Agent): ContextSetting {
  const role = publicRoleOf(agent);
  // An `llm()` call or the worker of a table's chunk has one turn, so there is nothing to cut.
  if (agent.role === "llm" || (agent.role === "row" && !run.plan.rows?.shared)) return UNCUT.worker;
  return role === "judge" ? JUDGE_CONTEXT : run.context[role];
}

/** The model that an agent's next call goes to. */
export const modelOf = ({ model, summarizer }: Pick<Agent, "model" | "summarizer">, isSummary: unknown): Model =>
  (isSummary ? summarizer : undefined) ?? model;

export const activeMs = (run: Run, now: number): number =>
  run.ended?.activeMs ?? Math.max(0, (run.pausedAt ?? now) - run.clockStart);

export const committed = ({ spent, unconfirmed, reserved }: Ledger): Nanos => spent + unconfirmed + reserved;

export const stepLimit = (run: Run, agent: Agent): number =>
  Math.min(agent.keptSteps + run.limits.steps, agent.ceiling.steps ?? Infinity);

export const isWaiting = (agent: Agent): boolean =>
  agent.candidates.size > 0 ||
  agent.review !== undefined ||
  agent.wait !== undefined ||
  agent.external.values().some(({ result }) => result === undefined) ||
  agent.delegations.values().some((outcome) => outcome === undefined);
