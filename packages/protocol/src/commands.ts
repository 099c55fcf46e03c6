import { z } from "zod";
import { Membership } from "./budgets.ts";
import { Config, ModelChoice } from "./config.ts";
import { ContextSetting, ContextSettings } from "./context.ts";
import { Brief, Delegation, DelegationOutcome, Report } from "./delegation.ts";
import { Candidate } from "./events.ts";
import { FileChanges, FileList } from "./files.ts";
import { Labels } from "./labels.ts";
import { Lineup } from "./lineup.ts";
import { Model, Outcome } from "./model.ts";
import { Nanos } from "./money.ts";
import { JsonSchema, Output, Verdict } from "./output.ts";
import { OutsideRequest, OutsideResult, Response } from "./outside.ts";
import { Job, Limits, Plan, Replay, Skill } from "./plan.ts";
import { SummaryOrder } from "./summarizing.ts";
import { Note } from "./transcript.ts";

const agent = z.string();
const key = z.string();

/** Items of the work queues. They are hints: the guard says whether there is still anything to do. */
export const QueuedAgent = z.object({ run: z.string(), agent });
export type QueuedAgent = z.infer<typeof QueuedAgent>;
export const QueuedCandidate = QueuedAgent.extend({ key });
export type QueuedCandidate = z.infer<typeof QueuedCandidate>;

/** A holder's claim, and what it adds to the transcript from position `from`. Sending it twice adds it once. */
const holding = { agent, epoch: z.int(), from: z.int(), notes: z.array(Note) };

/** How one of a holder's requests ended. */
const Landing = z.object({ attempt: z.int(), outcome: Outcome, offRecording: z.boolean() });
export type Landing = z.infer<typeof Landing>;

const Rules = z.object({ text: z.string().optional(), revision: z.int() });
export type Rules = z.infer<typeof Rules>;

/** What a claim hands over. With the journal messages in `sheets`, it is all that a holder needs. */
export const Assignment = z.object({
  epoch: z.int(),
  model: Model,
  cap: z.int(),
  tools: z.array(z.string()),
  skills: z.array(Skill.omit({ files: true })),
  steps: z.int(),
  /** The least that it or any ancestor has left. */
  nanosLeft: Nanos,
  rules: Rules,
  context: ContextSetting,
  /** Who writes its summaries. */
  summarizer: Model,
  overflowed: z.boolean(),
  /** Its latest workers, and how many it has had. */
  workers: z.object({ total: z.int(), latest: z.array(z.object({ id: agent, status: z.string(), task: z.string() })) }),
  brief: Brief.optional(),
  /** How the cheap model of a cascade fared, until the parent has been told. */
  forerunner: DelegationOutcome.optional(),
  schema: JsonSchema.optional(),
  workspace: FileList,
  written: z.array(z.string()),
  sheets: z.array(z.int()),
  plan: Plan.omit({ inputs: true, memories: true, skills: true, rules: true }),
  /** The run's, when its output is the changes to them. */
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
  /** The candidate has passed already, and an earlier validator may have saved it. */
  committing: z.boolean(),
  /** With the candidate's hash, this names one saving of it. */
  receipt: z.string(),
  /** A script sees `skills` beside the inputs. */
  reuse: z.object({ name: z.string(), tried: z.array(z.string()), skills: FileList }).optional(),
});
export type Examination = z.infer<typeof Examination>;

/** The agent is no longer this holder's: parked, finished, stopped or taken over. */
const Halt = z.literal("halt");
const Done = z.literal("done");

/**
 * Everything that the guard can be asked, by whom, and how it answers. Each may be sent again when its answer is lost.
 * The bus lets each sender publish only its own.
 */
export const COMMANDS = {
  start: {
    sender: "client",
    command: z.object({
      job: Job,
      labels: Labels,
      /** Used only by a guard that has no config of its own. */
      config: Config,
      configFile: z.string().optional(),
      choice: ModelChoice,
      replay: Replay.extend({ lineup: Lineup }).optional(),
      batch: Membership.optional(),
      stepwise: z.boolean().optional(),
      /** From loading the task. */
      warnings: z.array(z.string()).optional(),
    }),
    answer: Done,
  },
  /** The user's policies are read again, so one that stopped the run can be mended. */
  resume: {
    sender: "client",
    command: z.object({
      limits: Limits,
      config: Config,
      configFile: z.string().optional(),
      context: ContextSettings.optional(),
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
  /** A run that was waiting, or was interrupted, goes on. The `ticket` tells a repeat from a second person's word. */
  respond: {
    sender: "client",
    command: z.object({ item: z.int(), response: Response, ticket: z.string() }),
    answer: Done,
  },
  /** Deletes a run with its files. Unless `compact` is false, the guard then frees the disk of all deleted files. */
  remove: {
    sender: "client",
    command: z.object({ compact: z.boolean().optional() }),
    answer: z.enum(["done", "running"]),
  },

  /** Unless the holder insists, it may be sent to an agent of a run that deserves its slot more. */
  claim: {
    sender: "agent",
    command: z.object({ agent, holder: z.string(), ticket: z.string(), insist: z.boolean() }),
    answer: z.union([Halt, Assignment, z.object({ instead: QueuedAgent })]),
  },
  /**
   * With a `landing`, it first does what `record` does. `advice` ends the request, and is journalled only if that goes
   * out. A holder that is told to `restate` the rules does so, and asks again.
   */
  reserve: {
    sender: "agent",
    command: z.object({
      ...holding,
      attempt: z.int(),
      bytes: z.int(),
      cap: z.int(),
      request: z.string(),
      landing: Landing.optional(),
      advice: z.string().optional(),
      summary: SummaryOrder.optional(),
    }),
    answer: z.union([
      Halt,
      z.object({ nanosLeft: Nanos }),
      z.object({ waitMs: z.number() }),
      z.object({ restate: Rules }),
    ]),
  },
  record: {
    sender: "agent",
    command: Landing.extend({ agent, epoch: z.int() }),
    answer: z.union([Halt, z.object({ cap: z.int(), nanosLeft: Nanos })]),
  },
  /** Parks the agent until every worker has reported. Its next holder asks again, and gets the outcomes. */
  delegate: {
    sender: "agent",
    command: z.object({ ...holding, delegations: z.array(z.tuple([key, Delegation])) }),
    answer: z.union([Halt, z.array(z.union([DelegationOutcome, z.array(DelegationOutcome)]))]),
  },
  /** Parks likewise. A `problem` is a submit that has failed without the validator's help. */
  judge: {
    sender: "agent",
    command: z.object({ ...holding, key, candidate: z.union([Candidate, z.object({ problem: z.string() })]) }),
    answer: z.union([Halt, z.object({ verdict: Verdict, repairsLeft: z.int() })]),
  },
  /** Parks likewise, until the guard or a person has seen to it. */
  reach: {
    sender: "agent",
    command: z.object({ ...holding, key, request: OutsideRequest }),
    answer: z.union([Halt, OutsideResult]),
  },
  /** Saves a call's changes under `memory/`. The answer has what the workspace must hold instead, and why. */
  remember: {
    sender: "agent",
    command: z.object({ ...holding, changes: FileChanges }),
    answer: z.union([Halt, z.object({ changes: FileChanges, notices: z.array(z.string()) })]),
  },
  /** The holder's last word on an agent. */
  leave: {
    sender: "agent",
    command: z.object({
      ...holding,
      exit: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("report"), report: Report }),
        z.object({ kind: z.literal("answer"), answer: z.string() }),
        z.object({ kind: z.literal("stuck"), detail: z.string() }),
        z.object({ kind: z.literal("repeating"), detail: z.string() }),
        z.object({ kind: z.literal("policy"), detail: z.string() }),
        z.object({ kind: z.literal("crash"), detail: z.string() }),
        z.object({ kind: z.literal("drain") }),
      ]),
    }),
    answer: Halt,
  },

  examine: {
    sender: "validator",
    command: z.object({ agent, key }),
    answer: z.union([Halt, Examination]),
  },
  /** `found` is a saved script's output, of which the guard has not heard before. */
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
export type Holding = Pick<Command<"reserve">, keyof typeof holding>;

/** How one run fares in one pool: the slots that it has, when it last got one, and some agents that wait. */
export const Standing = z.object({
  run: z.string(),
  pool: z.string(),
  held: z.int(),
  servedAt: z.number(),
  agents: z.array(agent),
});
export type Standing = z.infer<typeof Standing>;

/** What each guard tells the others, several times a second. `cooldowns` are milliseconds left, by account. */
export const Beat = z.object({
  guard: z.string(),
  leaving: z.boolean(),
  cooldowns: z.array(z.tuple([z.string(), z.number()])),
  waiting: z.array(Standing),
});
export type Beat = z.infer<typeof Beat>;
