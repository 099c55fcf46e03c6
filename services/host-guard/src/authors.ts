import { type Bus, Catalog, ScriptShelf } from "@errand/bus";
import type { Run, Scripts } from "@errand/protocol";
import { afterMiss } from "./core/start.ts";
import type { Desks } from "./desks.ts";

/** When no saved script passes, one run a name pays a model for another, and the rest wait to try that. */
export class Authors {
  private readonly bus: Bus;
  private readonly desks: Desks;
  private readonly busy = new Set<string>();

  constructor(bus: Bus, desks: Desks) {
    this.bus = bus;
    this.desks = desks;
  }

  async round(): Promise<void> {
    const waiting = this.desks.running().filter(({ reuse }) => reuse.phase === "missed");
    const names = [...Map.groupBy(waiting, ({ plan }) => plan.reuse ?? "")].filter(([name]) => !this.busy.has(name));
    await Promise.all(
      names.map(([name, runs]) => {
        this.busy.add(name);
        return this.move(name, runs).finally(() => this.busy.delete(name));
      }),
    );
  }

  private async move(name: string, runs: Run[]): Promise<void> {
    const hasMoreToTry = ({ reuse }: Run, { scripts }: Scripts): boolean =>
      scripts.some(({ id }) => !reuse.tried.includes(id));
    // An author's script is kept before its run ends, so one that has just ended makes this write conflict.
    const kept = await new ScriptShelf(this.bus, name).change(async (kept) => {
      const next = runs.find((run) => !hasMoreToTry(run, kept));
      if (!next || (kept.author !== undefined && (await new Catalog(this.bus).isLive(kept.author)))) return undefined;
      return { ...kept, author: next.id };
    });
    await Promise.all(
      runs.map((run) => {
        const next = hasMoreToTry(run, kept) ? "try" : kept.author === run.id && "write";
        return next && this.desks.submit(run.id, (state) => afterMiss(state, next));
      }),
    );
  }
}
