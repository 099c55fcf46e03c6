import { type Bus, BusError, Catalog, Journal, Unreadable } from "@errand/bus";
import { type Commit, indexCommit, isAtRest, messageOf, type Run, summarize, UsageError } from "@errand/protocol";
import { stopOnFault } from "../core/control.ts";
import { type Draft, enact } from "../core/decide.ts";
import { type Decision, Forbidden } from "../core/decision.ts";
import { dispatch, outstanding } from "./dispatch.ts";

/**
 * An append costs far more than a command in it. But agents that are answered together come back together, and large
 * groups would keep the guard and the workers waiting for each other.
 */
const COMMANDS_PER_APPEND_MAX = 32;

interface Request {
  decide(run: Run | undefined, now: number): Decision<unknown>;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
  /** An unexpected exception that handling the request has thrown. The request then stops the run instead. */
  fault?: Error;
}

export interface ActorHooks {
  /** Called each time that the run has been read from its journal. */
  onLoaded(run: Run): void;
  /** Called once for each commit that this process appended. */
  onAppended(run: Run, commit: Commit): void;
  /** No command is waiting, and the run is at rest or its state is in doubt. So the actor can be forgotten. */
  onIdle(): void;
}

/**
 * The single writer of one run, which decides its commands in order. One append is in flight at a time, and carries the
 * events of all the commands that arrived meanwhile. No command is answered before its append is acknowledged. If two
 * guards have an actor for one run, the journal's sequence check keeps the run correct.
 */
export class RunActor {
  /** The run as last decided, which may be ahead of the journal. Never answer a command from it directly. */
  run: Run | undefined;
  private sequence: number | undefined;
  private readonly waiting: Request[] = [];
  working = false;
  /** Whether the catalog marks the run as live. */
  private marked: boolean | "perhaps";
  private readonly id: string;
  private readonly bus: Bus;
  private readonly hooks: ActorHooks;
  private readonly journal: Journal;
  private readonly catalog: Catalog;

  constructor(bus: Bus, id: string, adopted: boolean, hooks: ActorHooks) {
    this.id = id;
    this.marked = adopted && "perhaps";
    this.bus = bus;
    this.hooks = hooks;
    this.journal = new Journal(bus, id);
    this.catalog = new Catalog(bus);
  }

  submit<T>(decide: (run: Run | undefined, now: number) => Decision<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.waiting.push({ decide, resolve, reject });
      if (!this.working) void this.work();
    });
  }

  private async work(): Promise<void> {
    this.working = true;
    while (this.waiting.length > 0) {
      const requests = this.waiting.splice(0, COMMANDS_PER_APPEND_MAX);
      try {
        // After a conflict or a fault the same commands are decided afresh, on what the journal holds.
        while (!(await this.settle(requests))) this.sequence = undefined;
      } catch (error) {
        this.sequence = undefined;
        if (error instanceof BusError || requests.every(({ fault }) => fault))
          for (const request of requests) request.reject(error);
        else this.waiting.unshift(...requests.map((request) => ({ ...request, fault: asFault(error) })));
      }
    }
    this.working = false;
    if (!this.run || isAtRest(this.run) || this.sequence === undefined) this.hooks.onIdle();
  }

  /** @returns false if the journal had moved on, or a fault has spoilt the state */
  private async settle(requests: Request[]): Promise<boolean> {
    const fresh = this.sequence === undefined;
    this.sequence ??= await this.load();

    const draft: Draft = { id: this.id, run: this.run, events: [] };
    const now = Date.now();
    const replies: (() => void)[] = [];
    for (const request of requests) {
      const reply = decideOne(draft, request, now);
      if (!reply) return false;
      replies.push(reply);
    }
    this.run = draft.run;

    if (draft.run && draft.events.length > 0) {
      if (!(await this.append(draft.run, { version: 1, at: now, events: draft.events }, this.sequence))) return false;
    } else if (!fresh && (await this.journal.lastSequence()) !== this.sequence) {
      return false;
    }
    for (const reply of replies) reply();
    await dispatch(this.bus, this.id, draft.events);
    if (this.marked && (!draft.run || isAtRest(draft.run))) {
      await (draft.run
        ? this.catalog.markEnded(summarize(draft.run, now), draft.run.external.items > 0)
        : this.catalog.unmark(this.id));
      this.marked = false;
    }
    return true;
  }

  private async load(): Promise<number> {
    const { run, sequence } = await this.journal.load().catch((cause: unknown) => {
      if (!(cause instanceof Unreadable)) throw cause;
      // This counts as an outage, so that senders keep their work until a newer guard has the run.
      const problem = `a newer errand has written to run ${this.id}, and this host-guard cannot read that`;
      throw new BusError(`${problem}. Upgrade every service`, { cause });
    });
    this.run = run;
    if (!run) return sequence;
    this.hooks.onLoaded(run);
    await dispatch(this.bus, this.id, outstanding(run));
    return sequence;
  }

  private async append(run: Run, commit: Commit, after: number): Promise<boolean> {
    if (after === 0) await this.catalog.add(this.id);
    // Any change makes the stored summary stale. After a crash, the live mark gets the summary rewritten.
    if (this.marked !== true) await this.catalog.markLive(this.id);
    this.marked = true;

    const sequence = await this.journal.append(commit, after);
    if (sequence === undefined) return false;
    this.sequence = sequence;
    indexCommit(run, commit, sequence);
    this.hooks.onAppended(run, commit);
    return true;
  }
}

const asFault = (error: unknown): Error => (error instanceof Error ? error : new Error(messageOf(error)));

/**
 * A decision that throws unexpectedly may have done half of its work, which spoils the draft.
 * @returns what to tell the sender once the draft is in the journal, or undefined if the draft is spoilt
 */
function decideOne(draft: Draft, request: Request, now: number): (() => void) | undefined {
  const { decide, resolve, reject, fault } = request;
  if (fault) {
    if (draft.run) enact(draft, stopOnFault(draft.run, fault.message, now), now);
    return () => reject(fault);
  }
  try {
    const answer = enact(draft, decide(draft.run, now), now);
    return () => resolve(answer);
  } catch (error) {
    if (error instanceof Forbidden || error instanceof UsageError) return () => reject(error);
    request.fault = asFault(error);
    return undefined;
  }
}
