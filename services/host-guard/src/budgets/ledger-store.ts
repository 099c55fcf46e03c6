import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type Bus, KeyValueStore } from "@errand/bus";
import { BudgetLedger, type Nanos, STREAMS } from "@errand/protocol";
import { settleReservation } from "./reservations.ts";

/** Spending under no limit is only counted, so it is gathered for this long before it is written. */
const COUNT_AFTER_MS = 500;

interface Change {
  apply(ledger: BudgetLedger): void;
  resolve(ledger: BudgetLedger): void;
  reject(error: unknown): void;
}

/**
 * Changes ledgers by compare-and-set, so that any number of guards can share a ledger. Changes that arrive during a
 * write share the next write.
 */
export class LedgerStore {
  private readonly store: KeyValueStore<BudgetLedger>;
  private readonly guard: string;
  private readonly onError: (error: unknown) => void;
  /** The changes that wait for each ledger. A ledger is listed while a write to it is under way. */
  private readonly waiting = new Map<string, Change[]>();
  private readonly uncounted = new Map<string, Nanos>();

  constructor(bus: Bus, guard: string, onError: (error: unknown) => void) {
    this.store = new KeyValueStore(bus, STREAMS.ledgers, BudgetLedger);
    this.guard = guard;
    this.onError = onError;
  }

  /** Gives the ledger as it was stored. `apply` may be called again, on a ledger that has its change already. */
  change(name: string, apply: (ledger: BudgetLedger) => void): Promise<BudgetLedger> {
    return new Promise((resolve, reject) => {
      const changes = this.waiting.get(name);
      if (changes) changes.push({ apply, resolve, reject });
      else void this.work(name, [{ apply, resolve, reject }]);
    });
  }

  /** Settles a reservation at what its request cost. Doing so again changes nothing. */
  async close(name: string, reservation: string, nanos: Nanos): Promise<void> {
    await this.change(name, (ledger) => settleReservation(ledger, reservation, nanos));
  }

  count(name: string, nanos: Nanos): void {
    if (nanos === 0) return;
    if (this.uncounted.size === 0) setTimeout(() => this.flush().catch(this.onError), COUNT_AFTER_MS).unref();
    this.uncounted.set(name, (this.uncounted.get(name) ?? 0) + nanos);
  }

  async flush(): Promise<void> {
    const names = new Set([...this.uncounted.keys(), ...this.waiting.keys()]);
    await Promise.all(Array.from(names, (name) => this.change(name, () => {})));
  }

  private async work(name: string, waiting: Change[]): Promise<void> {
    this.waiting.set(name, waiting);
    while (waiting.length > 0) {
      const changes = waiting.splice(0);
      const uncounted = this.uncounted.get(name) ?? 0;
      this.uncounted.delete(name);
      try {
        const ledger = await this.write(name, uncounted, changes);
        for (const { resolve } of changes) resolve(ledger);
      } catch (error) {
        this.count(name, uncounted);
        for (const { reject } of changes) reject(error);
      }
    }
    this.waiting.delete(name);
  }

  private write(name: string, uncounted: Nanos, changes: Change[]): Promise<BudgetLedger> {
    const sum = randomUUID();
    return this.store.change([name], { version: 1, spent: 0, holds: {} }, (stored) => {
      const ledger = structuredClone(stored);
      if (uncounted > 0 && ledger.counted?.[this.guard] !== sum) {
        ledger.spent += uncounted;
        ledger.counted = { ...ledger.counted, [this.guard]: sum };
      }
      for (const { apply } of changes) apply(ledger);
      return isDeepStrictEqual(ledger, stored) ? undefined : ledger;
    });
  }
}
