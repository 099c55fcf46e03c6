import { pingHolder, type ServiceContext } from "@errand/bus";
import { takeOver } from "./core/holding.ts";
import type { Desks } from "./desks.ts";

const PING_TIMEOUT_MS = 1000;
/** A holder is lost after this many pings in a row find nobody there, or get no answer. */
const MISSES_MAX = { gone: 2, silent: 6 };
/** After an outage of the bus, holders need a moment to come back before their absence means anything. */
const RECONNECT_GRACE_MS = 3000;

interface Claim {
  run: string;
  agent: string;
  ticket: string;
}

/** Takes agents away from holders that have died, frozen or let go of them. */
export class Takeovers {
  private readonly context: ServiceContext;
  private readonly desks: Desks;
  private readonly misses = new Map<string, { gone: number; silent: number }>();
  private readonly pinging = new Set<string>();

  constructor(context: ServiceContext, desks: Desks) {
    this.context = context;
    this.desks = desks;
  }

  /** Pings each holder that has no ping under way. */
  async round(): Promise<void> {
    const byHolder = new Map<string, Claim[]>();
    for (const run of this.desks.running()) {
      for (const { id, claim } of run.agents.values()) {
        if (!claim) continue;
        if (!byHolder.has(claim.holder)) byHolder.set(claim.holder, []);
        byHolder.get(claim.holder)?.push({ run: run.id, agent: id, ticket: claim.ticket });
      }
    }
    for (const holder of this.misses.keys()) if (!byHolder.has(holder)) this.misses.delete(holder);
    const due = [...byHolder].filter(([holder]) => !this.pinging.has(holder));
    await Promise.all(due.map(([holder, claims]) => this.check(holder, claims)));
  }

  /** A holder has a ticket in hand before it claims, so one that it does not name is one that it has let go. */
  private async check(holder: string, claims: Claim[]): Promise<void> {
    const { bus, log } = this.context;
    this.pinging.add(holder);
    const held = await pingHolder(bus, holder, PING_TIMEOUT_MS);
    this.pinging.delete(holder);
    if (typeof held === "string") {
      if (Date.now() - bus.reconnectedAt < RECONNECT_GRACE_MS) return;
      const misses = this.misses.get(holder) ?? { gone: 0, silent: 0 };
      this.misses.set(holder, misses);
      if (++misses[held] < MISSES_MAX[held]) return;
      log.warn({ holder, agents: claims.length }, `a holder is ${held}`);
    }
    this.misses.delete(holder);
    const lost = claims.filter(({ ticket }) => typeof held === "string" || !held.has(ticket));
    await Promise.all(
      lost.map(({ run, agent, ticket }) => this.desks.submit(run, (state, now) => takeOver(state, agent, ticket, now))),
    );
  }
}
