import {
  accountOf,
  agentOf,
  type Commit,
  type Heartbeat,
  type Model,
  modelOfAttempt,
  type Run,
} from "@errand/protocol";

/** Spreads the agents that waited, so that they do not all meet the limit again in the same instant. */
const JITTER_MS = 250;

/** A rate limit that one agent meets holds back every agent, of any run and guard, on that model and key. */
export class Cooldowns {
  private readonly until = new Map<string, number>();
  /**
   * The cooldowns that this guard met itself, which are the only ones that it shares. Passing on other guards'
   * cooldowns would extend them for ever, by their time in transit.
   */
  private readonly own = new Map<string, number>();

  /** @returns whether the commit began or lengthened a cooldown */
  observe(run: Run, { events }: Commit): boolean {
    let isNews = false;
    for (const event of events) {
      if (event.type !== "model.failed" || event.failure.kind !== "rate-limit" || !event.retryAt) continue;
      const model = modelOfAttempt(agentOf(run, event.agent), event);
      if (!this.extend(accountOf(model), event.retryAt)) continue;
      this.own.set(accountOf(model), event.retryAt);
      isNews = true;
    }
    return isNews;
  }

  /** The cooldowns for a heartbeat. They are sent as time left, since the guards' clocks may differ. */
  share(now: number): Heartbeat["cooldowns"] {
    for (const known of [this.own, this.until]) {
      for (const [account, until] of known) if (until <= now) known.delete(account);
    }
    return Array.from(this.own, ([account, until]) => [account, until - now]);
  }

  learn(cooldowns: Heartbeat["cooldowns"], now: number): void {
    for (const [account, leftMs] of cooldowns) this.extend(account, now + leftMs);
  }

  /** 0 if the model may be called now. */
  waitMs(model: Model, now: number): number {
    const left = this.until.size > 0 ? (this.until.get(accountOf(model)) ?? 0) - now : 0;
    return left > 0 ? left + Math.random() * JITTER_MS : 0;
  }

  private extend(account: string, until: number): boolean {
    const isLater = until > (this.until.get(account) ?? 0);
    if (isLater) this.until.set(account, until);
    return isLater;
  }
}
