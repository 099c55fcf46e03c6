import type { Bus } from "@errand/bus";
import { type Run, UsageError } from "@errand/protocol";
import { keepTime } from "../core/control.ts";
import type { Decision } from "../core/decision.ts";
import { waitIfStalled } from "../core/external.ts";
import { type ActorHooks, RunActor } from "./actor.ts";

/** The actors of the runs that are running on this guard, and of any other run that the guard is being asked about. */
export class RunActors {
  /** Every pool that a run started here has named. */
  readonly pools = new Set<string>();
  private readonly actors = new Map<string, RunActor>();
  private readonly bus: Bus;
  private readonly hooks: Omit<ActorHooks, "onIdle">;

  constructor(bus: Bus, hooks: Omit<ActorHooks, "onIdle">) {
    this.bus = bus;
    this.hooks = hooks;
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

  /**
   * Takes up a run that the catalog marks as live. If the run is in memory already, this checks that its state is still
   * the latest.
   */
  async adopt(id: string): Promise<void> {
    await this.open(id, true).submit(function* (run, now) {
      if (!run) return;
      yield* keepTime(run, now);
      yield* waitIfStalled(run, now);
    });
  }

  /** Forgets the runs that have gone to another guard. */
  keepOnly(isOwn: (id: string) => boolean): void {
    for (const [id, actor] of this.actors) if (!actor.working && !isOwn(id)) this.actors.delete(id);
  }

  peek(id: string): Run | undefined {
    return this.actors.get(id)?.run;
  }

  *all(): Generator<Run> {
    for (const { run } of this.actors.values()) if (run) yield run;
  }

  running(): IteratorObject<Run> {
    return this.all().filter(({ ended }) => !ended);
  }

  private open(id: string, adopted = false): RunActor {
    const hooks = { ...this.hooks, onIdle: () => this.actors.delete(id) };
    const actor = this.actors.get(id) ?? new RunActor(this.bus, id, adopted, hooks);
    this.actors.set(id, actor);
    return actor;
  }
}
