// A follow-up or a fork is a branch: its first commit holds copies of another run's events, up to `run.branched`.
import type { Event, EventOf } from "../stored/events.ts";
import { agentOf, ROOT_AGENT, type Run } from "./state.ts";

/** The events of a commit that happened in the run itself, without those that it kept from another run. */
export function ownEvents(events: Event[]): Event[] {
  const [first] = events;
  const branched = first?.type === "run.started" ? events.findIndex(({ type }) => type === "run.branched") : -1;
  return branched < 0 ? events : events.toSpliced(1, branched - 1);
}

export function foldBranched(run: Run, event: EventOf<"run.branched">): void {
  for (const agent of run.agents.values()) {
    agent.keptSteps = agent.steps;
    agent.delegations.clear();
    agent.bills.clear();
  }
  run.keptWorkers = run.agents.size - 1;
  const root = agentOf(run, ROOT_AGENT);
  root.workspace = new Map(event.workspace);
  root.written = new Set(event.written);
  root.brief = event.brief;
  root.measured = event.measured;
  root.needsPrompt = event.needsPrompt;
}

export function foldKeptCall(run: Run, { agent, key, request, starts, result }: EventOf<"call.kept">): void {
  const over = { phase: "finished", lease: undefined, asking: undefined } as const;
  run.external.reviewed.push({ agent: agentOf(run, agent), key, request, starts, result, ...over });
}
