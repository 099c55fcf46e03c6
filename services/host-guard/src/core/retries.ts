import {
  type Agent,
  type Attempt,
  contextOf,
  count,
  type Failure,
  isOutage,
  modelName,
  type Run,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { fallBack } from "./fallback.ts";
import { halt, windDown } from "./lifecycle.ts";
import { isAboutTheChunk } from "./rounds.ts";

/** How often one step may fail in each way and be tried again. */
const RETRIES_MAX: Record<Failure["kind"], number> = {
  transient: 5,
  "rate-limit": 12,
  truncated: 3,
  malformed: 3,
  overflow: 1,
  refusal: 0,
  quota: 0,
  fatal: 0,
};
const BACKOFF_FIRST_MS = 500;
const BACKOFF_MAX_MS = 30_000;
/** If a provider asks for a longer wait than this, the run stops, and the user can resume it later. */
const RETRY_AFTER_MAX_MS = 10 * 60_000;

const OTHER_POLICIES =
  "The context policy is full, which never cuts. Set context.policy to auto, mask, summary or state.";
const STILL_TOO_LONG =
  "It was still too long after a cut. Set the model's contextWindow to what its server really has.";

const failuresLike = (agent: Agent, kind: Failure["kind"]): number => agent.failures.filter((k) => k === kind).length;

/**
 * The output cap doubles with each truncated reply of this step. It is never lowered to fit a budget, which would only
 * buy more truncated replies.
 */
export function outputCap(agent: Agent): number {
  const { maxOutputTokens, contextWindow } = agent.model;
  const room = contextWindow - (agent.measured?.input ?? 0);
  return Math.max(maxOutputTokens, Math.min(maxOutputTokens * 2 ** failuresLike(agent, "truncated"), room));
}

/** Whether any other request to the model would have failed too. */
export const isOutOfService = ({ kind, isInvalid }: Failure): boolean =>
  isOutage(kind) || (kind === "fatal" && !isInvalid);

export function* fail(run: Run, id: string, attempt: Attempt, failure: Failure, now: number): Decision {
  const { agent, model } = attempt;
  const failed = {
    type: "model.failed",
    agent: agent.id,
    attempt: id,
    failure,
    summary: attempt.summary && true,
  } as const;
  const { kind, retryAfterMs } = failure;
  const neverCuts = kind === "overflow" && contextOf(run, agent).policy === "full";
  const earlier = failuresLike(agent, kind);
  const cannotSpend = kind === "quota" || (retryAfterMs ?? 0) > RETRY_AFTER_MAX_MS;
  if (earlier < RETRIES_MAX[kind] && !cannotSpend && !neverCuts) {
    const backsOff = kind === "transient" || kind === "rate-limit";
    const backoffMs = backsOff ? Math.min(BACKOFF_FIRST_MS * 2 ** earlier, BACKOFF_MAX_MS) : 0;
    // The provider's wait is only a minimum. Without the backoff, a short wait would use up the tries in seconds.
    const waitMs = Math.max(retryAfterMs ?? 0, backoffMs);
    return yield { ...failed, retryAt: now + waitMs };
  }
  yield failed;
  const tries = earlier > 0 ? ` ${count(earlier + 1, "time")}` : "";
  const said = `failed${tries}: ${failure.message}`;
  const cause = isOutOfService(failure) ? "outage" : "request";
  if (yield* fallBack(run, agent, failed.summary, { cause, detail: said })) return;
  const fix = kind === "overflow" ? `\n${neverCuts ? OTHER_POLICIES : STILL_TOO_LONG}` : "";
  const detail = `${modelName(model)} ${said}${fix}`;
  const why = { reason: "provider", detail } as const;
  // Every other agent would fail too, so the run stops. The exception is a cascade, whose parent has another model.
  const isShared = agent.role === "row" ? !isAboutTheChunk(agent, failure) : cannotSpend && agent.role !== "first-tier";
  yield* isShared ? windDown(run, why, now) : halt(run, agent, why, now);
}
