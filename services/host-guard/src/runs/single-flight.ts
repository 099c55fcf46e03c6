import { type Bus, Catalog, ScriptStore } from "@errand/bus";
import { type Run, type Scripts, singleFlight } from "@errand/protocol";
import { afterMiss } from "../core/start.ts";
import type { RunActors } from "./actors.ts";

/**
 * When no saved script passes, only one run for each `reuse` name pays a model for a new script. The other runs wait,
 * and then try that script.
 */
export class ScriptSingleFlight {
  private readonly bus: Bus;
  private readonly actors: RunActors;
  private readonly moving = singleFlight<void>();

  constructor(bus: Bus, actors: RunActors) {
    this.bus = bus;
    this.actors = actors;
  }

  async round(): Promise<void> {
    const waiting = this.actors.running().filter(({ reuse }) => reuse.phase === "missed");
    const byName = Map.groupBy(waiting, ({ plan }) => plan.reuse ?? "");
    await Promise.all(Array.from(byName, ([name, runs]) => this.moving(name, () => this.move(name, runs))));
  }

  private async move(name: string, runs: Run[]): Promise<void> {
    const hasMoreToTry = ({ reuse }: Run, { scripts }: Scripts): boolean =>
      scripts.some(({ id }) => !reuse.tried.includes(id));
    // An author saves its script before its run ends. So if the author has just ended, this write conflicts and sees
    // the new script.
    const kept = await new ScriptStore(this.bus, name).change(async (kept) => {
      const next = runs.find((run) => !hasMoreToTry(run, kept));
      if (!next || (kept.author !== undefined && (await new Catalog(this.bus).isLive(kept.author)))) return undefined;
      return { ...kept, author: next.id };
    });
    await Promise.all(
      runs.map((run) => {
        const next = hasMoreToTry(run, kept) ? "try" : kept.author === run.id && "write";
        return next && this.actors.submit(run.id, (state) => afterMiss(state, next));
      }),
    );
  }
}
