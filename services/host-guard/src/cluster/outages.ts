import { accountOf, agentOf, type Commit, type Model, modelOfAttempt, type Run } from "@errand/protocol";
import { isOutOfService } from "../core/retries.ts";

/** How long a model that is out of service is left alone, before one call tries it again. */
const PROBE_AFTER_MS = 30_000;
/** An outage that no call has confirmed for this long is taken to be over. */
const FORGET_AFTER_MS = 5 * 60_000;

interface Outage {
  detail: string;
  until: number;
  /** The agent whose call is to find out whether the model is back. */
  prober?: string;
}

/** A circuit breaker for each model. Once one agent's tries have run out, every agent with a fallback uses that. */
export class Outages {
  private readonly outages = new Map<string, Outage>();

  observe(run: Run, { events, at }: Commit): void {
    for (const event of events) {
      if (event.type === "attempt.settled" && event.usage && !event.late && this.outages.size > 0)
        this.outages.delete(accountOf(modelOfAttempt(agentOf(run, event.agent), event)));
      if (event.type !== "model.failed" || !isOutOfService(event.failure) || run.plan.replay) continue;
      const account = accountOf(modelOfAttempt(agentOf(run, event.agent), event));
      if (event.retryAt && !this.current(account, at)) continue;
      const { message, retryAfterMs = 0 } = event.failure;
      const until = at + Math.max(PROBE_AFTER_MS, Math.min(retryAfterMs, FORGET_AFTER_MS));
      this.outages.set(account, { detail: `was out of service: ${message}`, until });
    }
  }

  /** Why `agent` should keep away from the model. The first agent to ask after the wait is let through, as the probe. */
  ask(model: Model, agent: string, now: number): string | undefined {
    const outage = this.outages.size > 0 ? this.current(accountOf(model), now) : undefined;
    if (outage && now >= outage.until) Object.assign(outage, { until: now + PROBE_AFTER_MS, prober: agent });
    return outage?.prober === agent ? undefined : outage?.detail;
  }

  private current(account: string, now: number): Outage | undefined {
    if (now - (this.outages.get(account)?.until ?? now) > FORGET_AFTER_MS) this.outages.delete(account);
    return this.outages.get(account);
  }
}
