import { type Bus, BusError, Journal } from "@errand/bus";
import { ownEvents, publicEvent, UsageError } from "@errand/protocol";
import type * as Wire from "../calls.ts";
import { nextTexts, trackWriters } from "./drafts.ts";

const COMMITS_PER_PAGE = 200;

/** The events that follow a position in a run's journal. If there are none, it gives null or, with `wait`, waits. */
export async function pageOfEvents(
  bus: Bus,
  { run, after: from, wait, writers }: Parameters<Wire.Calls["events"]>[0],
): Promise<Wire.EventPage | null> {
  const journal = new Journal(bus, run);
  const last = await journal.lastSequence();
  if (last === 0) throw new UsageError(`Run ${run} has been removed.`);
  if (last <= from && !wait) return null;
  const events = last <= from ? await nextTexts(bus, run, journal, from, writers) : [];
  if (events.length > 0) return { events, after: from, writers };
  let commits = 0;
  for await (const { commit, sequence } of journal.follow(from)) {
    const at = new Date(commit.at).toISOString();
    for (const event of ownEvents(commit.events))
      events.push(...trackWriters(writers, event, at), ...[publicEvent(run, event, at) ?? []].flat());
    if (sequence >= last || ++commits === COMMITS_PER_PAGE) return { events, after: sequence, writers };
  }
  throw new BusError(`The connection to the bus was closed while following run ${run}.`);
}
