// `wait` and `stop`, with which an agent gets the reports of its background workers.
import { type Agent, type Answer, type Command, type Run, type Wait, workersOf } from "@errand/protocol";
import type { Decision } from "./decision.ts";
import { noSuchWorker } from "./delegation.ts";
import { admit } from "./leases.ts";
import { requeue, stopIfAsked, wake } from "./lifecycle.ts";
import { canMove, endWait } from "./waits.ts";

/** The agent is parked even if the reports are there already, so that its next lease starts with the workers' files. */
export function* wait(run: Run, { key, until, workers, ...command }: Command<"wait">): Decision<Answer<"wait">> {
  const agent = yield* admit(run, command, until === "stop" ? "stop" : "wait");
  if (!agent) return "halt";
  const known = agent.waits.get(key);
  if (known) return known;
  const unknown = workers.find((id) => !workersOf(agent).some((worker) => worker.id === id));
  if (unknown !== undefined) return { refused: noSuchWorker(agent, unknown) };
  const awaited = awaitedBy(agent, { until, workers });
  if (awaited.length === 0 && (!agent.parent || until === "stop"))
    return { refused: "There is nothing to wait for: you have had the report of every background worker." };

  yield { type: "wait.started", agent: agent.id, key, wait: { until, workers: awaited.map(({ id }) => id) } };
  for (const worker of awaited) yield* stopIfAsked(run, worker);
  yield* requeue(run, agent);
  return "halt";
}

/** A report that the agent has had does not count as the first of several. */
function awaitedBy(agent: Agent, { until, workers }: Wait): Agent[] {
  const named = workersOf(agent).filter(({ id }) => workers.length === 0 || workers.includes(id));
  const outstanding = named.filter(({ isOutstanding }) => isOutstanding);
  return workers.length === 0 || (until === "any" && outstanding.length > 0) ? outstanding : named;
}

/** Wakes every agent that is in a `wait`, if nothing is left that could end any of the waits. */
export function* breakDeadlock(run: Run): Decision {
  if (run.ended || run.waiters.size === 0 || run.external.open.size > 0 || canMove(run)) return;
  for (const agent of [...run.waiters].filter(({ wait }) => wait?.until !== "stop")) {
    yield* endWait(run, agent, "deadlock");
    yield* wake(run, agent);
  }
}
