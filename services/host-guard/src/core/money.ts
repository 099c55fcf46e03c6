import {
  type Agent,
  type Answer,
  type Attempt,
  agentOf,
  type BudgetReservation,
  billableBytes,
  type Charge,
  type Command,
  committed,
  costOfCall,
  count,
  lineage,
  type Model,
  modelName,
  modelOf,
  type Nanos,
  ROOT_AGENT,
  type Run,
  repliedWith,
  type Stop,
  stepLimit,
  summarizedBy,
  usd,
  worstCostOfCall,
} from "@errand/protocol";
import { keepTime } from "./control.ts";
import { type Decision, Forbidden } from "./decision.ts";
import { delivery } from "./delivery.ts";
import { chooseModel, type OutageOf } from "./fallback.ts";
import { admit, limitOf, nanosLeft, ownsLease } from "./leases.ts";
import { finishWindingDown, halt, hasCallInFlight, windDown } from "./lifecycle.ts";
import { fail, outputCap } from "./retries.ts";

/** Providers add tokens of their own: a chat template, and a preamble on how to call tools. */
const FIRST_REQUEST_SLACK = 1024;
const LATER_REQUEST_SLACK = 128;
/** How soon an agent asks again while it waits for its siblings' calls to finish. */
const ASK_AGAIN_MS = 50;

/** Whether the limits that a run shares with others have room for a request that its own limits allow. */
export type Funder = (
  nanos: Nanos,
  model: Model,
) => { reservation: BudgetReservation | undefined } | { stop: Stop } | { later: true };

const attemptId = ({ agent, epoch, attempt }: Pick<Command<"record">, "agent" | "epoch" | "attempt">): string =>
  `${agent}/${epoch}/${attempt}`;

/**
 * An upper bound on a request's input tokens. No tokenizer makes more than one token of a byte, so each byte that the
 * provider has not measured counts as a token. An image counts by its pixels, and not by its base64.
 */
function inputBound({ measured, context }: Agent, command: Command<"reserve">): number {
  const bytes = billableBytes(command);
  const afresh = bytes + FIRST_REQUEST_SLACK;
  if (!measured || command.summary) return afresh;
  const grown = measured.input + measured.output + Math.max(0, bytes - measured.bytes) + LATER_REQUEST_SLACK;
  return context.cuts > (context.lastRequest?.cuts ?? 0) ? Math.min(afresh, grown) : grown;
}

/** Lets one HTTP attempt go out only if every limit above the agent holds even at its greatest cost. */
export function* reserve(
  run: Run,
  command: Command<"reserve">,
  now: number,
  cooldownMs = 0,
  fund: Funder = () => ({ reservation: undefined }),
  outageOf: OutageOf = () => undefined,
): Decision<Answer<"reserve">> {
  if (command.landing) yield* record(run, { ...command.landing, agent: command.agent, epoch: command.epoch }, now);
  const agent = yield* admit(run, command);
  if (!agent) return "halt";
  const attempt = attemptId(command);
  const go = { nanosLeft: nanosLeft(run, agent) };
  if (command.attempt <= agent.attempts) return run.attempts.get(attempt)?.phase === "reserved" ? go : "halt";
  if (command.attempt > agent.attempts + 1) throw new Forbidden(`The attempts of ${agent.id} are out of order.`);

  yield* keepTime(run, now, lineage(agent).reverse());
  if (agent.phase !== "leased") return "halt";
  const steps = stepLimit(run, agent);
  if (agent.steps >= steps) {
    yield* halt(
      run,
      agent,
      { reason: "steps", detail: `${agent.id} reached its limit of ${count(steps - agent.keptSteps, "step")}.` },
      now,
    );
    return "halt";
  }
  // A background worker must not stop the run while its output is being saved.
  if (run.stopping || run.committing) return { waitMs: ASK_AGAIN_MS };
  yield* chooseModel(run, agent, command.summary, outageOf);
  if (!agent.lease) return "halt";
  const waitMs = Math.max(agent.retryAt - now, cooldownMs);
  if (waitMs > 0) return { waitMs };

  const { bytes, images, cap, request, summary, advice } = command;
  if (!summary && agent.context.rules.heard < run.rules.revision) return { restate: run.rules };
  if (!summary && agent.unread.length > 0) return { unread: delivery(agent) };
  const model = modelOf(agent, summary);
  const nanos = worstCostOfCall(model, inputBound(agent, command), cap, now);
  for (const payer of lineage(agent)) {
    const limit = limitOf(run, payer);
    const left = limit - committed(payer.family);
    if (nanos <= left) continue;
    if (hasCallInFlight(run, payer)) return { waitMs: ASK_AGAIN_MS };
    const owner = payer.parent ? `${payer.id}'s` : "the run's";
    const detail = `${agent.id}'s next call could cost ${usd(nanos)}, and ${usd(Math.max(0, left))} of ${owner} ${usd(limit)} is left.`;
    yield* halt(run, payer.parent ? agent : payer, { reason: "usd", detail, nextCallNanos: nanos }, now);
    return "halt";
  }
  const funding = fund(nanos, model);
  if ("stop" in funding) yield* windDown(run, funding.stop, now);
  if (!("reservation" in funding)) return agent.phase === "leased" ? { waitMs: ASK_AGAIN_MS } : "halt";
  if (advice) yield { type: "agent.advised", agent: agent.id, text: advice };
  yield {
    type: "attempt.reserved",
    agent: agent.id,
    attempt,
    nanos,
    bytes,
    images,
    cap,
    request,
    summary,
    hold: funding.reservation,
  };
  return go;
}

/** Bills an attempt, whoever has the agent's lease by now. The reply is kept only if the sender still has the lease. */
export function* record(run: Run, command: Command<"record">, now: number): Decision<Answer<"record">> {
  const agent = agentOf(run, command.agent);
  const id = attemptId(command);
  const attempt = run.attempts.get(id);
  if (attempt) {
    // An attempt that is still reserved was made under the present lease, and this is the first record of it.
    const isNews = attempt.phase === "reserved";
    const overrun = yield* settle(run, id, attempt, command.outcome.charge, now);
    if (isNews) yield* keep(run, attempt, command, now);
    if (overrun && !run.ended && !run.committing) yield* windDown(run, overrun, now);
    yield* finishWindingDown(run, now);
  }
  return ownsLease(agent, command.epoch) ? { cap: outputCap(agent), nanosLeft: nanosLeft(run, agent) } : "halt";
}

function* keep(run: Run, attempt: Attempt, command: Command<"record">, now: number): Decision {
  const [{ agent, summary }, { outcome, offRecording }] = [attempt, command];
  if (offRecording && agent.leftRecordingAt === undefined) {
    yield { type: "recording.left", agent: agent.id, step: agent.steps + 1 };
  }
  const summarized = summary && summarizedBy(outcome, summary);
  if (summarized) yield { ...summarized, agent: agent.id };
  else if ("reply" in outcome) yield { ...repliedWith(outcome), agent: agent.id };
  else yield* fail(run, attemptId(command), attempt, outcome.failure, now);
}

/** @returns why the run must stop, if the provider charged more than can be reserved for */
function* settle(run: Run, id: string, attempt: Attempt, charge: Charge, now: number): Decision<Stop | undefined> {
  const { agent, model, nanos: reserved, cap } = attempt;
  const summary = attempt.summary && true;
  const late = attempt.phase === "unconfirmed" || undefined;
  const hold = late ? undefined : attempt.budgetReservation;
  if (charge === "unknown") {
    if (!late) yield { type: "attempt.unconfirmed", agent: agent.id, attempt: id, nanos: reserved, summary, hold };
    return undefined;
  }
  const usage = charge === "none" ? undefined : charge;
  const nanos = usage ? costOfCall(model, usage, attempt.at, now) : 0;
  yield {
    type: "attempt.settled",
    agent: agent.id,
    attempt: id,
    nanos,
    ms: now - attempt.at,
    usage,
    summary,
    hold,
    late,
  };

  if (!usage || nanos <= reserved) return undefined;
  const passedLimit = committed(agentOf(run, ROOT_AGENT).family) > run.limits.nanos;
  if (!passedLimit && usage.output <= cap) return undefined;
  const cause = usage.output > cap ? ` It wrote ${count(usage.output, "token")} under a cap of ${cap}.` : "";
  const detail = `${modelName(model)} charged ${usd(nanos)} for a call that had ${usd(reserved)} reserved.${cause}`;
  return { reason: passedLimit ? "usd" : "provider", detail };
}
