import { type Bus, Eraser } from "@errand/bus";
import { type Answer, type Run, UsageError } from "@errand/protocol";
import { cancel } from "./core/control.ts";
import type { Decision } from "./core/decision.ts";
import type { Desks } from "./desks.ts";

type Remover = (id: string) => Promise<Answer<"remove">>;

const removers = new WeakMap<Desks, Remover>();

/** Deletes a run that is not running. It finishes a removal that was cut off, and so needs no run to exist. */
export function removeRun(bus: Bus, desks: Desks, id: string): Promise<Answer<"remove">> {
  const remove = removers.get(desks) ?? removerFor(bus, desks);
  removers.set(desks, remove);
  return remove(id);
}

function removerFor(bus: Bus, desks: Desks): Remover {
  const eraser = new Eraser(bus);
  const underWay = new Map<string, Promise<Answer<"remove">>>();

  async function remove(id: string): Promise<Answer<"remove">> {
    const isOver = await desks.submit(id, makeFinal).catch((error: unknown) => {
      if (error instanceof UsageError) return true;
      throw error;
    });
    if (!isOver) return "running";
    await eraser.eraseJournal(id);
    // The desk finishes what it was writing, such as the summary, and then finds that the run has gone.
    await desks.adopt(id);
    await eraser.eraseRest(id);
    await eraser.repack();
    return "done";
  }

  // A client asks again when an answer is slow. Once it has one, no earlier try may still be deleting under that id.
  return (id) => {
    const removal = underWay.get(id) ?? remove(id).finally(() => underWay.delete(id));
    underWay.set(id, removal);
    return removal;
  };
}

/** So that no resume or approval can set it going while it is being deleted. */
function* makeFinal(run: Run, now: number): Decision<boolean> {
  return run.ended !== undefined && (yield* cancel(run, now)) === "done";
}
