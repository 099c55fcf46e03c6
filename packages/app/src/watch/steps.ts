import type { Event } from "@errand/protocol";

const OPENERS: Event["type"][] = ["agent.briefed", "agent.told", "agent.advised", "context.edited", "attempt.reserved"];

/** A step runs from its request to the results of its reply's calls. What the model is told opens the next one. */
export class StepCounter {
  private readonly agents = new Map<string, { replies: number; step: number }>();

  /** Takes a run's events in order. An event that concerns the whole run has neither agent nor step. */
  place(event: Event): { agent?: string; step?: number } {
    if (!("agent" in event) || event.agent === undefined) return {};
    const own = this.agents.get(event.agent) ?? { replies: 0, step: 1 };
    this.agents.set(event.agent, own);
    if (OPENERS.includes(event.type)) own.step = own.replies + 1;
    if (event.type === "model.replied") own.replies++;
    return { agent: event.agent, step: own.step };
  }
}
