import type { Event } from "../stored/events.ts";
import { reviewsOf } from "../stored/output.ts";
import { REUSE_KEY } from "../stored/scripts.ts";
import { activeMs, agentOf, ROOT_AGENT, type Run } from "./state.ts";

export function foldReuse(run: Run, event: Extract<Event, { type: `reuse.${string}` }>, at: number): void {
  const root = agentOf(run, ROOT_AGENT);
  run.clockStart = at - activeMs(run, at);
  run.pausedAt = event.type === "reuse.missed" ? at : undefined;
  run.reuse.phase = event.type === "reuse.queued" ? "trying" : event.type === "reuse.missed" ? "missed" : "over";
  if (event.type === "reuse.queued") root.queuedAt = at;
  if (event.type === "reuse.missed") run.reuse.tried.push(...event.tried);
  if (event.type === "reuse.passed") {
    root.candidates.set(REUSE_KEY, event.candidate);
    run.committing = reviewsOf(run.plan.output).length === 0;
    run.reuse.blanks = event.blanks;
  }
  if (event.type === "reuse.refused") {
    root.review = undefined;
    run.reuse.blanks = undefined;
    run.reuse.refusal = event.problems;
  }
}
