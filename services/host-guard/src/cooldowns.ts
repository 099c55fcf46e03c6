import type { Batch, Model, Run } from "@errand/protocol";

/** Spreads the agents that waited, so that they do not all meet the limit again in the same instant. */
const JITTER_MS = 250;

const accountOf = ({ provider, baseUrl, apiKeyEnv, model }: Model): string =>
  `${provider} ${baseUrl} ${apiKeyEnv} ${model}`;

/** A rate limit that one agent meets holds back every agent, of any run, on that model and key. */
export class Cooldowns {
  private readonly until = new Map<string, number>();

  observe(run: Run, { events }: Batch): void {
    for (const event of events) {
      if (event.type !== "model.failed" || event.failure.kind !== "rate-limit" || !event.retryAt) continue;
      const model = run.agents.get(event.agent)?.model;
      if (model) this.until.set(accountOf(model), Math.max(event.retryAt, this.until.get(accountOf(model)) ?? 0));
    }
  }

  /** 0 if the model may be called now. */
  waitMs(model: Model, now: number): number {
    const account = accountOf(model);
    const left = (this.until.get(account) ?? 0) - now;
    if (left > 0) return left + Math.random() * JITTER_MS;
    this.until.delete(account);
    return 0;
  }
}
