import type { ServiceContext } from "@errand/bus";
import type { Commit, Run } from "@errand/protocol";
import { Liveness } from "../cluster/liveness.ts";
import type { Peers } from "../cluster/peers.ts";
import { takeOver } from "../core/leases.ts";
import type { RunActors } from "./actors.ts";

/** After an outage of the bus, owners need a moment to reconnect before their absence means anything. */
const RECONNECT_GRACE_MS = 3000;
const CONFIRMATIONS_PER_PING_MAX = 256;

interface LeasedAgent {
  run: string;
  agent: string;
  leaseId: string;
}

/** A process with leases in this guard's runs. */
interface Owner {
  liveness: Liveness;
  leases: Map<string, LeasedAgent>;
  /** The ids of the leases that the process has not yet said it has. */
  unconfirmed: Set<string>;
  /** Whether this guard is the one that pings the process. */
  isWatched: boolean;
}

/**
 * Takes agents away from processes that have died, frozen or let go of their leases. One guard pings each process, and
 * vouches for it in its heartbeats. When nobody vouches for a process, every guard that relies on it pings it.
 */
export class Takeovers {
  private readonly context: ServiceContext;
  private readonly actors: RunActors;
  private readonly peers: Peers;
  private readonly owners = new Map<string, Owner>();

  constructor(context: ServiceContext, actors: RunActors, peers: Peers) {
    this.context = context;
    this.actors = actors;
    this.peers = peers;
  }

  /** The owners that this guard vouches for in its heartbeats. */
  get vouched(): string[] {
    return [...this.owners].flatMap(([id, { isWatched, liveness }]) => (isWatched && liveness.isAnswering ? id : []));
  }

  /** Notes the leases of a run that has been read from its journal. */
  learn(run: Run): void {
    for (const { id: agent, lease } of run.agents.values())
      if (lease) this.add(lease.owner, { run: run.id, agent, leaseId: lease.id });
  }

  observe(run: Run, { events }: Commit): void {
    for (const event of events) {
      if (event.type === "agent.claimed")
        this.add(event.holder, { run: run.id, agent: event.agent, leaseId: event.ticket });
      if (event.type === "agent.released") this.remove(event.holder, event.ticket);
    }
  }

  /** Forgets the leases that another guard has ended, or whose runs another guard has now. */
  prune(): void {
    for (const [id, { leases }] of this.owners)
      for (const leased of leases.values()) if (!this.isCurrent(leased)) this.remove(id, leased.leaseId);
  }

  /** Pings each owner that this guard watches, or that has leases to confirm. */
  async round(): Promise<void> {
    const vouchers = new Map<string, string>();
    for (const { guard, vouched = [] } of this.peers.heartbeats)
      for (const id of vouched) if (guard <= (vouchers.get(id) ?? guard)) vouchers.set(id, guard);
    const checks: Promise<void>[] = [];
    for (const [id, owner] of this.owners) {
      const voucher = vouchers.get(id);
      // Of two guards that watch one owner, the guard with the lower id goes on.
      owner.isWatched = voucher === undefined || (owner.isWatched && this.peers.id < voucher);
      if (owner.leases.size === 0) this.owners.delete(id);
      else if (owner.isWatched || owner.unconfirmed.size > 0 || owner.liveness.owesAnswer)
        checks.push(this.check(id, owner), this.judge(id, owner));
    }
    await Promise.all(checks);
  }

  /** Queues the agents again whose leases are still in force. A run that is not in memory is checked when it is read. */
  async take(lost: LeasedAgent[]): Promise<void> {
    const current = lost.filter((leased) => this.isCurrent(leased));
    await Promise.all(
      Array.from(
        Map.groupBy(current, ({ run }) => run),
        ([id, all]) =>
          this.actors.submit(id, function* (run, now) {
            for (const { agent, leaseId } of all) yield* takeOver(run, agent, leaseId, now);
          }),
      ),
    );
  }

  /** An owner notes a lease's id before it claims the agent. So if its answer lacks an id, it will never have that lease. */
  private async check(id: string, owner: Owner): Promise<void> {
    const asked = [...owner.unconfirmed.values().take(CONFIRMATIONS_PER_PING_MAX)];
    const leases = asked.flatMap((leaseId) => owner.leases.get(leaseId) ?? []);
    const held = await owner.liveness.ping(asked);
    if (!held) return this.judge(id, owner);
    // A lease that has been noted again meanwhile needs a later answer.
    const answered = leases.filter((leased) => owner.leases.get(leased.leaseId) === leased);
    for (const { leaseId } of answered) owner.unconfirmed.delete(leaseId);
    await this.take(answered.filter(({ leaseId }) => !held.has(leaseId)));
  }

  private async judge(id: string, owner: Owner): Promise<void> {
    const { bus, log } = this.context;
    if (!this.peers.hearsItself || Date.now() - bus.reconnectedAt < RECONNECT_GRACE_MS) owner.liveness.excuse();
    const { loss } = owner.liveness;
    if (!loss || this.owners.get(id) !== owner) return;
    log.warn({ owner: id, agents: owner.leases.size }, `a lease owner is ${loss}`);
    this.owners.delete(id);
    await this.take([...owner.leases.values()]);
  }

  private isCurrent({ run, agent, leaseId }: LeasedAgent): boolean {
    return this.actors.peek(run)?.agents.get(agent)?.lease?.id === leaseId;
  }

  private add(id: string, leased: LeasedAgent): void {
    const owner = this.owners.get(id) ?? {
      liveness: new Liveness(this.context.bus, id),
      leases: new Map(),
      unconfirmed: new Set(),
      isWatched: false,
    };
    this.owners.set(id, owner);
    owner.leases.set(leased.leaseId, leased);
    owner.unconfirmed.add(leased.leaseId);
  }

  private remove(id: string, leaseId: string): void {
    this.owners.get(id)?.leases.delete(leaseId);
    this.owners.get(id)?.unconfirmed.delete(leaseId);
  }
}
