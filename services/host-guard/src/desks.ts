import type { Bus } from "@errand/bus";
import { type Run, UsageError } from "@errand/protocol";
import { keepTime } from "./core/control.ts";
import type { Decision } from "./core/decision.ts";
import { waitIfStalled } from "./core/outside.ts";
import { Desk, type DeskHooks } from "./desk.ts";

/** The runs that this guard has in memory: those that are running, and any that it is being asked about. */
export class Desks {
  /** Every pool that a run started here has named. */
  readonly pools = new Set<string>();
  private readonly desks = new Map<string, Desk>();
  private readonly bus: Bus;
  private readonly onAppended: DeskHooks["onAppended"];

  constructor(bus: Bus, onAppended: DeskHooks["onAppended"]) {
    this.bus = bus;
    this.onAppended = onAppended;
  }

  /** Starting a run that exists does nothing. */
  async create(id: string, start: () => Decision<unknown>): Promise<void> {
    await this.open(id).submit(function* (run) {
      if (!run) yield* start();
    });
    for (const { name } of this.peek(id)?.plan.lineup.pools ?? []) this.pools.add(name);
  }

  submit<T>(id: string, decide: (run: Run, now: number) => Decision<T>): Promise<T> {
    return this.open(id).submit(function* (run, now) {
      if (!run) throw new UsageError(`There is no run ${id}.`);
      const answer = yield* decide(run, now);
      yield* waitIfStalled(run, now);
      return answer;
    });
  }

  /** Takes up a run that the catalog marks as live, or makes sure that what is known of it is still the latest. */
  async adopt(id: string): Promise<void> {
    await this.open(id, true).submit(function* (run, now) {
      if (!run) return;
      yield* keepTime(run, now);
      yield* waitIfStalled(run, now);
    });
  }

  /** Forgets the runs that have gone to another guard. */
  keepOnly(isOwn: (id: string) => boolean): void {
    for (const [id, desk] of this.desks) if (!desk.working && !isOwn(id)) this.desks.delete(id);
  }

  peek(id: string): Run | undefined {
    return this.desks.get(id)?.run;
  }

  *all(): Generator<Run> {
    for (const { run } of this.desks.values()) if (run) yield run;
  }

  running(): IteratorObject<Run> {
    return this.all().filter(({ ended }) => !ended);
  }

  private open(id: string, adopted = false): Desk {
    const hooks = { onAppended: this.onAppended, onIdle: () => this.desks.delete(id) };
    const desk = this.desks.get(id) ?? new Desk(this.bus, id, adopted, hooks);
    this.desks.set(id, desk);
    return desk;
  }
}
