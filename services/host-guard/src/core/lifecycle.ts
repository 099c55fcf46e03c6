import {
  type Agent,
  type Asking,
  activeMs,
  agentOf,
  type ChunkResult,
  count,
  type Ending,
  type EventOf,
  isFinal,
  isWaiting,
  lineage,
  RESULTS_FOLDER,
  type Report,
  ROOT_AGENT,
  type Run,
  type Stop,
} from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { effectsOf, hasEffectInDoubt } from "./effects.ts";
import { advanceRound } from "./rounds.ts";
import { endWait } from "./waits.ts";

/** Ends an agent's lease. Any money that was reserved under the lease may have been spent, so it stays on the bill. */
export function* release(run: Run, agent: Agent, why: EventOf<"agent.released">["why"]): Decision {
  if (!agent.lease) return;
  for (const [attempt, { agent: owner, phase, nanos, summary, budgetReservation: hold }] of run.attempts) {
    if (owner !== agent || phase !== "reserved") continue;
    yield { type: "attempt.unconfirmed", agent: agent.id, attempt, nanos, summary: summary && true, hold };
  }
  yield { type: "agent.released", agent: agent.id, holder: agent.lease.owner, ticket: agent.lease.id, why };
}

/** Queues an agent if it can move. */
export function* wake(run: Run, agent: Agent): Decision {
  if (run.ended) return;
  if (run.plan.rows && !agent.parent) return yield* advanceRound(run, agent);
  yield* endWait(run, agent);
  if (run.reuse.phase !== "over" || agent.phase !== "idle" || isWaiting(agent)) return;
  yield { type: "agent.queued", agent: agent.id, pool: agent.pool };
}

/** Parks an agent, which is queued again as soon as it can move. */
export function* requeue(run: Run, agent: Agent): Decision {
  yield* release(run, agent, "parked");
  yield* wake(run, agent);
}

/** Puts an item in the inbox, for an open call. */
export function* ask(run: Run, call: { agent: string; key: string }, asking: Asking): Decision {
  yield { type: "person.asked", ...call, item: run.external.items + 1, asking };
}

export function* end(run: Run, ending: Ending, now: number, forRemoval?: true): Decision {
  const root = agentOf(run, ROOT_AGENT);
  for (const agent of run.agents.values()) yield* release(run, agent, "ended");
  if (isFinal(ending)) yield* cancelDescendants(run, root);
  yield { type: "run.ended", ending, activeMs: activeMs(run, now), ...(forRemoval && { forRemoval }) };
}

export const stop = (run: Run, why: Stop, now: number): Decision => end(run, { status: "stopped", ...why }, now);

/**
 * Stops a run without throwing away the calls that are being paid for. No new call goes out, and the run ends when the
 * last call finishes.
 */
export function* windDown(run: Run, why: Stop, now: number): Decision {
  if (!run.stopping) yield { type: "run.stopping", stop: why };
  yield* finishWindingDown(run, now);
}

export function* finishWindingDown(run: Run, now: number): Decision {
  if (run.stopping && !run.committing && !hasCallInFlight(run, agentOf(run, ROOT_AGENT))) {
    yield* stop(run, run.stopping, now);
  }
}

/** Whether the agent or any of its descendants has a request to a provider in flight. */
export function hasCallInFlight(run: Run, head: Agent): boolean {
  return run.attempts.values().some(({ agent, phase }) => phase === "reserved" && lineage(agent).includes(head));
}

export function* finishWorker(run: Run, worker: Agent, report: Report): Decision {
  yield* release(run, worker, "ended");
  yield* cancelDescendants(run, worker);
  const unread = worker.unread.filter(({ sender }) => sender === "parent").length;
  const facts = unread > 0 ? [...report.facts, `It had not read your last ${count(unread, "message")}.`] : report.facts;
  yield { type: "agent.reported", agent: worker.id, report: { ...report, facts } };
  if (worker.parent) yield* wake(run, worker.parent);
}

export function* finishChunk(run: Run, agent: Agent, result: ChunkResult): Decision {
  yield* release(run, agent, "ended");
  yield { type: "rows.answered", agent: agent.id, chunk: Number(agent.key), result };
  if (agent.parent) yield* wake(run, agent.parent);
}

/**
 * An agent can go no further. A worker's parent hears why and gets its files. The root stops the run, and so does a
 * judge, since no output may pass unjudged.
 */
export function* halt(run: Run, agent: Agent, why: Stop, now: number): Decision {
  if (agent.role === "row") return yield* finishChunk(run, agent, { problem: why.detail });
  yield* agent.parent && agent.role !== "judge" ? giveUpOn(run, agent, why.detail) : stop(run, why, now);
}

export function* giveUpOn(run: Run, agent: Agent, summary: string): Decision {
  const files = [...agent.written].filter((path) => !path.startsWith(RESULTS_FOLDER));
  yield* finishWorker(run, agent, {
    status: "partial",
    summary,
    byHost: true,
    files,
    facts: [...agent.refusals],
    effects: effectsOf(run, agent),
  });
}

/** Ends a worker that its parent has stopped, once no call to a user's tool would be cut off. */
export function* stopIfAsked(run: Run, worker: Agent): Decision {
  if (worker.isStopped && worker.phase !== "finished" && !hasEffectInDoubt(run, worker))
    yield* giveUpOn(run, worker, "It was stopped, as you asked.");
}

function* cancelDescendants(run: Run, agent: Agent): Decision {
  for (const child of agent.children) {
    if (child.phase === "finished" || child.role === "first-tier") continue;
    yield* release(run, child, "ended");
    yield* cancelDescendants(run, child);
    yield { type: "agent.cancelled", agent: child.id };
  }
}
