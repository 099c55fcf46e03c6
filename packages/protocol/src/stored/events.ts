import { z } from "zod";
import { BudgetReservation, Budgets, Membership } from "./budgets.ts";
import { Caller } from "./caller.ts";
import { ContextSettings } from "./context.ts";
import { Message, Wait, WaitCause } from "./coordination.ts";
import { Allowance, Brief, Report } from "./delegation.ts";
import { Advised, Answered, Edited, Prompted, Replied, Summarized, SummaryOrder, Switched, Told } from "./entries.ts";
import { Asking, ExternalResult, OpenRequest, Response } from "./external.ts";
import { FileList, FileRef } from "./files.ts";
import { ImageTotals } from "./images.ts";
import { Failure } from "./model.ts";
import { NewModels } from "./model-assignments.ts";
import { Nanos, Usage } from "./money.ts";
import { Findings, Grade, JsonSchema, Verdict } from "./output.ts";
import { Limits, Plan } from "./plan.ts";
import { AgentRole } from "./roles.ts";
import { ChunkResult, Round, Tally } from "./rows.ts";

export const StopReason = z.enum([
  "usd",
  "budget",
  "steps",
  "time",
  "provider",
  "validator",
  "policy",
  "interrupted",
  "repeating",
]);
export type StopReason = z.infer<typeof StopReason>;

/** `detail` is a sentence for the user. `nextCallNanos` is the reservation that did not fit. */
export const Stop = z.object({ reason: StopReason, detail: z.string(), nextCallNanos: Nanos.optional() });
export type Stop = z.infer<typeof Stop>;

export const Ending = z.discriminatedUnion("status", [
  Findings.extend({
    status: z.literal("accepted"),
    file: FileRef,
    records: z.int().nullable(),
    note: z.string().optional(),
    reused: z.boolean().optional(),
  }),
  z.object({ status: z.literal("unchecked"), answer: z.string() }),
  Stop.extend({ status: z.literal("stopped") }),
  /** Nothing can move until a person responds. */
  z.object({ status: z.literal("waiting") }),
  z.object({ status: z.enum(["rejected", "failed", "cancelled"]), reason: z.string(), detail: z.string() }),
]);
export type Ending = z.infer<typeof Ending>;

export const isFinal = ({ status }: Pick<Ending, "status">): boolean =>
  !["stopped", "rejected", "waiting"].includes(status);

/**
 * A file for the validator. A "submit" asks for acceptance, and a "check" only asks what the visible checks or `schema`
 * make of the file.
 */
export const Candidate = z.object({
  mode: z.enum(["submit", "check"]),
  path: z.string(),
  file: FileRef,
  schema: JsonSchema.optional(),
  /** The model's caveat, for the user. */
  note: z.string().optional(),
  /** The script that made the file, to be kept for later runs. */
  script: z.object({ path: z.string(), file: FileRef }).optional(),
});
export type Candidate = z.infer<typeof Candidate>;

export const RequiredService = z.object({
  service: z.enum(["parent", "worker", "validator"]),
  pool: z.string().optional(),
});
export type RequiredService = z.infer<typeof RequiredService>;

const agent = z.string();
/** One HTTP request to a provider: agent, epoch and a count. */
const attempt = z.string();
/** One call of a reply: step and position. */
const key = z.string();
const names = z.array(z.string());
/** The attempt was for a summary, so it went to the summarizer's model. */
const summary = z.literal(true).optional();
/** The reservation in the shared budgets that this event ends. */
const hold = BudgetReservation.optional();

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

export const Event = z.discriminatedUnion("type", [
  event("run.started", { plan: Plan }),
  /**
   * Ends the events that a follow-up or a fork has kept from another run, and says how its parent goes on. `measured` is
   * the parent's last request, if the next request extends it.
   */
  event("run.branched", {
    workspace: FileList,
    written: names,
    brief: Brief.optional(),
    needsPrompt: z.boolean(),
    measured: z.object({ bytes: z.number(), input: z.int(), output: z.int() }).optional(),
  }),
  /** No new call goes out, and the run stops once the calls in flight have finished. */
  event("run.stopping", { stop: Stop }),
  /** `forRemoval` marks the cancellation of a run that had ended, and is about to be deleted. */
  event("run.ended", { ending: Ending, activeMs: z.number(), forRemoval: z.literal(true).optional() }),
  /**
   * `posts` are the services that the run waits for and that no process runs. An empty list says that none is missing
   * any more.
   */
  event("run.unstaffed", { posts: z.array(RequiredService) }),
  event("run.resumed", {
    limits: Limits,
    context: ContextSettings.optional(),
    caller: Caller.optional(),
    batch: Membership.optional(),
    budgets: Budgets.optional(),
    models: NewModels.optional(),
  }),
  /** Every agent is told these rules before its next request. */
  event("run.reanchored", { rules: z.string().optional() }),
  /** No request may be made under this budget reservation, so its money can be given back. */
  event("hold.voided", { hold: z.string() }),

  /** The validator is to try the saved scripts. */
  event("reuse.queued", {}),
  event("reuse.missed", { tried: names, problems: names }),
  /** A model goes to work, while other runs with the same `reuse` name wait for its script. */
  event("reuse.forgone", {}),
  /**
   * A saved script's output is being saved, as after `candidate.committing`, unless it must be reviewed first. `blanks`
   * are the fields that the script found no value for.
   */
  event("reuse.passed", { script: z.string(), candidate: Candidate, blanks: names.optional() }),
  /** A review has refused the saved script's output, so a model goes to work. No repair is used. */
  event("reuse.refused", { problems: names }),
  event("script.judged", { problem: z.string().optional() }),

  /** The validator is to check the last round of a task's `rows`, if there is one, and to plan the next. */
  event("rows.queued", { key }),
  event("rows.checked", Tally.shape),
  event("rows.asked", { round: Round }),
  /** An agent has finished. `chunk` is the index of its chunk in the round. */
  event("rows.answered", { agent, chunk: z.int(), result: ChunkResult }),

  event("agent.created", {
    agent,
    /** Absent in old journals, so read it with `roleIn`. */
    role: AgentRole.optional(),
    parent: agent.optional(),
    pool: z.string().optional(),
    tools: names,
    skills: names.optional(),
  }),
  /** Sets a new or finished worker to work, for its parent's call `key`. */
  event("agent.briefed", { agent, key, brief: Brief, allowance: Allowance }),
  event("delegation.refused", { agent, key, refused: z.string() }),
  event("agent.queued", { agent, pool: z.string().optional() }),
  /** A process has taken the agent's lease. `holder` is the process, and `ticket` is the lease's id. */
  event("agent.claimed", { agent, epoch: z.int(), holder: z.string(), ticket: z.string() }),
  /**
   * The agent's lease has ended. "parked" means that the agent waits for workers, a verdict or an external call, and
   * "lost" is a takeover.
   */
  event("agent.released", {
    agent,
    holder: z.string(),
    ticket: z.string(),
    why: z.enum(["parked", "drained", "switched", "lost", "ended"]),
  }),
  event("agent.reported", { agent, report: Report }),
  event("agent.cancelled", { agent }),

  /** `agent` is the recipient. `key` is the sender's call, or the id of a person's message. */
  event("message.sent", { agent, key, message: Message }),
  event("wait.started", { agent, key, wait: Wait }),
  /** The agent gets the reports and files of the `finished` workers. */
  event("wait.ended", { agent, key, cause: WaitCause, finished: names, running: names }),

  Prompted.extend({ agent }),
  Told.extend({ agent }),
  Replied.extend({ agent }),
  Answered.extend({ agent }),
  Advised.extend({ agent }),
  Edited.extend({ agent }),
  Summarized.extend({ agent }),
  Switched.extend({ agent }),
  /** Each conflict says what another writer had changed, and where this run's version was kept. */
  event("memory.saved", { agent, paths: names, conflicts: names }),

  /** `request` is the hash of the body that is sent. */
  event("attempt.reserved", {
    agent,
    attempt,
    nanos: Nanos,
    bytes: z.int(),
    images: ImageTotals.optional(),
    cap: z.int(),
    request: z.string(),
    summary: SummaryOrder.optional(),
    hold: BudgetReservation.optional(),
  }),
  /** Without `usage`, the provider charged nothing. A `late` attempt had been unconfirmed. */
  event("attempt.settled", {
    agent,
    attempt,
    nanos: Nanos,
    ms: z.number(),
    usage: Usage.optional(),
    summary,
    hold,
    late: z.boolean().optional(),
  }),
  /** The attempt's cost is not known, so its reservation stays on the bill. The attempt can still be settled later. */
  event("attempt.unconfirmed", { agent, attempt, nanos: Nanos, summary, hold }),
  event("model.failed", {
    agent,
    attempt: attempt.optional(),
    failure: Failure,
    retryAt: z.number().optional(),
    summary,
  }),
  event("recording.left", { agent, step: z.int() }),

  event("call.requested", { agent, key, request: OpenRequest }),
  /** These are the arguments that an approval binds, and that the tool gets. */
  event("call.reviewed", { agent, key, arguments: z.unknown() }),
  event("call.started", { agent, key, guard: z.string(), ticket: z.string() }),
  /** Nobody knows whether the call took effect. Only an idempotent call is made `again`. */
  event("call.lost", { agent, key, detail: z.string(), again: z.boolean() }),
  event("call.finished", { agent, key, result: ExternalResult }),
  /** A call that was made in the run that this one goes on from. */
  event("call.kept", { agent, key, request: OpenRequest, starts: z.int(), result: ExternalResult.optional() }),
  event("person.asked", { agent, key, item: z.int(), asking: Asking }),
  event("person.responded", { agent, key, item: z.int(), response: Response, ticket: z.string() }),

  event("candidate.queued", { agent, key, candidate: Candidate }),
  event("candidate.examined", { agent, key }),
  /** The validator is saving the candidate. From here on, a cancel or a stop comes too late. */
  event("candidate.committing", { agent, key }),
  event("candidate.judged", { agent, key, mode: Candidate.shape.mode, verdict: Verdict }),

  /**
   * A candidate that passed the exact checks leaves the validator for a judge or a person. `index` counts in the order
   * of `reviewsOf`. After its last review, the candidate is queued again.
   */
  event("review.started", { agent, key, candidate: Candidate, index: z.int(), judge: agent.optional() }),
  /** A judge's last word, with a grade for each criterion. */
  event("review.graded", { agent, criteria: z.array(Grade) }),
]);
export type Event = z.infer<typeof Event>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** A commit is one message of a run's journal: events that were appended together, at `at` (epoch milliseconds). */
export const Commit = z.object({ version: z.literal(1), at: z.number(), events: z.array(Event) });
export type Commit = z.infer<typeof Commit>;
