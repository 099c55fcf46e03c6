import { z } from "zod";
import { Config } from "../config/config.ts";
import { Membership } from "../stored/budgets.ts";
import { Caller } from "../stored/caller.ts";
import { ContextSetting, ContextSettings } from "../stored/context.ts";
import { Wait, WaitResult } from "../stored/coordination.ts";
import { Brief, Delegation, DelegationOutcome, Refused, Report } from "../stored/delegation.ts";
import { Note, SummaryOrder, Told } from "../stored/entries.ts";
import { Candidate } from "../stored/events.ts";
import { ExternalRequest, ExternalResult, MadeCall, Response } from "../stored/external.ts";
import { FileChanges, FileList, FileRef } from "../stored/files.ts";
import { ImageTotals } from "../stored/images.ts";
import { Labels } from "../stored/labels.ts";
import { Model, ModelOutcome } from "../stored/model.ts";
import { ModelAssignments, ModelChoice } from "../stored/model-assignments.ts";
import { Nanos } from "../stored/money.ts";
import { Grade, JsonSchema, Output, Verdict } from "../stored/output.ts";
import { Limits, Plan, Replay, ResolvedTask, RunId, Skill } from "../stored/plan.ts";
import { AgentRole } from "../stored/roles.ts";
import { Round, Rows, RowsExamination, Tally } from "../stored/rows.ts";

const agent = z.string();
const key = z.string();

/** Items of the work queues. They are hints: the guard says whether there is still anything to do. */
export const QueuedAgent = z.object({ run: z.string(), agent });
export type QueuedAgent = z.infer<typeof QueuedAgent>;
export const QueuedCandidate = QueuedAgent.extend({ key });
export type QueuedCandidate = z.infer<typeof QueuedCandidate>;

/**
 * Identifies an agent's lease by its epoch, and adds `notes` to the transcript at position `from`. Notes that are sent
 * twice are added once.
 */
const underLease = { agent, epoch: z.int(), from: z.int(), notes: z.array(Note) };

/** How one of an agent's requests to its model ended. */
const AttemptResult = z.object({ attempt: z.int(), outcome: ModelOutcome, offRecording: z.boolean() });
export type AttemptResult = z.infer<typeof AttemptResult>;

const Rules = z.object({ text: z.string().optional(), revision: z.int() });
export type Rules = z.infer<typeof Rules>;

/** `path` is where the output is among the judge's files. */
const Rubric = z.object({ criteria: z.array(z.string()), path: z.string() });
export type Rubric = z.infer<typeof Rubric>;

/**
 * The answer to a claim. Together with the commits whose sequences are in `sheets`, it is all that a process needs to
 * run the agent.
 */
export const Assignment = z.object({
  epoch: z.int(),
  /** An older guard sends none, so read it with `roleIn`. */
  role: AgentRole.optional(),
  model: Model,
  cap: z.int(),
  tools: z.array(z.string()),
  skills: z.array(Skill.omit({ files: true })),
  steps: z.int(),
  /** The least money that the agent or any of its ancestors has left. */
  nanosLeft: Nanos,
  rules: Rules,
  context: ContextSetting,
  /** The model that writes the agent's summaries. */
  summarizer: Model,
  overflowed: z.boolean(),
  /** The agent is to be given a new system text and new tools. */
  needsPrompt: z.boolean().optional(),
  /** The agent's latest workers, and how many workers it has had. */
  workers: z.object({ total: z.int(), latest: z.array(z.object({ id: agent, status: z.string(), task: z.string() })) }),
  brief: Brief.optional(),
  /** How the first tier of a cascade fared. Present until the parent has been told. */
  forerunner: DelegationOutcome.optional(),
  /** Why a review refused a saved script's output. */
  scriptRefusal: z.array(z.string()).optional(),
  /** What a judge is to decide. */
  rubric: Rubric.optional(),
  schema: JsonSchema.optional(),
  workspace: FileList,
  written: z.array(z.string()),
  sheets: z.array(z.int()),
  plan: Plan.omit({ inputs: true, memories: true, skills: true, rules: true }),
  /** The run's inputs, if its output is changes to them. */
  inputs: FileList.optional(),
  /** Absent for the root agent. */
  pool: z.string().optional(),
});
export type Assignment = z.infer<typeof Assignment>;

/** What the validator is to judge. With no `candidate`, it tries the saved scripts. */
export const Examination = z.object({
  candidate: Candidate.optional(),
  output: Output,
  inputs: FileList,
  ...Plan.pick({ mounts: true, sandboxMs: true }).shape,
  /** The run under whose id the hidden checks are stored, if that is another run. */
  hiddenIn: z.string().optional(),
  /** The calls of all the run's agents, in order, if a check takes their results as sources. */
  toolCalls: z.array(MadeCall).optional(),
  /** The candidate has passed already, and an earlier validator may have saved it. */
  committing: z.boolean(),
  /** Together with the candidate's hash, this identifies one save of the candidate. */
  receipt: z.string(),
  /** With no `candidate`, the validator checks the last round and plans the next. */
  rows: RowsExamination.optional(),
  /** A script sees `skills` beside the inputs. */
  reuse: z.object({ name: z.string(), tried: z.array(z.string()), skills: FileList }).optional(),
});
export type Examination = z.infer<typeof Examination>;

/** The sender no longer has the agent's lease: the agent is parked, finished, stopped or taken over. */
const Halt = z.literal("halt");
const Done = z.literal("done");

/**
 * Every command that the guard takes, with its sender and its answer. Any command may be sent again if its answer is
 * lost. The bus lets each sender publish only its own commands.
 */
export const COMMANDS = {
  start: {
    sender: "client",
    command: z.object({
      job: ResolvedTask,
      labels: Labels,
      /** Used only by a guard that has no config of its own. */
      config: Config,
      configFile: z.string().optional(),
      choice: ModelChoice,
      replay: Replay.extend({ lineup: ModelAssignments, seed: Rows.shape.seed }).optional(),
      caller: Caller.optional(),
      batch: Membership.optional(),
      stepwise: z.boolean().optional(),
      /** The run to go on from. With a `step` this is a fork, and without one a follow-up. */
      from: z.object({ run: RunId, step: z.int().nonnegative().optional(), text: z.string().optional() }).optional(),
      /** The warnings from loading the task. */
      warnings: z.array(z.string()).optional(),
    }),
    answer: Done,
  },
  /** The user's policies are read again, so a policy that stopped the run can be mended. */
  resume: {
    sender: "client",
    command: z.object({
      limits: Limits,
      config: Config,
      configFile: z.string().optional(),
      context: ContextSettings.optional(),
      choice: ModelChoice.optional(),
      caller: Caller.optional(),
      batch: Membership.optional(),
    }),
    answer: Done,
  },
  reanchor: { sender: "client", command: z.object({ rules: z.string().optional() }), answer: Done },
  interrupt: {
    sender: "client",
    command: z.object({ detail: z.string() }),
    answer: z.enum(["done", "committing"]),
  },
  cancel: { sender: "client", command: z.object({}), answer: z.enum(["done", "committing"]) },
  /**
   * Answers an item of the inbox, and resumes a run that was waiting or interrupted. `ticket` is the response's id,
   * which tells a repeat from a second person's response.
   */
  respond: {
    sender: "client",
    command: z.object({ item: z.int(), response: Response, ticket: z.string() }),
    answer: Done,
  },
  /** A person's message to the run's parent. `ticket` is the message's id, which makes the command safe to repeat. */
  tell: { sender: "client", command: z.object({ text: z.string(), by: z.string(), ticket: z.string() }), answer: Done },
  /** Deletes a run with its files. Unless `compact` is false, the guard then frees the disk of all deleted files. */
  remove: {
    sender: "client",
    command: z.object({ compact: z.boolean().optional() }),
    answer: z.enum(["done", "running"]),
  },

  /**
   * Takes an agent's lease. `holder` is the process and `ticket` the lease's id. Unless the sender sets `insist`, the guard
   * may offer an agent of another run that has a better right to the slot.
   */
  claim: {
    sender: "agent",
    command: z.object({ agent, holder: z.string(), ticket: z.string(), insist: z.boolean() }),
    answer: z.union([Halt, Assignment, z.object({ instead: QueuedAgent })]),
  },
  /**
   * Reserves money for one request. `landing` is the result of the previous attempt, which is recorded first. `advice`
   * ends the request, and is journalled only if the request goes out. After the answer `restate`, the sender tells the
   * model the new rules and asks again. After `unread`, it adds that note and asks again.
   */
  reserve: {
    sender: "agent",
    command: z.object({
      ...underLease,
      attempt: z.int(),
      bytes: z.int(),
      images: ImageTotals.optional(),
      cap: z.int(),
      request: z.string(),
      landing: AttemptResult.optional(),
      advice: z.string().optional(),
      summary: SummaryOrder.optional(),
    }),
    answer: z.union([
      Halt,
      z.object({ nanosLeft: Nanos }),
      z.object({ waitMs: z.number() }),
      z.object({ restate: Rules }),
      z.object({ unread: Told }),
    ]),
  },
  record: {
    sender: "agent",
    command: AttemptResult.extend({ agent, epoch: z.int() }),
    answer: z.union([Halt, z.object({ cap: z.int(), nanosLeft: Nanos })]),
  },
  /** Parks the agent until every worker has reported. The next owner of its lease asks again, and gets the outcomes. */
  delegate: {
    sender: "agent",
    command: z.object({
      ...underLease,
      delegations: z.array(z.tuple([key, Delegation])),
      /**
       * The cell that delegates, and how many calls it has made before these. If the cell is being run again and asks
       * for something else than it did, nothing starts and the answer is "diverged".
       */
      cell: z.object({ key, earlier: z.int() }).optional(),
    }),
    answer: z.union([Halt, z.literal("diverged"), z.array(z.union([DelegationOutcome, z.array(DelegationOutcome)]))]),
  },
  /** Parks the agent until its wait is over. With no `workers`, it waits for all whose reports it has not had. */
  wait: {
    sender: "agent",
    command: z.object({ ...underLease, key, ...Wait.shape }),
    answer: z.union([Halt, Refused, WaitResult]),
  },
  message: {
    sender: "agent",
    command: z.object({ ...underLease, key, to: z.string(), text: z.string() }),
    answer: z.union([Halt, Refused, Done]),
  },
  /** Parks the agent until the validator's verdict. A `problem` is a submit that failed before it reached the validator. */
  judge: {
    sender: "agent",
    command: z.object({ ...underLease, key, candidate: z.union([Candidate, z.object({ problem: z.string() })]) }),
    answer: z.union([Halt, z.object({ verdict: Verdict, repairsLeft: z.int() })]),
  },
  /** Requests an external call, and parks the agent until the guard or a person has carried it out. */
  reach: {
    sender: "agent",
    command: z.object({ ...underLease, key, request: ExternalRequest }),
    answer: z.union([Halt, ExternalResult]),
  },
  /** Saves a call's changes under `memory/`. The answer has what the workspace must hold instead, and why. */
  remember: {
    sender: "agent",
    command: z.object({ ...underLease, changes: FileChanges }),
    answer: z.union([Halt, z.object({ changes: FileChanges, notices: z.array(z.string()) })]),
  },
  /** Gives up an agent's lease, and says why. */
  leave: {
    sender: "agent",
    command: z.object({
      ...underLease,
      exit: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("report"), report: Report }),
        z.object({ kind: z.literal("answer"), answer: z.string() }),
        z.object({ kind: z.literal("verdict"), criteria: z.array(Grade) }),
        z.object({ kind: z.literal("rows"), file: FileRef }),
        z.object({ kind: z.literal("stuck"), detail: z.string() }),
        z.object({ kind: z.literal("repeating"), detail: z.string() }),
        z.object({ kind: z.literal("policy"), detail: z.string() }),
        z.object({ kind: z.literal("crash"), detail: z.string() }),
        z.object({ kind: z.literal("drain") }),
      ]),
    }),
    answer: Halt,
  },
  /** The sender no longer has the lease `ticket`. If the journal says otherwise, the agent is taken over. */
  drop: { sender: "agent", command: z.object({ agent, ticket: z.string() }), answer: Done },

  examine: {
    sender: "validator",
    command: z.object({ agent, key }),
    answer: z.union([Halt, Examination]),
  },
  /**
   * Asks to save a candidate that has passed. A candidate with a review still to come is sent there instead. `found` is
   * a saved script's output, of which the guard has not heard before.
   */
  commit: {
    sender: "validator",
    command: z.object({
      agent,
      key,
      found: z.object({ script: z.string(), candidate: Candidate, blanks: z.array(z.string()).optional() }).optional(),
    }),
    answer: z.union([Halt, z.literal("go")]),
  },
  rule: {
    sender: "validator",
    command: z.object({
      agent,
      key,
      verdict: Verdict,
      script: z.object({ problem: z.string().optional() }).optional(),
      /** The file that the validator made from the candidate's records, which is accepted in the candidate's place. */
      workbook: FileRef.optional(),
    }),
    answer: Done,
  },
  /** Gives the account of a round, and what follows: another round, the joined table, or why there can be none. */
  tally: {
    sender: "validator",
    command: Tally.extend({
      key,
      next: z.union([z.object({ round: Round }), z.object({ table: FileRef }), z.object({ refusal: z.string() })]),
    }),
    answer: Done,
  },
  miss: {
    sender: "validator",
    command: z.object({ tried: z.array(z.string()), problems: z.array(z.string()) }),
    answer: Done,
  },
} as const;

export type CommandName = keyof typeof COMMANDS;
export type Command<Name extends CommandName> = z.infer<(typeof COMMANDS)[Name]["command"]>;
export type Answer<Name extends CommandName> = z.infer<(typeof COMMANDS)[Name]["answer"]>;
export type UnderLease = Pick<Command<"reserve">, keyof typeof underLease>;

/** One run's share of one pool: how many slots it has, when it last got a slot, and some of its queued agents. */
export const PoolShare = z.object({
  run: z.string(),
  pool: z.string(),
  held: z.int(),
  servedAt: z.number(),
  agents: z.array(agent),
});
export type PoolShare = z.infer<typeof PoolShare>;

/** What each guard tells the others, several times a second. `cooldowns` are milliseconds left, by account. */
export const Heartbeat = z.object({
  guard: z.string(),
  leaving: z.boolean(),
  cooldowns: z.array(z.tuple([z.string(), z.number()])),
  waiting: z.array(PoolShare),
  /** The lease owners that this guard pings, and that answer. */
  vouched: z.array(z.string()).optional(),
});
export type Heartbeat = z.infer<typeof Heartbeat>;
