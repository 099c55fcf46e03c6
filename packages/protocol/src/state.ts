import type { Budgets, Hold, Membership } from "./budgets.ts";
import type { AgentRole, ContextSetting, ContextSettings } from "./context.ts";
import type { ContextState } from "./context-state.ts";
import type { Allowance, Brief, DelegationOutcome, Report } from "./delegation.ts";
import type { Candidate, Ending, Post, Stop } from "./events.ts";
import type { FileRef } from "./files.ts";
import type { Failure, Model } from "./model.ts";
import type { Nanos, Tokens } from "./money.ts";
import type { JsonSchema, Verdict } from "./output.ts";
import type { OutsideCall, OutsideState } from "./outside-state.ts";
import type { Limits, Plan } from "./plan.ts";
import type { ReuseState } from "./scripts.ts";
import type { SummaryOrder } from "./summarizing.ts";

export const ROOT_AGENT = "parent";

export interface Ledger {
  spent: Nanos;
  unconfirmed: Nanos;
  reserved: Nanos;
}

/** A request to a provider that has not been settled. */
export interface Attempt {
  agent: Agent;
  at: number;
  nanos: Nanos;
  bytes: number;
  cap: number;
  /** The step that it is for, and how often the agent's context had been cut by then. */
  step: number;
  cuts: number;
  summary: SummaryOrder | undefined;
  hold: Hold | undefined;
  phase: "reserved" | "unconfirmed";
}

export interface Agent {
  id: string;
  parent: Agent | undefined;
  children: Agent[];
  pool: string | undefined;
  model: Model;
  tools: string[];
  skills: string[];
  /** Ceilings on its own steps, its family's money and the run's active time. */
  ceiling: Allowance;
  /** Time that it was allowed, which counts only from when a holder takes it up. */
  timeToStartMs: number | undefined;
  schema: JsonSchema | undefined;

  /** "idle" is parked, or part of a run that has stopped. */
  phase: "idle" | "queued" | "held" | "finished";
  /** When it, or its candidate, last joined a queue; and when it was last claimed. */
  queuedAt: number;
  claimedAt: number;
  /** Rises with each claim, and fences earlier holders. */
  epoch: number;
  claim: { holder: string; ticket: string } | undefined;
  /** How many requests the present holder has reserved for. */
  attempts: number;
  /** Holders lost since it last got anywhere. */
  takeovers: number;
  /** Set until the model has been told. */
  brief: Brief | undefined;
  /** The start of its latest brief. */
  task: string;
  item: string | undefined;
  /** What the validator has found wrong with its submits. */
  refusals: Set<string>;
  /** The parent's call that it works for. */
  key: string | undefined;
  outcome: Pick<Report, "status" | "summary" | "byHost"> | "cancelled" | undefined;

  workspace: Map<string, FileRef>;
  /** The paths that it started with, and those that it has written since. */
  given: string[];
  written: Set<string>;

  /** The length of its transcript, and the journal messages that hold it. */
  entries: number;
  sheets: number[];
  steps: number;
  /** The tools that its last reply called and that have not been answered. */
  openCalls: string[];
  /** What its last reply's calls have set going, by key. Undefined while a worker is at it. */
  delegations: Map<string, DelegationOutcome | undefined>;
  candidates: Map<string, Candidate>;
  verdicts: Map<string, Verdict>;
  outside: Map<string, OutsideCall>;

  own: Ledger;
  /** With all its descendants. The root's is the run's. */
  family: Ledger;
  tokens: Tokens;
  /** The last request that the provider measured: its size, and the tokens in it and in its reply. */
  measured: { bytes: number; input: number; output: number } | undefined;
  context: ContextState;
  /** Since its last reply. */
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
  batch: Membership | undefined;
  budgets: Budgets;
  voidedHolds: Set<string>;
  reuse: ReuseState;
  outside: OutsideState;
  startedAt: number;
  updatedAt: number;
  /** When a run that had never stopped would have started. */
  clockStart: number;
  /** Since when it has been waiting for another run's script. */
  pausedAt: number | undefined;
  ended: { ending: Ending; activeMs: number } | undefined;
  stopping: Stop | undefined;
  committing: boolean;
  unstaffed: Post[];
  failedSubmits: number;
  agents: Map<string, Agent>;
  attempts: Map<string, Attempt>;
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

export const roleOf = (agent: Agent): AgentRole => (agent.parent ? "worker" : "parent");

export const contextOf = (run: Run, agent: Agent): ContextSetting => run.context[roleOf(agent)];

/** The model that an agent's call goes to. */
export function modelOf(run: Run, agent: Agent, isSummary: unknown): Model {
  return (isSummary ? run.plan.lineup.summarizers?.[roleOf(agent)] : undefined) ?? agent.model;
}

export const activeMs = (run: Run, now: number): number =>
  run.ended?.activeMs ?? Math.max(0, (run.pausedAt ?? now) - run.clockStart);

export const committed = ({ spent, unconfirmed, reserved }: Ledger): Nanos => spent + unconfirmed + reserved;

export const stepLimit = (run: Run, agent: Agent): number =>
  Math.min(run.limits.steps, agent.ceiling.steps ?? Infinity);

export const isWaiting = (agent: Agent): boolean =>
  agent.candidates.size > 0 ||
  agent.outside.values().some(({ result }) => result === undefined) ||
  agent.delegations.values().some((outcome) => outcome === undefined);
