import type { QueuedAgent, Run, Standing } from "@errand/protocol";

/** As many as one pull takes. */
const AGENTS_OFFERED_MAX = 16;
const RUNS_OFFERED_MAX = 16;

const byDesert = (a: Standing, b: Standing): number => a.held - b.held || a.servedAt - b.servedAt;

/**
 * A pool's queue is first come, first served, so one run with a thousand workers would keep the next run waiting.
 * When a slot comes free, this gives it to the run that has fewest, or among equals has waited longest for one.
 */
export class Fairness {
  /** This guard's runs that have had a slot, by run and pool. */
  private served = new Map<string, Standing>();
  /** The most deserving runs with queued agents, of any guard, by pool. */
  private waiting = new Map<string, Standing[]>();
  private offered: Standing[] = [];

  /** For the other guards to hear. */
  get standings(): Standing[] {
    return this.offered;
  }

  survey(runs: Iterable<Run>, others: Standing[]): void {
    const own = [...runs].flatMap(standingsOf);
    this.served = new Map(own.filter(({ servedAt }) => servedAt > 0).map((one) => [`${one.run} ${one.pool}`, one]));
    const queued = own.filter(({ agents }) => agents.length > 0).sort(byDesert);
    this.offered = [...Map.groupBy(queued, ({ pool }) => pool).values()].flatMap((all) =>
      all.slice(0, RUNS_OFFERED_MAX),
    );
    this.waiting = Map.groupBy([...this.offered, ...structuredClone(others)], ({ pool }) => pool);
  }

  /** @returns an agent that deserves the slot more than the one that it is about to be claimed for */
  instead(run: string, pool: string, now: number): QueuedAgent | undefined {
    const claimant = this.served.get(`${run} ${pool}`);
    if (!claimant) return undefined;
    const [rival] = (this.waiting.get(pool) ?? [])
      .filter((one) => one.run !== run && one.agents.length > 0)
      .sort(byDesert);
    const winner = rival && byDesert(rival, claimant) < 0 ? rival : claimant;
    // Until the next survey, this stands for the claim that follows.
    winner.held++;
    winner.servedAt = now;
    const agent = winner === rival ? rival.agents.shift() : undefined;
    return agent === undefined ? undefined : { run: winner.run, agent };
  }
}

function standingsOf(run: Run): Standing[] {
  const byPool = new Map<string, Standing>();
  for (const { id, pool, phase, claimedAt } of run.agents.values()) {
    if (pool === undefined) continue;
    const standing = byPool.get(pool) ?? { run: run.id, pool, held: 0, servedAt: 0, agents: [] };
    byPool.set(pool, standing);
    standing.servedAt = Math.max(standing.servedAt, claimedAt);
    if (phase === "held") standing.held++;
    if (phase === "queued" && standing.agents.length < AGENTS_OFFERED_MAX) standing.agents.push(id);
  }
  return [...byPool.values()];
}
