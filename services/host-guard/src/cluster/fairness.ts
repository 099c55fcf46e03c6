import type { PoolShare, QueuedAgent, Run } from "@errand/protocol";
import { view } from "./run-views.ts";

/** As many agents as one pull from a queue takes. */
const AGENTS_OFFERED_MAX = 16;
const RUNS_OFFERED_MAX = 16;

const byPriority = (a: PoolShare, b: PoolShare): number => a.held - b.held || a.servedAt - b.servedAt;

/**
 * A pool's queue is first come, first served, so one run with a thousand workers would keep the next run waiting. When
 * a slot comes free, this class gives it to the run with the fewest slots. Among equals, the run that has waited
 * longest wins.
 */
export class Fairness {
  /** This guard's runs that have had a slot, by run and pool. */
  private served = new Map<string, PoolShare>();
  /** For each pool, the runs of any guard that have queued agents and the best right to a slot. */
  private waiting = new Map<string, PoolShare[]>();
  private offered: PoolShare[] = [];

  /** The shares that this guard sends in its heartbeats. */
  get shares(): PoolShare[] {
    return this.offered;
  }

  survey(runs: Iterable<Run>, others: PoolShare[]): void {
    const own = [...runs].flatMap(sharesOf).map((share) => ({ ...share, agents: [...share.agents] }));
    this.served = new Map(own.filter(({ servedAt }) => servedAt > 0).map((one) => [`${one.run} ${one.pool}`, one]));
    const queued = own.filter(({ agents }) => agents.length > 0).sort(byPriority);
    this.offered = [...Map.groupBy(queued, ({ pool }) => pool).values()].flatMap((all) =>
      all.slice(0, RUNS_OFFERED_MAX),
    );
    this.waiting = Map.groupBy([...this.offered, ...structuredClone(others)], ({ pool }) => pool);
  }

  /** @returns an agent of another run, if that run has a better right to the slot than `run` has */
  instead(run: string, pool: string, now: number): QueuedAgent | undefined {
    const claimant = this.served.get(`${run} ${pool}`);
    if (!claimant) return undefined;
    const [rival] = (this.waiting.get(pool) ?? [])
      .filter((one) => one.run !== run && one.agents.length > 0)
      .sort(byPriority);
    const winner = rival && byPriority(rival, claimant) < 0 ? rival : claimant;
    // Until the next survey, count the claim that is about to follow.
    winner.held++;
    winner.servedAt = now;
    const agent = winner === rival ? rival.agents.shift() : undefined;
    return agent === undefined ? undefined : { run: winner.run, agent };
  }
}

const sharesOf = view((run): PoolShare[] => {
  const byPool = new Map<string, PoolShare>();
  for (const { id, pool, phase, claimedAt } of run.agents.values()) {
    if (pool === undefined) continue;
    const share = byPool.get(pool) ?? { run: run.id, pool, held: 0, servedAt: 0, agents: [] };
    byPool.set(pool, share);
    share.servedAt = Math.max(share.servedAt, claimedAt);
    if (phase === "leased") share.held++;
    if (phase === "queued" && share.agents.length < AGENTS_OFFERED_MAX) share.agents.push(id);
  }
  return [...byPool.values()];
});
