import { setTimeout as sleep } from "node:timers/promises";
import { type Command, type Halt, type ItemResult, Limits, type Membership, summarize } from "@errand/protocol";
import pMap from "p-map";
import { RunHandle } from "../run.ts";
import { type BatchHandle, firmer, type Item } from "./batch.ts";
import { faulty, goesOn, hasBrokenDown, heldBack, isAtOwnLimit, resultOf, withoutRun } from "./results.ts";

const POLL_MS = 250;
const DELIVERIES_AT_ONCE = 32;
/** So many new runs in a row, stopped by what they all share, say that the rest would be too. */
const OUTAGE_RUNS = 20;

/** Knows what a batch's runs are made of. */
export interface Starter {
  /** Gives a `fault` where that item alone cannot be started. What it throws ends the drive. */
  start(item: Item, batch: Membership): Promise<RunHandle | { fault: string }>;
  /** What an item's run would be given now. */
  terms(item: Item): Pick<Command<"resume">, "limits" | "config" | "configFile">;
}

/** Hears of each item once, when this drive has no more to do for it. */
export type Deliver = (item: Item, result: ItemResult, run: RunHandle | undefined) => Promise<void>;

/**
 * Takes a batch's items to their end, a few at a time. It keeps nothing that a kill could lose: an item's run has an id
 * that follows from the batch's, so the next driver finds it wherever it has got to.
 */
export class Driver {
  /** The latest that is known of each item. For one in `active`, its run knows better. */
  readonly results: ItemResult[];
  readonly active = new Map<Item, RunHandle>();
  halt: Halt | undefined;
  private readonly batch: BatchHandle;
  private readonly chores = new Set<Promise<unknown>>();
  private readonly broken = Promise.withResolvers<never>();
  private outages = 0;

  /** @param known from a survey */
  constructor(batch: BatchHandle, known: ItemResult[]) {
    this.batch = batch;
    this.results = [...known];
    this.halt = batch.record.halt?.reason === "cancelled" ? batch.record.halt : undefined;
  }

  /** @param starter may be left out if no item goes on */
  async drive(starter: Starter | undefined, deliver: Deliver): Promise<void> {
    const { bus, items, record, pulse } = this.batch;
    const { done = [], pending = [] } = Object.groupBy(items, (item) =>
      goesOn(record, this.resultAt(item)) ? "pending" : "done",
    );
    const redeliver = async (item: Item): Promise<void> =>
      deliver(item, this.resultAt(item), this.resultAt(item).id ? await RunHandle.open(bus, item.run) : undefined);
    const advance = async (item: Item): Promise<void> => {
      const run = starter && (await this.advance(item, starter));
      await deliver(item, this.resultAt(item), run);
    };
    // Runs that an earlier driver left running come first, so that they count against the concurrency.
    const isRunning = (item: Item): number => Number(this.resultAt(item).status === "running");
    pending.sort((a, b) => isRunning(b) - isRunning(a));

    const over = new AbortController();
    const { signal } = over;
    if (pending.length > 0) this.attend(this.listen(signal));
    const work = Promise.all([
      pMap(done, redeliver, { concurrency: DELIVERIES_AT_ONCE, signal }),
      pMap(pending, advance, { concurrency: record.concurrency, signal }),
    ]);
    await Promise.race([work, this.broken.promise]).finally(() => over.abort());
    while (this.chores.size > 0) await Promise.race([Promise.all(this.chores), this.broken.promise]);
    if (pending.length > 0) await pulse.end();
  }

  /** No more items start, here or under any other driver. An interruption or a cancel also ends those in flight. */
  stop(halt: Halt): void {
    if (this.adopt(halt)) this.attend(this.batch.halt(halt));
  }

  private async advance(item: Item, starter: Starter): Promise<RunHandle | undefined> {
    if (!this.halt) await this.refresh();
    const run = this.resultAt(item).id ? await RunHandle.open(this.batch.bus, item.run) : undefined;
    if (!run) return this.start(item, starter);
    if (run.state.ended && !this.halt) await this.resume(item, run, starter);
    await this.follow(item, run, starter);
    return run;
  }

  private async start(item: Item, starter: Starter): Promise<RunHandle | undefined> {
    const { record } = this.batch;
    if (this.halt) {
      if (this.resultAt(item).status !== "failed")
        this.results[item.index] = withoutRun(record, item, heldBack(this.halt));
      return undefined;
    }
    const run = await starter.start(item, this.membership);
    if ("fault" in run) {
      await this.batch.noteFault(item, run.fault);
      this.results[item.index] = withoutRun(record, item, faulty(run.fault));
      return undefined;
    }
    await this.follow(item, run, starter);
    this.watchForOutage(this.resultAt(item));
    return run;
  }

  /** One at a limit of its own goes on only if some limit has risen. */
  private async resume(item: Item, run: RunHandle, starter: Starter): Promise<void> {
    const terms = starter.terms(item);
    const risen = Limits.keyof().options.filter((key) => terms.limits[key] > run.state.limits[key]);
    if (risen.length === 0 && isAtOwnLimit(this.resultAt(item))) return;
    const limits = { ...run.state.limits, ...Object.fromEntries(risen.map((key) => [key, terms.limits[key]])) };
    await run.resume({ ...terms, limits, batch: this.membership });
  }

  private async follow(item: Item, run: RunHandle, starter: Starter): Promise<void> {
    this.active.set(item, run);
    this.enforce(run);
    await run.settled();
    const result = resultOf(item, summarize(run.state, Date.now()));
    const reason = result.status === "stopped" ? result.reason : undefined;
    if (reason === "budget") await this.refresh();
    this.results[item.index] = result;
    this.active.delete(item);

    // Whoever interrupted it, by `errand down` or at another driver, does not want the next one started.
    if (reason === "interrupted" && !this.halt) this.stop({ reason, detail: result.detail ?? "" });
    if (reason !== "budget" || this.halt) return;
    const { nanos } = this.membership;
    if (nanos === undefined || nanos === run.state.batch?.nanos)
      return this.stop({ reason, detail: result.detail ?? "" });
    // It was still under the budget that the batch had before a resume changed it.
    await this.resume(item, run, starter);
    return this.follow(item, run, starter);
  }

  private watchForOutage(result: ItemResult): void {
    this.outages = hasBrokenDown(result) ? this.outages + 1 : 0;
    if (this.outages < OUTAGE_RUNS) return;
    const reason = result.reason === "provider" ? "provider" : "validator";
    this.stop({ reason, detail: `The ${reason} stopped ${OUTAGE_RUNS} runs in a row. The last: ${result.detail}` });
  }

  private async listen(over: AbortSignal): Promise<void> {
    while (!over.aborted) {
      await Promise.all([this.batch.pulse.beat(), this.refresh()]);
      await sleep(POLL_MS, undefined, { signal: over }).catch(() => {});
    }
  }

  private async refresh(): Promise<void> {
    const { halt } = await this.batch.refresh();
    if (halt) this.adopt(halt);
  }

  /** @returns whether it is news */
  private adopt(halt: Halt): boolean {
    if (firmer(this.halt, halt) === this.halt) return false;
    this.halt = halt;
    for (const run of this.active.values()) this.enforce(run);
    return true;
  }

  private enforce(run: RunHandle): void {
    if (this.halt?.reason === "cancelled") this.attend(run.cancel());
    if (this.halt?.reason === "interrupted") this.attend(run.interrupt(this.halt.detail));
  }

  /** The drive does not end before it has, and ends if it fails. */
  private attend(chore: Promise<unknown>): void {
    const attended = chore.catch(this.broken.reject).finally(() => this.chores.delete(attended));
    this.chores.add(attended);
  }

  private get membership(): Membership {
    const { id, nanos } = this.batch.record;
    return { id, nanos };
  }

  private resultAt({ index, name }: Item): ItemResult {
    const result = this.results[index];
    if (!result) throw new Error(`The survey of ${this.batch.id} left out ${name}.`);
    return result;
  }
}
