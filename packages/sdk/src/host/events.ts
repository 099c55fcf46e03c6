import { type Bus, BusError, Journal } from "@errand/bus";
import { clip, describeEvent, type Event, itemId, oneLine, ownEvents, toUsd, UsageError } from "@errand/protocol";
import type * as Wire from "../calls.ts";
import type * as Library from "../types/index.d.ts";
import { nextTexts, trackWriters } from "./drafts.ts";

const COMMITS_PER_PAGE = 200;
const MESSAGE_LENGTH_MAX = 200;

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

/** The library's events are public. Each is a plainer view of one journal event, and most journal events have none. */
function publicEvent(run: string, event: Event, at: string): Library.RunEvent | undefined {
  const agent = "agent" in event ? event.agent : "";
  const said = oneLine(clip(describeEvent(event), MESSAGE_LENGTH_MAX));
  const ofRun = { at, message: said };
  const ofAgent = { at, agent, message: `${agent}: ${said}` };
  switch (event.type) {
    case "run.started":
      return { type: "started", ...ofRun };
    case "run.resumed":
      return { type: "resumed", ...ofRun };
    case "run.ended": {
      const { ending } = event;
      return { type: "ended", ...ofRun, status: ending.status, reason: "reason" in ending ? ending.reason : null };
    }
    case "agent.briefed":
      return { type: "delegated", ...ofAgent, task: event.brief.task };
    case "model.replied": {
      const calls = event.reply.calls.map(({ name, arguments: written }) => ({ name, arguments: written }));
      return { type: "replied", ...ofAgent, text: event.reply.text, calls };
    }
    case "attempt.settled":
      return event.usage && { type: "charged", ...ofAgent, usd: toUsd(event.nanos) };
    case "model.switched":
      return { type: "switched", ...ofAgent, from: event.from.name, to: event.to.name };
    case "agent.reported":
      return { type: "reported", ...ofAgent, status: event.report.status, summary: event.report.summary };
    case "candidate.judged": {
      const { mode, verdict } = event;
      if (mode !== "submit" || verdict.kind === "broken") return undefined;
      const passed = verdict.kind === "passed";
      return { type: "judged", ...ofAgent, passed, problems: passed ? [] : verdict.problems };
    }
    case "person.asked":
      return {
        type: "asked",
        ...ofAgent,
        item: { id: itemId(run, event.item), run, agent, ...event.asking, askedAt: at },
      };
    default:
      return undefined;
  }
}
