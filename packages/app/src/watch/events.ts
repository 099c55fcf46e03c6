import { type Appended, type Bus, Journal } from "@errand/bus";
import { isFinal, ownEvents, publicEvent, type Run, type RunEvent } from "@errand/protocol";

/** Where an event stands in a journal: its commit's sequence, and its index among that commit's public events. */
export interface Position {
  sequence: number;
  index: number;
}

interface PlacedEvent {
  position: Position;
  event: RunEvent;
}

function eventsIn(run: string, { commit, sequence }: Appended, after: Position): PlacedEvent[] {
  const at = new Date(commit.at).toISOString();
  return ownEvents(commit.events)
    .flatMap((event) => publicEvent(run, event, at) ?? [])
    .map((event, index) => ({ event, position: { sequence, index } }))
    .filter(
      ({ position }) => sequence > after.sequence || (sequence === after.sequence && position.index > after.index),
    );
}

/** A run's public events after a position, past and then new, until the run is no longer running. */
export async function* followEvents(
  bus: Bus,
  { id }: Pick<Run, "id">,
  after: Position,
  signal: AbortSignal,
): AsyncGenerator<PlacedEvent> {
  const journal = new Journal(bus, id);
  const last = await journal.lastSequence();
  if (last === 0) return;
  let hasEnded = false;
  // The journal is read from its start, since only that shows whether the run has ended.
  for await (const appended of journal.follow(0, signal)) {
    yield* eventsIn(id, appended, after);
    for (const { type } of ownEvents(appended.commit.events))
      if (type === "run.ended" || type === "run.resumed") hasEnded = type === "run.ended";
    if (hasEnded && appended.sequence >= last) return;
  }
}

/** False once a run is over for good, and has no event after the position. */
export async function hasEventsAfter(
  bus: Bus,
  { state: { id, ended } }: { state: Run },
  after: Position,
): Promise<boolean> {
  if (!ended || !isFinal(ended.ending)) return true;
  for await (const appended of new Journal(bus, id).read(Math.max(0, after.sequence - 1)))
    if (eventsIn(id, appended, after).length > 0) return true;
  return false;
}
