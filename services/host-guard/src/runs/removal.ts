import { type Bus, Catalog, compactFiles, eraseJournal, eraseRest, measureFiles } from "@errand/bus";
import { type Answer, type Command, isFinal, type Run, singleFlight, UsageError } from "@errand/protocol";
import pLimit from "p-limit";
import { cancel } from "../core/control.ts";
import type { Decision } from "../core/decision.ts";
import type { RunActors } from "./actors.ts";

/** Deletes runs that are not running. It also finishes a removal that was interrupted, so the run need not exist. */
export function runRemover(
  bus: Bus,
  actors: RunActors,
): (id: string, command: Command<"remove">) => Promise<Answer<"remove">> {
  const catalog = new Catalog(bus);
  const removing = singleFlight<Answer<"remove">>();
  const inTurn = pLimit(1);
  let peakBytes = 0;

  /**
   * Cancels a run that has ended, so that no resume or approval can restart it while it is being deleted. Gives false
   * if the run is running.
   */
  async function makeFinal(id: string): Promise<boolean> {
    // The summary spares reading the journal, which a removal that was cut off may have left incomplete.
    const summary = (await catalog.isLive(id)) ? undefined : await catalog.summary(id);
    if (summary && summary.status !== "running" && isFinal({ status: summary.status })) return true;
    const isOver = await actors.submit(id, cancelIfEnded).catch((error: unknown) => {
      if (error instanceof UsageError) return true;
      throw error;
    });
    // This waits for the run's actor to write the summary.
    if (isOver) await actors.adopt(id);
    return isOver;
  }

  async function remove(id: string, { compact = true }: Command<"remove">): Promise<Answer<"remove">> {
    const [isOver, { bytes }] = await Promise.all([makeFinal(id), measureFiles(bus)]);
    peakBytes = Math.max(peakBytes, bytes);
    if (isOver) {
      await eraseJournal(bus, id);
      // The run's actor finishes what it was writing, such as a late cost, and then finds that the run has gone.
      await actors.adopt(id);
      await eraseRest(bus, id);
    }
    if (compact) await inTurn(compactIfItPays);
    return isOver ? "done" : "running";
  }

  async function compactIfItPays(): Promise<void> {
    if (await compactFiles(bus, peakBytes)) peakBytes = 0;
  }

  // A client asks again when an answer is slow. Its repeats share one removal, so that nothing is still deleting under
  // that id once the client has its answer.
  return (id, command) => removing(id, () => remove(id, command));
}

function* cancelIfEnded(run: Run, now: number): Decision<boolean> {
  return run.ended !== undefined && (yield* cancel(run, now)) === "done";
}
