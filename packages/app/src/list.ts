import { type Bus, Catalog } from "@errand/bus";
import { type RunSummary, summarize } from "@errand/protocol";
import { RunHandle } from "./run.ts";

/** Newest first. */
export async function* listRuns(bus: Bus): AsyncGenerator<RunSummary> {
  const catalog = new Catalog(bus);
  const live = new Set(await catalog.live());
  for await (const id of catalog.newestFirst()) {
    const stored = live.has(id) ? undefined : await catalog.summary(id);
    const run = stored ? undefined : await RunHandle.open(bus, id);
    if (stored) yield stored;
    else if (run) yield summarize(run.state, Date.now());
  }
}
