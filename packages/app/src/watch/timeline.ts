import type { Event } from "@errand/protocol";

/** "waiting" lasts for as long as an agent has work, and the other activities lie on top of it. */
export type Activity = "waiting" | "model" | "tool" | "validator" | "person";

/** Times are milliseconds on the run's clock, which stands still while the run does. */
export type Span = [activity: Activity, from: number, to: number, step: number];

/** What one agent spent its time on. */
export class Timeline {
  private readonly closed: Span[] = [];
  private workingSince: number | undefined;
  /** `toolMs` is the time that the tools reported. The rest of a tool's span was a wait. */
  private current: { activity: Activity; from: number; step: number; toolMs?: number } | undefined;

  add(event: Event, now: number, step: number): void {
    const begin = (activity: Activity): void => {
      this.pause(now);
      this.current = { activity, from: now, step };
    };
    switch (event.type) {
      case "agent.queued":
        this.workingSince ??= now;
        break;
      case "attempt.reserved":
        begin("model");
        break;
      case "model.replied":
      case "call.started":
        begin("tool");
        break;
      case "agent.claimed":
        // A process that claims the agent starts with the calls that were left open.
        if (this.closed.some(([activity]) => activity === "model")) begin("tool");
        break;
      case "tool.answered":
        if (this.current?.activity === "tool") this.current.toolMs = (this.current.toolMs ?? 0) + event.ms;
        break;
      case "candidate.queued":
      case "reuse.queued":
        begin("validator");
        break;
      case "person.asked":
        begin("person");
        break;
      case "agent.released":
        if (this.current?.activity === "tool" || this.current?.activity === "model") this.pause(now);
        break;
      case "attempt.settled":
      case "attempt.unconfirmed":
        if (this.current?.activity === "model") this.pause(now);
        break;
      case "candidate.judged":
      case "review.started":
      case "reuse.missed":
      case "person.responded":
      case "call.finished":
      case "call.lost":
        this.pause(now);
        break;
      case "agent.reported":
      case "rows.answered":
      case "review.graded":
      case "agent.cancelled":
        this.pause(now);
        if (this.workingSince !== undefined) this.closed.push(["waiting", this.workingSince, now, 0]);
        this.workingSince = undefined;
        break;
    }
  }

  spans(now: number): Span[] {
    const working: Span[] = this.workingSince === undefined ? [] : [["waiting", this.workingSince, now, 0]];
    return [...this.closed, ...working, ...this.open(now)];
  }

  private open(now: number): Span[] {
    if (!this.current) return [];
    const { activity, from, step, toolMs = Infinity } = this.current;
    return [[activity, from, Math.max(from, Math.min(now, from + toolMs)), step]];
  }

  private pause(now: number): void {
    this.closed.push(...this.open(now));
    this.current = undefined;
  }
}
