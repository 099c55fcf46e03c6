import { type Bus, Catalog, compactFiles, eraseJournal, eraseRest, measureFiles } from "@errand/bus";
import { type Answer, type Command, isFinal, type Run, UsageError } from "@errand/protocol";
import pLimit from "p-limit";
import { cancel } from "./core/control.ts";
import type { Decision } from "./core/decision.ts";
import type { Desks } from "./desks.ts";

/** Deletes runs that are not running. It finishes a removal that was cut off, and so needs no run to exist. */
export function runRemover(
  bus: Bus,
  desks: Desks,
): (id: string, command: Command<"remove">) => Promise<Answer<"remove">> {
  const catalog = new Catalog(bus);
  const underWay = new Map<string, Promise<Answer<"remove">>>();
  const inTurn = pLimit(1);
  let peakBytes = 0;

  /** So that no resume or approval can set the run going while it is being deleted. False if it is running. */
  async function makeFinal(id: string): Promise<boolean> {
    // The summary spares reading the journal, which a removal that was cut off may have left incomplete.
    const summary = (await catalog.isLive(id)) ? undefined : await catalog.summary(id);
    if (summary && summary.status !== "running" && isFinal({ status: summary.status })) return true;
    const isOver = await desks.submit(id, cancelIfEnded).catch((error: unknown) => {
      if (error instanceof UsageError) return true;
      throw error;
    });
    // This waits for the desk to write the summary.
    if (isOver) await desks.adopt(id);
    return isOver;
  }

  async function remove(id: string, { compact = true }: Command<"remove">): Promise<Answer<"remove">> {
    const [isOver, { bytes }] = await Promise.all([makeFinal(id), measureFiles(bus)]);
    peakBytes = Math.max(peakBytes, bytes);
    if (isOver) {
      await eraseJournal(bus, id);
      // The desk finishes what it was writing, such as a late cost, and then finds that the run has gone.
      await desks.adopt(id);
      await eraseRest(bus, id);
    }
    if (compact) await inTurn(compactIfItPays);
    return isOver ? "done" : "running";
  }

  async function compactIfItPays(): Promise<void> {
    if (await compactFiles(bus, peakBytes)) peakBytes = 0;
  }

  // A client asks again when an answer is slow. Once it has one, no earlier try may still be deleting under that id.
  return (id, command) => {
    const removal = underWay.get(id) ?? remove(id, command).finally(() => underWay.delete(id));
    underWay.set(id, removal);
    return removal;
  };
}

function* cancelIfEnded(run: Run, now: number): Decision<boolean> {
  return run.ended !== undefined && (yield* cancel(run, now)) === "done";
}
