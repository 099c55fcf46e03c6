import { pingLeaseOwner, type ServiceContext } from "@errand/bus";
import { takeOver } from "../core/leases.ts";
import type { RunActors } from "./actors.ts";

const PING_TIMEOUT_MS = 1000;
/** A lease's owner is lost after this many pings in a row find nobody there, or get no answer. */
const MISSES_MAX = { gone: 2, silent: 6 };
/** After an outage of the bus, owners need a moment to reconnect before their absence means anything. */
const RECONNECT_GRACE_MS = 3000;

interface LeasedAgent {
  run: string;
  agent: string;
  leaseId: string;
}

/** Takes agents away from processes that have died, frozen or let go of their leases. */
export class Takeovers {
  private readonly context: ServiceContext;
  private readonly actors: RunActors;
  private readonly misses = new Map<string, { gone: number; silent: number }>();
  private readonly pinging = new Set<string>();

  constructor(context: ServiceContext, actors: RunActors) {
    this.context = context;
    this.actors = actors;
  }

  /** Pings each lease owner that has no ping under way. */
  async round(): Promise<void> {
    const byOwner = new Map<string, LeasedAgent[]>();
    for (const run of this.actors.running()) {
      for (const { id, lease } of run.agents.values()) {
        if (!lease) continue;
        if (!byOwner.has(lease.owner)) byOwner.set(lease.owner, []);
        byOwner.get(lease.owner)?.push({ run: run.id, agent: id, leaseId: lease.id });
      }
    }
    for (const owner of this.misses.keys()) if (!byOwner.has(owner)) this.misses.delete(owner);
    const due = [...byOwner].filter(([owner]) => !this.pinging.has(owner));
    await Promise.all(due.map(([owner, leased]) => this.check(owner, leased)));
  }

  /**
   * An owner notes a lease's id before it claims the agent. So if its answer lacks an id, the owner has let that lease
   * go.
   */
  private async check(owner: string, leased: LeasedAgent[]): Promise<void> {
    const { bus, log } = this.context;
    this.pinging.add(owner);
    const held = await pingLeaseOwner(bus, owner, PING_TIMEOUT_MS);
    this.pinging.delete(owner);
    if (typeof held === "string") {
      if (Date.now() - bus.reconnectedAt < RECONNECT_GRACE_MS) return;
      const misses = this.misses.get(owner) ?? { gone: 0, silent: 0 };
      this.misses.set(owner, misses);
      if (++misses[held] < MISSES_MAX[held]) return;
      log.warn({ owner, agents: leased.length }, `a lease owner is ${held}`);
    }
    this.misses.delete(owner);
    const lost = leased.filter(({ leaseId }) => typeof held === "string" || !held.has(leaseId));
    await Promise.all(
      lost.map(({ run, agent, leaseId }) =>
        this.actors.submit(run, (state, now) => takeOver(state, agent, leaseId, now)),
      ),
    );
  }
}
