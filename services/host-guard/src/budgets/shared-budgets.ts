import { randomUUID } from "node:crypto";
import { type Bus, Journal } from "@errand/bus";
import type { Answer, BudgetLedger, BudgetReservation, Commit, Nanos, Run } from "@errand/protocol";
import type { Peers } from "../cluster/peers.ts";
import type { Decision } from "../core/decision.ts";
import type { Funder } from "../core/money.ts";
import type { RunActors } from "../runs/actors.ts";
import { budgetsOf } from "./budgets.ts";
import { LedgerStore } from "./ledger-store.ts";
import {
  addCall,
  addReservation,
  type CallLimit,
  callLimitsOf,
  isCharge,
  type Limited,
  whenRefused,
} from "./reservations.ts";

const AUDIT_EVERY_MS = 1000;
/** The reservation of another guard that is still alive is left to that guard for this long. */
const OTHERS_RESERVATION_MS = 60_000;

type Funding = ReturnType<Funder>;
type Shared = Limited | CallLimit;
type Reserve = (run: Run, now: number, fund: Funder) => Decision<Answer<"reserve">>;

/**
 * Enforces the budgets that runs share, and each model's concurrency. Money is reserved in a ledger before the journal reserves it, and released only
 * after the journal has settled it. A crash between the two steps can therefore only leave too much reserved.
 */
export class SharedBudgets {
  readonly ledgers: LedgerStore;
  private readonly bus: Bus;
  private readonly actors: RunActors;
  private readonly peers: Peers;
  private readonly onError: (error: unknown) => void;
  /** The reservations that this guard has made in a ledger and not yet put to a run's actor. */
  private readonly pending = new Set<string>();
  private readonly auditing = new Set<string>();

  constructor(bus: Bus, actors: RunActors, peers: Peers, onError: (error: unknown) => void) {
    this.ledgers = new LedgerStore(bus, peers.id, onError);
    this.bus = bus;
    this.actors = actors;
    this.peers = peers;
    this.onError = onError;
  }

  /**
   * For a run with a shared limit the command is decided twice: once to learn the sum, and again once that sum is
   * reserved in the ledgers.
   */
  async reserve(id: string, reserve: Reserve): Promise<Answer<"reserve">> {
    let wanted: { nanos: Nanos; budgets: Shared[] } | undefined;
    const answer = await this.actors.submit(id, (run, now) => {
      wanted = undefined;
      return reserve(run, now, (nanos, model) => {
        const limited = budgetsOf(run, now).filter((budget): budget is Limited => budget.limit !== undefined);
        const budgets = [...callLimitsOf(model), ...(nanos > 0 ? limited : [])];
        if (budgets.length === 0) return { reservation: undefined };
        wanted = { nanos, budgets };
        return { later: true };
      });
    });
    if (!wanted) return answer;

    const { nanos: reserved, budgets } = wanted;
    const reservation: BudgetReservation = { id: randomUUID(), purses: budgets.map(({ ledger }) => ledger) };
    this.pending.add(reservation.id);
    try {
      const funding = await this.take(id, reservation, reserved, budgets);
      let mayBeUsed = false;
      const decided =
        "later" in funding
          ? answer
          : await this.actors.submit(id, (run, now) =>
              reserve(run, now, (nanos) => {
                if (nanos > reserved || run.voidedReservations.has(reservation.id)) return { later: true };
                mayBeUsed = "reservation" in funding;
                return funding;
              }),
            );
      if (!mayBeUsed) await this.close(reservation, 0);
      return decided;
    } finally {
      this.pending.delete(reservation.id);
    }
  }

  /** Adds the costs that a commit has settled to the ledgers. */
  observe(run: Run, { events, at }: Commit): void {
    for (const event of events) {
      if (!isCharge(event)) continue;
      if (event.hold) this.close(event.hold, event.nanos).catch(this.onError);
      for (const { ledger, limit } of budgetsOf(run, at))
        if (limit === undefined) this.ledgers.count(ledger, event.nanos);
    }
  }

  private async take(run: string, reservation: BudgetReservation, nanos: Nanos, budgets: Shared[]): Promise<Funding> {
    for (const budget of budgets) {
      const entry = { run, guard: this.peers.id, nanos, at: Date.now() };
      const ledger = await this.ledgers.change(budget.ledger, (ledger) =>
        "calls" in budget
          ? addCall(ledger, budget.calls, reservation.id, entry)
          : addReservation(ledger, budget.limit, reservation.id, entry),
      );
      if (ledger.holds[reservation.id]) continue;
      const funding: Funding = "calls" in budget ? { later: true } : whenRefused(ledger, budget, nanos);
      if ("later" in funding) this.auditSoon(budget.ledger, ledger);
      return funding;
    }
    return { reservation };
  }

  private async close({ id, purses: names }: BudgetReservation, nanos: Nanos): Promise<void> {
    await Promise.all(names.map((name) => this.ledgers.close(name, id, nanos)));
  }

  /**
   * Settles the reservations that a crash left in a ledger. They do no harm until a run has to wait for them, so they
   * are looked for only then.
   */
  private auditSoon(name: string, { holds }: BudgetLedger): void {
    if (this.auditing.has(name)) return;
    this.auditing.add(name);
    const audits = Object.entries(holds).map(async ([id, { run, guard, nanos, at }]) => {
      const isOpen = this.actors
        .peek(run)
        ?.attempts.values()
        .some(({ budgetReservation, phase }) => budgetReservation?.id === id && phase === "reserved");
      if (isOpen || this.pending.has(id) || (this.peers.mayBeThere(guard) && Date.now() - at < OTHERS_RESERVATION_MS))
        return;
      const cost = await this.costOf(run, id, nanos);
      if (cost !== undefined) await this.ledgers.close(name, id, cost);
    });
    Promise.all(audits)
      .catch(this.onError)
      .finally(() => setTimeout(() => this.auditing.delete(name), AUDIT_EVERY_MS).unref());
  }

  /** What a reservation cost, according to its run's journal. Undefined while its request is in flight. */
  private async costOf(run: string, id: string, reserved: Nanos): Promise<Nanos | undefined> {
    let fate: "removed" | "unused" | "voided" | "open" = "removed";
    for await (const { commit } of new Journal(this.bus, run).read()) {
      for (const event of commit.events) {
        if (event.type === "run.started") fate = "unused";
        if (event.type === "hold.voided" && event.hold === id && fate === "unused") fate = "voided";
        if (event.type === "attempt.reserved" && event.hold?.id === id) fate = "open";
        if ((event.type === "attempt.settled" || event.type === "attempt.unconfirmed") && event.hold?.id === id)
          return event.nanos;
      }
    }
    if (fate !== "unused") return { removed: reserved, voided: 0, open: undefined }[fate];
    // The guard that made the reservation may only be frozen. Voiding the reservation shuts that guard out, unless it
    // has journalled its request first.
    await this.actors.submit(run, function* () {
      yield { type: "hold.voided", hold: id };
    });
    return this.costOf(run, id, reserved);
  }
}
