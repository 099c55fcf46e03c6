import {
  type Agent,
  type Answer,
  activeMs,
  type Command,
  type EventOf,
  isFinal,
  type RequiredService,
  type Run,
  tallyKey,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { hasEffectInDoubt } from "./effects.ts";
import { end, finishWindingDown, halt, stop, stopIfAsked, wake, windDown } from "./lifecycle.ts";

/** Does nothing to a run that is running or final, or that would only be rejected again. */
export function* resume(run: Run, terms: Omit<EventOf<"run.resumed">, "type">): Decision<"done"> {
  if (!run.ended || isFinal(run.ended.ending) || run.failedSubmits > terms.limits.repairs) return "done";
  yield { type: "run.resumed", ...terms };
  if (run.reuse.phase !== "over") yield { type: "reuse.queued" };
  if (run.rows.isTallying) yield { type: "rows.queued", key: tallyKey(run.rows) };
  for (const agent of run.agents.values()) {
    for (const [key, candidate] of agent.candidates)
      yield { type: "candidate.queued", agent: agent.id, key, candidate };
    yield* wake(run, agent);
  }
  return "done";
}

export function* reanchor(run: Run, { rules }: Command<"reanchor">): Decision<"done"> {
  if (!run.ended || !isFinal(run.ended.ending)) yield { type: "run.reanchored", rules };
  return "done";
}

export function* interrupt(run: Run, command: Command<"interrupt">, now: number): Decision<Answer<"interrupt">> {
  if (run.committing) return "committing";
  if (!run.ended) yield* stop(run, { reason: "interrupted", detail: command.detail }, now);
  return "done";
}

/** Stops a run after a fault in the guard itself. Trying again would only repeat the fault, so the user is told. */
export function* stopOnFault(run: Run, message: string, now: number): Decision {
  if (!run.ended)
    yield* stop(run, { reason: "interrupted", detail: `The host-guard could not go on: ${message}` }, now);
}

/**
 * Recovers a run after the whole stack was down. The time since the run's last event does not count, and its leases are
 * void.
 */
export function* recover(run: Run, then: "stop" | "resume"): Decision {
  if (run.ended || run.committing) return;
  yield* stop(run, { reason: "interrupted", detail: "The stack went down while it was running." }, run.updatedAt);
  if (then === "resume") yield* resume(run, { limits: run.limits });
}

export function* cancel(run: Run, now: number, forRemoval?: true): Decision<Answer<"cancel">> {
  if (run.committing) return "committing";
  if (run.ended && isFinal(run.ended.ending)) return "done";
  yield* end(run, { status: "cancelled", reason: "cancelled", detail: "It was cancelled." }, now, forRemoval);
  return "done";
}

/** Ends the run, or a worker, whose time is up. */
export function* keepTime(run: Run, now: number, agents: Iterable<Agent> = run.agents.values()): Decision {
  if (run.ended || run.committing) return;
  const elapsedMs = activeMs(run, now);
  if (elapsedMs >= run.limits.timeMs) {
    const detail = `It reached its time limit of ${run.limits.timeMs / 1000}s.`;
    // A table has many short calls in flight, whose answers a resume would pay for again.
    return yield* (run.plan.rows ? windDown : stop)(run, { reason: "time", detail }, now);
  }
  for (const agent of agents) {
    yield* stopIfAsked(run, agent);
    // An agent whose output is under review has done its work in time.
    if (agent.review) continue;
    if (agent.phase === "finished" || elapsedMs < (agent.ceiling.timeMs ?? Infinity) || hasEffectInDoubt(run, agent))
      continue;
    yield* halt(run, agent, { reason: "time", detail: `${agent.id} reached its time limit.` }, now);
  }
  yield* finishWindingDown(run, now);
}

export function* reportMissingServices(run: Run, services: RequiredService[]): Decision {
  if (!run.ended && JSON.stringify(services) !== JSON.stringify(run.missingServices))
    yield { type: "run.unstaffed", posts: services };
}

/** The only agents that `keepTime` can end. */
export const timedAgents = (run: Run): Agent[] => [
  ...run.agents
    .values()
    .filter(({ phase, isStopped, ceiling }) => phase !== "finished" && (isStopped || ceiling.timeMs !== undefined)),
];

export function isOverdue(run: Run, now: number, timed: Agent[]): boolean {
  return !keepTime(run, now, timed).next().done;
}
