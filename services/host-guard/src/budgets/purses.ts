import { randomUUID } from "node:crypto";
import { type Bus, Shelf } from "@errand/bus";
import { type Nanos, Purse, STREAMS } from "@errand/protocol";
import { closeHold } from "./holds.ts";

/** What is spent with no limit on it is only counted, and that can wait. */
const COUNT_AFTER_MS = 500;

interface Change {
  apply(purse: Purse): void;
  resolve(purse: Purse): void;
  reject(error: unknown): void;
}

/** Changes purses by compare-and-set, so that any number of guards can share one. Changes that gather share a write. */
export class Purses {
  private readonly shelf: Shelf<Purse>;
  private readonly guard: string;
  private readonly onError: (error: unknown) => void;
  /** A purse is listed while a write to it is under way. */
  private readonly waiting = new Map<string, Change[]>();
  private readonly uncounted = new Map<string, Nanos>();

  constructor(bus: Bus, guard: string, onError: (error: unknown) => void) {
    this.shelf = new Shelf(bus, STREAMS.purses, Purse);
    this.guard = guard;
    this.onError = onError;
  }

  /** `apply` may be called again, on a purse that has its change already. Gives the purse as it was stored. */
  change(name: string, apply: (purse: Purse) => void): Promise<Purse> {
    return new Promise((resolve, reject) => {
      const changes = this.waiting.get(name);
      if (changes) changes.push({ apply, resolve, reject });
      else void this.work(name, [{ apply, resolve, reject }]);
    });
  }

  /** Ends a hold at what its request cost. Doing so again changes nothing. */
  async close(name: string, hold: string, nanos: Nanos): Promise<void> {
    await this.change(name, (purse) => closeHold(purse, hold, nanos));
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
        const purse = await this.write(name, uncounted, changes);
        for (const { resolve } of changes) resolve(purse);
      } catch (error) {
        this.count(name, uncounted);
        for (const { reject } of changes) reject(error);
      }
    }
    this.waiting.delete(name);
  }

  private async write(name: string, uncounted: Nanos, changes: Change[]): Promise<Purse> {
    for (const sum = randomUUID(); ; ) {
      const { value, revision } = await this.shelf.get([name]);
      const purse: Purse = value ?? { version: 1, spent: 0, holds: {} };
      const before = JSON.stringify(purse);
      if (uncounted > 0 && purse.counted?.[this.guard] !== sum) {
        purse.spent += uncounted;
        purse.counted = { ...purse.counted, [this.guard]: sum };
      }
      for (const { apply } of changes) apply(purse);
      if (JSON.stringify(purse) === before || (await this.shelf.put([name], purse, revision))) return purse;
    }
  }
}
