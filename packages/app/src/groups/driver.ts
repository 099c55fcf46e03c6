import { setTimeout as sleep } from "node:timers/promises";
import {
  type Batch,
  type BatchSummary,
  type Halt,
  hasBrokenDown,
  type ItemResult,
  Limits,
  type Membership,
  messageOf,
  UsageError,
} from "@errand/protocol";
import { mergeNeeds } from "@errand/stack/control";
import pMap from "p-map";
import { type Group, type GroupItem, strongerHalt } from "../group-state/group.ts";
import { provide } from "../needs.ts";
import { resumeRun } from "../resume.ts";
import { RunHandle } from "../run.ts";
import type { Session } from "../session.ts";
import { startRun } from "../start.ts";
import { detachGroup } from "./detach.ts";
import type { GroupFiles, GroupKind, GroupPlan } from "./kind.ts";
import {
  blockOf,
  goesOn,
  isAtOwnLimit,
  needsOf,
  notStarted,
  resultOf,
  summarizeGroup,
  unreadable,
  withoutRun,
} from "./result.ts";

const POLL_MS = 250;
const DELIVERIES_AT_ONCE = 32;
/** When the provider or the validator stops this many new runs in a row, the driver starts no more. */
const OUTAGE_RUNS = 20;

/** Called once for each item, when the driver is done with the item. `path` is where the item's output was written. */
export type OnItem = (result: ItemResult, path: string | undefined) => void;

export interface DriveResult extends GroupFiles {
  /** The group's record, with the halt under which this driver ended. */
  record: Batch;
  summary: BatchSummary;
}

/**
 * Takes a group's items to their end, a few at a time. It keeps nothing that a kill could lose: an item's run has an id
 * that follows from the group's, so the next driver finds it wherever it has got to.
 */
export class Driver {
  /** The last known result of each item. For an item in `active`, the run's state is more recent. */
  readonly results: ItemResult[];
  readonly active = new Map<GroupItem, RunHandle>();
  halt: Halt | undefined;
  readonly session: Session;
  readonly group: Group;
  /** Undefined if no item goes on. */
  readonly plan: GroupPlan | undefined;
  private readonly kind: GroupKind;
  private readonly background = new Set<Promise<unknown>>();
  private readonly broken = Promise.withResolvers<never>();
  private outages = 0;

  /** @param known what has become of each item so far */
  constructor(session: Session, group: Group, kind: GroupKind, known: ItemResult[], plan: GroupPlan | undefined) {
    this.session = session;
    this.group = group;
    this.kind = kind;
    this.plan = plan;
    this.results = [...known];
    this.halt = group.record.halt?.reason === "cancelled" ? group.record.halt : undefined;
  }

  /** Drives the group in this process, until no item can get further, and saves the results. */
  async run(onItem?: OnItem): Promise<DriveResult> {
    const { session, group, kind, plan } = this;
    const needs = plan?.templates.flatMap((template) => template.needs ?? []) ?? [];
    // The needs go as one request, since a session repeats only its last request to a stack that has started again.
    if (needs.length > 0) await provide(session, needs.reduce(mergeNeeds), group.id);
    await this.drive(onItem).catch((cause: unknown) => {
      const Failure = cause instanceof UsageError ? UsageError : Error;
      throw new Failure(`${messageOf(cause)}\nWhat is done is kept: \`errand resume ${group.id}\` goes on.`, { cause });
    });
    const record = { ...group.record, halt: this.halt };
    const summary = summarizeGroup(record, this.results);
    const files = await kind.finish(record, summary);
    if (plan) await group.heartbeat.end();
    return { record, summary, ...files };
  }

  /** Leaves the drive to the stack, and returns at once. */
  async detach(): Promise<void> {
    if (this.plan) await detachGroup(this.session, this.group, this.plan.templates);
  }

  private async drive(onItem: OnItem | undefined): Promise<void> {
    const { group, kind, plan } = this;
    const { bus, items, record } = group;
    const { done = [], pending = [] } = Object.groupBy(items, (item) =>
      goesOn(record, this.resultAt(item)) ? "pending" : "done",
    );
    const deliver = async (item: GroupItem, run: RunHandle | undefined): Promise<void> => {
      const result = this.resultAt(item);
      const path = run && (await kind.saveItem(group.record, item, result, run));
      onItem?.(result, path);
    };
    const redeliver = async (item: GroupItem): Promise<void> =>
      deliver(item, this.resultAt(item).id ? await RunHandle.open(bus, item.run) : undefined);
    // An item comes after the items that it needs, so their turns have begun by the time that its own does.
    const turns = new Map<number, Promise<void>>();
    const advance = (item: GroupItem): Promise<void> => {
      const turn = Promise.all(needsOf(record, item.index).map((index) => turns.get(index))).then(async () =>
        deliver(item, plan && (await this.advance(item, plan))),
      );
      turns.set(item.index, turn);
      return turn;
    };
    // Runs that an earlier driver left running come first, so that they count against the concurrency.
    const isRunning = (item: GroupItem): number => Number(this.resultAt(item).status === "running");
    pending.sort((a, b) => isRunning(b) - isRunning(a));

    const over = new AbortController();
    const { signal } = over;
    if (pending.length > 0) this.track(this.listen(signal));
    const work = Promise.all([
      pMap(done, redeliver, { concurrency: DELIVERIES_AT_ONCE, signal }),
      pMap(pending, advance, { concurrency: record.concurrency, signal }),
    ]);
    await Promise.race([work, this.broken.promise]).finally(() => over.abort());
    while (this.background.size > 0) await Promise.race([Promise.all(this.background), this.broken.promise]);
  }

  /** Starts no more items, here or in any other driver. An interruption or a cancel also ends the runs in flight. */
  stop(halt: Halt): void {
    if (this.adopt(halt)) this.track(this.group.halt(halt));
  }

  private async advance(item: GroupItem, plan: GroupPlan): Promise<RunHandle | undefined> {
    if (!this.halt) await this.refresh();
    const run = this.resultAt(item).id ? await RunHandle.open(this.group.bus, item.run) : undefined;
    if (!run) return this.start(item, plan);
    if (run.state.ended && !this.halt) await this.resume(item, run, plan);
    await this.follow(item, run, plan);
    return run;
  }

  private async start(item: GroupItem, plan: GroupPlan): Promise<RunHandle | undefined> {
    const { record } = this.group;
    const block = blockOf(this.group, item.index, this.results);
    if (block) {
      this.results[item.index] = withoutRun(record, item, block);
      return undefined;
    }
    if (this.halt) {
      if (this.resultAt(item).status !== "failed")
        this.results[item.index] = withoutRun(record, item, notStarted(this.halt));
      return undefined;
    }
    const prepared = await plan.runFor(item, this.results).catch((error: unknown) => ({ fault: messageOf(error) }));
    if ("fault" in prepared) {
      await this.group.noteFault(item, prepared.fault);
      this.results[item.index] = withoutRun(record, item, unreadable(prepared.fault));
      return undefined;
    }
    // The stack was given every item's needs when the drive began.
    const run = await startRun(
      this.session,
      { ...prepared, needs: undefined, batch: this.membership },
      { key: item.key },
    );
    await this.follow(item, run, plan);
    this.watchForOutage(this.resultAt(item));
    return run;
  }

  /** An item keeps the higher of each limit. An item that stopped at a limit goes on only if a limit or a model has changed. */
  private async resume(item: GroupItem, run: RunHandle, plan: GroupPlan): Promise<void> {
    const { task, config, loaded } = plan.templateFor(item);
    const risen = Limits.keyof().options.filter((key) => task.job.limits[key] > run.state.limits[key]);
    const { models: choice } = this.group.record;
    if (risen.length === 0 && !choice && isAtOwnLimit(this.resultAt(item))) return;
    const limits = { ...run.state.limits, ...Object.fromEntries(risen.map((key) => [key, task.job.limits[key]])) };
    const group = { batch: this.membership, config, configFile: loaded?.source.path };
    await resumeRun(this.session, run, { limits, choice, group });
  }

  private async follow(item: GroupItem, run: RunHandle, plan: GroupPlan): Promise<void> {
    this.active.set(item, run);
    this.enforce(run);
    await run.settled();
    const result = resultOf(item, run.summary());
    const reason = result.status === "stopped" ? result.reason : undefined;
    if (reason === "budget") await this.refresh();
    this.results[item.index] = result;
    this.active.delete(item);

    // Whoever interrupted this run, by `errand down` or at another driver, does not want the next item started.
    if (reason === "interrupted" && !this.halt) this.stop({ reason, detail: result.detail ?? "" });
    if (reason !== "budget" || this.halt) return;
    const { nanos } = this.membership;
    if (nanos === undefined || nanos === run.state.batch?.nanos)
      return this.stop({ reason, detail: result.detail ?? "" });
    // The run stopped under the group's old budget, which a resume has since changed.
    await this.resume(item, run, plan);
    return this.follow(item, run, plan);
  }

  private watchForOutage(result: ItemResult): void {
    this.outages = hasBrokenDown(result) ? this.outages + 1 : 0;
    if (this.outages < OUTAGE_RUNS) return;
    const reason = result.reason === "provider" ? "provider" : "validator";
    this.stop({ reason, detail: `The ${reason} stopped ${OUTAGE_RUNS} runs in a row. The last: ${result.detail}` });
  }

  private async listen(over: AbortSignal): Promise<void> {
    while (!over.aborted) {
      await Promise.all([this.group.heartbeat.beat(), this.refresh()]);
      await sleep(POLL_MS, undefined, { signal: over }).catch(() => {});
    }
  }

  private async refresh(): Promise<void> {
    const { halt } = await this.group.refresh();
    if (halt) this.adopt(halt);
  }

  /** @returns whether this halt is new to the driver */
  private adopt(halt: Halt): boolean {
    if (strongerHalt(this.halt, halt) === this.halt) return false;
    this.halt = halt;
    for (const run of this.active.values()) this.enforce(run);
    return true;
  }

  private enforce(run: RunHandle): void {
    if (this.halt?.reason === "cancelled") this.track(run.cancel());
    if (this.halt?.reason === "interrupted") this.track(run.interrupt(this.halt.detail));
  }

  /** Runs work in the background. The drive waits for the work, and fails if the work fails. */
  private track(work: Promise<unknown>): void {
    const tracked = work.catch(this.broken.reject).finally(() => this.background.delete(tracked));
    this.background.add(tracked);
  }

  private get membership(): Membership {
    const { id, nanos } = this.group.record;
    return { id, nanos };
  }

  private resultAt({ index, name }: GroupItem): ItemResult {
    const result = this.results[index];
    if (!result) throw new Error(`No result is known for ${name} of ${this.group.id}.`);
    return result;
  }
}
