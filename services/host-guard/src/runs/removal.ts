import {
  type Bus,
  Catalog,
  compactFiles,
  eraseJournal,
  eraseRest,
  Journal,
  keepSpend,
  measureFiles,
} from "@errand/bus";
import {
  type Answer,
  inboxOf,
  isFinal,
  type Run,
  type RunSummary,
  singleFlight,
  summarize,
  UsageError,
} from "@errand/protocol";
import pLimit from "p-limit";
import { cancel } from "../core/control.ts";
import type { Decision } from "../core/decision.ts";
import type { RunActors } from "./actors.ts";

interface Terms {
  compact?: boolean;
  /** Given for a run that expires. The run then stays if it has changed since this time, or waits for a person. */
  before?: number;
}

export type RemoveRun = (id: string, terms: Terms) => Promise<Answer<"remove">>;

/** Deletes runs that are not running. It also finishes a removal that was interrupted, so the run need not exist. */
export function runRemover(bus: Bus, actors: RunActors): RemoveRun {
  const catalog = new Catalog(bus);
  const removing = singleFlight<Answer<"remove">>();
  const inTurn = pLimit(1);
  const countInTurn = pLimit(1);
  const uncounted = new Set<RunSummary>();
  let peakBytes = 0;

  /**
   * Cancels a run that has ended, so that no resume or approval can restart it while it is being deleted. Gives false
   * if the run is running.
   */
  async function makeFinal(id: string, before: number | undefined): Promise<boolean> {
    if (before !== undefined && ((await catalog.endedAt(id)) ?? Infinity) >= before) return false;
    // The summary spares reading the journal, which a removal that was cut off may have left incomplete.
    const summary = (await catalog.isLive(id)) ? undefined : await catalog.summary(id);
    if (summary && summary.status !== "running" && isFinal({ status: summary.status })) return true;
    const isOver = await actors
      .submit(id, (run, now) => cancelIfEnded(run, now, before))
      .catch((error: unknown) => {
        if (error instanceof UsageError) return true;
        throw error;
      });
    // This waits for the run's actor to write the summary.
    if (isOver) await actors.adopt(id);
    return isOver;
  }

  async function remove(id: string, { compact = true, before }: Terms): Promise<Answer<"remove">> {
    const [isOver, { bytes }] = await Promise.all([makeFinal(id, before), measureFiles(bus)]);
    peakBytes = Math.max(peakBytes, bytes);
    if (isOver) {
      const summary = await summaryOf(bus, id);
      if (summary) await count(summary);
      await eraseJournal(bus, id);
      // The run's actor finishes what it was writing, such as a late cost, and then finds that the run has gone.
      await actors.adopt(id);
      await eraseRest(bus, id);
    }
    if (compact) await inTurn(compactIfItPays);
    return isOver ? "done" : "running";
  }

  /** Runs of one day share a record, so all the runs that are waiting are counted in one write. */
  async function count(summary: RunSummary): Promise<void> {
    uncounted.add(summary);
    await countInTurn(async () => {
      if (!uncounted.has(summary)) return;
      const runs = [...uncounted];
      await keepSpend(bus, runs).finally(() => uncounted.delete(summary));
      for (const run of runs) uncounted.delete(run);
    });
  }

  async function compactIfItPays(): Promise<void> {
    if (await compactFiles(bus, peakBytes)) peakBytes = 0;
  }

  // A client asks again when an answer is slow. Its repeats share one removal, so that nothing is still deleting under
  // that id once the client has its answer.
  return (id, terms) => removing(id, () => remove(id, terms));
}

/** The journal stands in for a stored summary that this version cannot read. */
export async function summaryOf(bus: Bus, id: string): Promise<RunSummary | undefined> {
  const stored = await new Catalog(bus).summary(id);
  if (stored) return stored;
  const { run } = await new Journal(bus, id).load();
  return run && summarize(run, Date.now());
}

function* cancelIfEnded(run: Run, now: number, before: number | undefined): Decision<boolean> {
  if (before !== undefined && (run.updatedAt >= before || inboxOf(run).length > 0)) return false;
  return run.ended !== undefined && (yield* cancel(run, now, true)) === "done";
}
