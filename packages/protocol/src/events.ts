import { z } from "zod";
import { Budgets, Hold, Membership } from "./budgets.ts";
import { ContextSettings } from "./context.ts";
import { Allowance, Brief, Report } from "./delegation.ts";
import { Edited } from "./edit.ts";
import { FileRef } from "./files.ts";
import { Failure } from "./model.ts";
import { Nanos, Usage } from "./money.ts";
import { Emptiness, JsonSchema, Verdict } from "./output.ts";
import { Asking, OutsideRequest, OutsideResult, Response } from "./outside.ts";
import { Limits, Plan } from "./plan.ts";
import { Summarized, SummaryOrder } from "./summarizing.ts";
import { Advised, Answered, Prompted, Replied, Told } from "./transcript.ts";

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
  Emptiness.extend({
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

/** A file put before the validator: to accept it, or only to say what the visible checks or `schema` make of it. */
export const Candidate = z.object({
  mode: z.enum(["submit", "check"]),
  path: z.string(),
  file: FileRef,
  schema: JsonSchema.optional(),
  /** The model's caveat, for the user. */
  note: z.string().optional(),
  /** What made it, to be kept for later runs. */
  script: z.object({ path: z.string(), file: FileRef }).optional(),
});
export type Candidate = z.infer<typeof Candidate>;

export const Post = z.object({ service: z.enum(["parent", "worker", "validator"]), pool: z.string().optional() });
export type Post = z.infer<typeof Post>;

const agent = z.string();
/** One HTTP request to a provider: agent, epoch and a count. */
const attempt = z.string();
/** One call of a reply: step and position. */
const key = z.string();
const names = z.array(z.string());
/** It concerns a summary, and so the model that writes those. */
const summary = z.literal(true).optional();
/** The one that it ends. */
const hold = Hold.optional();

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

export const Event = z.discriminatedUnion("type", [
  event("run.started", { plan: Plan }),
  /** No new call goes out, and the run stops once those in flight have landed. */
  event("run.stopping", { stop: Stop }),
  event("run.ended", { ending: Ending, activeMs: z.number() }),
  /** The services that it waits for and that no process runs. An empty list says that there are none any more. */
  event("run.unstaffed", { posts: z.array(Post) }),
  event("run.resumed", {
    limits: Limits,
    context: ContextSettings.optional(),
    batch: Membership.optional(),
    budgets: Budgets.optional(),
  }),
  /** Every agent is told these rules before its next request. */
  event("run.reanchored", { rules: z.string().optional() }),
  /** No request may be made on this hold, so it can be given back. */
  event("hold.voided", { hold: z.string() }),

  /** The validator is to try the saved scripts. */
  event("reuse.queued", {}),
  event("reuse.missed", { tried: names, problems: names }),
  /** A model goes to work, while other runs of that name wait for its script. */
  event("reuse.forgone", {}),
  /** Its output is being saved, as after `candidate.committing`. `blanks` are fields that it found no value for. */
  event("reuse.passed", { script: z.string(), candidate: Candidate, blanks: names.optional() }),
  event("script.judged", { problem: z.string().optional() }),

  event("agent.created", {
    agent,
    parent: agent.optional(),
    pool: z.string().optional(),
    tools: names,
    skills: names.optional(),
  }),
  /** Sets a new or finished worker to work, for its parent's call `key`. */
  event("agent.briefed", { agent, key, brief: Brief, allowance: Allowance }),
  event("delegation.refused", { agent, key, refused: z.string() }),
  event("agent.queued", { agent, pool: z.string().optional() }),
  event("agent.claimed", { agent, epoch: z.int(), holder: z.string(), ticket: z.string() }),
  /** Its holder is fenced off. "parked" waits for workers or a verdict; "lost" is a takeover. */
  event("agent.released", {
    agent,
    holder: z.string(),
    ticket: z.string(),
    why: z.enum(["parked", "drained", "lost", "ended"]),
  }),
  event("agent.reported", { agent, report: Report }),
  event("agent.cancelled", { agent }),

  Prompted.extend({ agent }),
  Told.extend({ agent }),
  Replied.extend({ agent }),
  Answered.extend({ agent }),
  Advised.extend({ agent }),
  Edited.extend({ agent }),
  Summarized.extend({ agent }),
  /** Each conflict says what another writer had changed, and where this run's version was kept. */
  event("memory.saved", { agent, paths: names, conflicts: names }),

  /** `request` is the hash of the body that is sent. */
  event("attempt.reserved", {
    agent,
    attempt,
    nanos: Nanos,
    bytes: z.int(),
    cap: z.int(),
    request: z.string(),
    summary: SummaryOrder.optional(),
    hold: Hold.optional(),
  }),
  /** Without `usage`, the provider charged nothing. A `late` one had been unconfirmed. */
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
  /** What it cost is not known, so it stays on the bill at its reservation. It can still be settled. */
  event("attempt.unconfirmed", { agent, attempt, nanos: Nanos, summary, hold }),
  event("model.failed", { agent, failure: Failure, retryAt: z.number().optional(), summary }),
  event("recording.left", { agent, step: z.int() }),

  event("call.requested", { agent, key, request: OutsideRequest }),
  /** These are the arguments that an approval binds, and that the tool gets. */
  event("call.reviewed", { agent, key, arguments: z.unknown() }),
  event("call.started", { agent, key, guard: z.string(), ticket: z.string() }),
  /** Nobody knows whether it took effect. Only an idempotent call is made `again`. */
  event("call.lost", { agent, key, detail: z.string(), again: z.boolean() }),
  event("call.finished", { agent, key, result: OutsideResult }),
  event("person.asked", { agent, key, item: z.int(), asking: Asking }),
  event("person.responded", { agent, key, item: z.int(), response: Response, ticket: z.string() }),

  event("candidate.queued", { agent, key, candidate: Candidate }),
  event("candidate.examined", { agent, key }),
  /** The validator is saving it. From here on a cancel or a stop comes too late. */
  event("candidate.committing", { agent, key }),
  event("candidate.judged", { agent, key, mode: Candidate.shape.mode, verdict: Verdict }),
]);
export type Event = z.infer<typeof Event>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** A sheet is one message of a run's journal: events that were appended together, at `at` (epoch milliseconds). */
export const Sheet = z.object({ version: z.literal(1), at: z.number(), events: z.array(Event) });
export type Sheet = z.infer<typeof Sheet>;
