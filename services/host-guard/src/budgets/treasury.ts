import { randomUUID } from "node:crypto";
import { type Bus, Journal } from "@errand/bus";
import type { Answer, Hold, Nanos, Purse, Run, Sheet } from "@errand/protocol";
import type { Decision } from "../core/decision.ts";
import type { Funder } from "../core/money.ts";
import type { Desks } from "../desks.ts";
import type { Peers } from "../peers.ts";
import { budgetsOf } from "./budgets.ts";
import { isCharge, type Limited, takeHold, withoutHold } from "./holds.ts";
import { Purses } from "./purses.ts";

const AUDIT_EVERY_MS = 1000;
/** A hold of a guard that is still there is left to that guard for so long. */
const OTHERS_HOLD_MS = 60_000;

type Funding = ReturnType<Funder>;
type Reserve = (run: Run, now: number, fund: Funder) => Decision<Answer<"reserve">>;

/**
 * Holds runs to the budgets that they share. Money is set aside in a purse before the journal reserves it, and given
 * back only after the journal has settled it, so whatever a crash leaves between the two errs on the safe side.
 */
export class Treasury {
  readonly purses: Purses;
  private readonly bus: Bus;
  private readonly desks: Desks;
  private readonly peers: Peers;
  private readonly onError: (error: unknown) => void;
  /** Holds that this guard has taken and not yet put to a desk. */
  private readonly inHand = new Set<string>();
  private readonly auditing = new Set<string>();

  constructor(bus: Bus, desks: Desks, peers: Peers, onError: (error: unknown) => void) {
    this.purses = new Purses(bus, peers.id, onError);
    this.bus = bus;
    this.desks = desks;
    this.peers = peers;
    this.onError = onError;
  }

  /** A run with a shared limit is decided twice: once to learn the sum, and once with it in hand. */
  async reserve(id: string, reserve: Reserve): Promise<Answer<"reserve">> {
    let wanted: { nanos: Nanos; budgets: Limited[] } | undefined;
    const answer = await this.desks.submit(id, (run, now) => {
      wanted = undefined;
      return reserve(run, now, (nanos) => {
        const budgets = budgetsOf(run, now).filter((budget): budget is Limited => budget.limit !== undefined);
        if (budgets.length === 0 || nanos === 0) return { hold: undefined };
        wanted = { nanos, budgets };
        return { later: true };
      });
    });
    if (!wanted) return answer;

    const { nanos: held, budgets } = wanted;
    const hold: Hold = { id: randomUUID(), purses: budgets.map(({ purse }) => purse) };
    this.inHand.add(hold.id);
    try {
      const funding = await this.take(id, hold, held, budgets);
      let mayBeUsed = false;
      const decided =
        "later" in funding
          ? answer
          : await this.desks.submit(id, (run, now) =>
              reserve(run, now, (nanos) => {
                if (nanos > held || run.voidedHolds.has(hold.id)) return { later: true };
                mayBeUsed = "hold" in funding;
                return funding;
              }),
            );
      if (!mayBeUsed) await this.close(hold, 0);
      return decided;
    } finally {
      this.inHand.delete(hold.id);
    }
  }

  /** Puts what has just been settled into the purses. */
  observe(run: Run, { events, at }: Sheet): void {
    for (const event of events) {
      if (!isCharge(event)) continue;
      if (event.hold) this.close(event.hold, event.nanos).catch(this.onError);
      for (const { purse, limit } of budgetsOf(run, at)) if (limit === undefined) this.purses.count(purse, event.nanos);
    }
  }

  private async take(run: string, hold: Hold, nanos: Nanos, budgets: Limited[]): Promise<Funding> {
    for (const budget of budgets) {
      const held = { run, guard: this.peers.id, nanos, at: Date.now() };
      const purse = await this.purses.change(budget.purse, (purse) => takeHold(purse, budget.limit, hold.id, held));
      if (purse.holds[hold.id]) continue;
      const funding = withoutHold(purse, budget, nanos);
      if ("later" in funding) this.auditSoon(budget.purse, purse);
      return funding;
    }
    return { hold };
  }

  private async close({ id, purses }: Hold, nanos: Nanos): Promise<void> {
    await Promise.all(purses.map((purse) => this.purses.close(purse, id, nanos)));
  }

  /** A hold that a crash left behind does no harm until somebody has to wait for it. */
  private auditSoon(name: string, { holds }: Purse): void {
    if (this.auditing.has(name)) return;
    this.auditing.add(name);
    const audits = Object.entries(holds).map(async ([id, { run, guard, nanos, at }]) => {
      const isOpen = this.desks
        .peek(run)
        ?.attempts.values()
        .some(({ hold, phase }) => hold?.id === id && phase === "reserved");
      if (isOpen || this.inHand.has(id) || (this.peers.mayBeThere(guard) && Date.now() - at < OTHERS_HOLD_MS)) return;
      const cost = await this.costOf(run, id, nanos);
      if (cost !== undefined) await this.purses.close(name, id, cost);
    });
    Promise.all(audits)
      .catch(this.onError)
      .finally(() => setTimeout(() => this.auditing.delete(name), AUDIT_EVERY_MS).unref());
  }

  /** What the journal says that a hold came to. Undefined while its request is in flight. */
  private async costOf(run: string, hold: string, held: Nanos): Promise<Nanos | undefined> {
    let fate: "removed" | "unused" | "voided" | "open" = "removed";
    for await (const { sheet } of new Journal(this.bus, run).read()) {
      for (const event of sheet.events) {
        if (event.type === "run.started") fate = "unused";
        if (event.type === "hold.voided" && event.hold === hold && fate === "unused") fate = "voided";
        if (event.type === "attempt.reserved" && event.hold?.id === hold) fate = "open";
        if ((event.type === "attempt.settled" || event.type === "attempt.unconfirmed") && event.hold?.id === hold)
          return event.nanos;
      }
    }
    if (fate !== "unused") return { removed: held, voided: 0, open: undefined }[fate];
    // The guard that took it may only be frozen. This shuts it out, unless it has got there first.
    await this.desks.submit(run, function* () {
      yield { type: "hold.voided", hold };
    });
    return this.costOf(run, hold, held);
  }
}
