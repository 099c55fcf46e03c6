import { type Event, toUsd } from "@errand/protocol";

/** One request to a provider. Until it is settled, `usd` is what was reserved for it. */
export interface ModelCall {
  step: number;
  ofSummary: boolean;
  /** The context was cut since the request before. */
  afterCut: boolean;
  phase: "reserved" | "unconfirmed" | "settled";
  usd: number;
  ms?: number;
  /** `fresh` is the input that was not read from the provider's cache. */
  tokens?: { cached: number; fresh: number; output: number };
}

/** One agent's requests, in order. */
export class ModelCalls {
  private readonly byAttempt = new Map<string, ModelCall>();
  private isCut = false;

  get all(): ModelCall[] {
    return [...this.byAttempt.values()];
  }

  add(event: Event, step: number): void {
    if (event.type === "context.edited") this.isCut ||= event.cut;
    if (event.type === "attempt.reserved") {
      const ofSummary = event.summary !== undefined;
      const afterCut = this.isCut && !ofSummary;
      this.byAttempt.set(event.attempt, { step, ofSummary, afterCut, phase: "reserved", usd: toUsd(event.nanos) });
      if (afterCut) this.isCut = false;
    }
    if (event.type !== "attempt.settled" && event.type !== "attempt.unconfirmed") return;
    const call = this.byAttempt.get(event.attempt);
    if (!call) return;
    call.phase = event.type === "attempt.settled" ? "settled" : "unconfirmed";
    if (event.type !== "attempt.settled") return;
    const { nanos, ms, usage } = event;
    call.usd = toUsd(nanos);
    call.ms = ms;
    if (usage) {
      call.tokens = { cached: usage.cacheRead, fresh: usage.uncachedInput + usage.cacheWrite, output: usage.output };
    }
  }
}
