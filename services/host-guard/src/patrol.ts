import { setTimeout as sleep } from "node:timers/promises";
import { Catalog, pingHolder, type ServiceContext } from "@errand/bus";
import { isOverdue, keepTime } from "./core/control.ts";
import { takeOver } from "./core/holding.ts";
import type { Desks } from "./desks.ts";

const ROUND_MS = 200;
const PING_TIMEOUT_MS = 1000;
/** A holder is lost after this many pings in a row find nobody there, or get no answer. */
const MISSES_MAX = { gone: 2, silent: 8 };
/** After an outage of the bus, holders need a moment to come back before their absence means anything. */
const RECONNECT_GRACE_MS = 3000;
const ADOPT_EVERY_MS = 5000;

interface Claim {
  run: string;
  agent: string;
  ticket: string;
}

/** Does what no command prompts: enforces deadlines, takes agents from lost holders, and picks up unwatched runs. */
export class Patrol {
  private readonly context: ServiceContext;
  private readonly desks: Desks;
  private readonly misses = new Map<string, { gone: number; silent: number }>();
  private readonly pinging = new Set<string>();
  private trustAbsenceFrom = 0;

  constructor(context: ServiceContext, desks: Desks) {
    this.context = context;
    this.desks = desks;
  }

  async run(): Promise<void> {
    this.detach(this.watchConnection());
    for (let adoptAt = 0; !this.context.draining.aborted; await sleep(ROUND_MS)) {
      const now = Date.now();
      if (now >= adoptAt) {
        adoptAt = now + ADOPT_EVERY_MS;
        this.detach(this.adopt());
      }
      this.round(now);
    }
  }

  private round(now: number): void {
    const byHolder = new Map<string, Claim[]>();
    for (const run of this.desks.running()) {
      if (isOverdue(run, now)) this.detach(this.desks.submit(run.id, keepTime));
      for (const { id, claim } of run.agents.values()) {
        if (!claim) continue;
        if (!byHolder.has(claim.holder)) byHolder.set(claim.holder, []);
        byHolder.get(claim.holder)?.push({ run: run.id, agent: id, ticket: claim.ticket });
      }
    }
    for (const holder of this.misses.keys()) if (!byHolder.has(holder)) this.misses.delete(holder);
    for (const [holder, claims] of byHolder) if (!this.pinging.has(holder)) this.detach(this.check(holder, claims));
  }

  /** A holder has a ticket in hand before it claims, so one that it does not name is one that it has let go. */
  private async check(holder: string, claims: Claim[]): Promise<void> {
    this.pinging.add(holder);
    const held = await pingHolder(this.context.bus, holder, PING_TIMEOUT_MS);
    this.pinging.delete(holder);
    if (typeof held === "string") {
      if (Date.now() < this.trustAbsenceFrom) return;
      const misses = this.misses.get(holder) ?? { gone: 0, silent: 0 };
      this.misses.set(holder, misses);
      if (++misses[held] < MISSES_MAX[held]) return;
      this.context.log.warn({ holder, agents: claims.length }, `a holder is ${held}`);
    }
    this.misses.delete(holder);
    const lost = claims.filter(({ ticket }) => typeof held === "string" || !held.has(ticket));
    await Promise.all(
      lost.map(({ run, agent, ticket }) => this.desks.submit(run, (state, now) => takeOver(state, agent, ticket, now))),
    );
  }

  /** Opens a desk for each run that is marked live. That also clears the marks that a crash left behind. */
  private async adopt(): Promise<void> {
    for (const id of await new Catalog(this.context.bus).live()) await this.desks.adopt(id);
  }

  private async watchConnection(): Promise<void> {
    for await (const { type } of this.context.bus.nats.status()) {
      if (type === "disconnect") this.trustAbsenceFrom = Infinity;
      if (type === "reconnect") this.trustAbsenceFrom = Date.now() + RECONNECT_GRACE_MS;
    }
  }

  private detach(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.context.log.error({ err: error }, "the patrol failed at something"));
  }
}
