// When a `wait` is over. The commands that start one are in coordination.ts.
import { type Agent, agentOf, type Run, type WaitCause } from "@errand/protocol";
import type { Decision } from "./decision.ts";

/** Ends an agent's wait if what it waits for has come, or else if `otherwise` gives a cause. */
export function* endWait(run: Run, agent: Agent, otherwise?: WaitCause): Decision {
  if (!agent.wait) return;
  const { key, until, workers } = agent.wait;
  const { finished = [], running = [] } = Object.groupBy(workers, (id) =>
    agentOf(run, id).phase === "finished" ? "finished" : "running",
  );
  const hasReports = finished.length > 0 && (until === "any" || running.length === 0);
  const cause = hasReports ? "reports" : until !== "stop" && agent.unread.length > 0 ? "message" : otherwise;
  if (cause) yield { type: "wait.ended", agent: agent.id, key, cause, finished, running };
}

/** Whether a process or the validator has work to do for the run. */
export const canMove = (run: Run): boolean =>
  run.agents.values().some(({ phase, candidates }) => phase === "queued" || phase === "leased" || candidates.size > 0);
