import type { Trace } from "@errand/app/watch/trace";
import { describeEvent, type Event } from "@errand/protocol";
import { missing } from "../problems.ts";
import { isNotable, type Note, noteOf } from "./notes.ts";
import { type Asked, mapPage, type Page, pageOf } from "./paging.ts";
import { searched } from "./search.ts";

const EVENTS_A_PAGE = 200;
const TEXT_MAX = 300;

export interface EventsView {
  notes: Page<Note>;
  agents: string[];
}

export function eventsView(trace: Trace, { agent, show, search, page }: Asked): EventsView {
  const its = agent ? trace.track(agent).moments : trace.moments;
  const shown = show === "notable" ? its.filter(({ event }) => isNotable(event)) : its;
  const found = searched(shown, search, ({ event }) => `${event.type} ${describeEvent(event)}`);
  return {
    notes: mapPage(pageOf(found, EVENTS_A_PAGE, page), (moment) => noteOf(moment, TEXT_MAX)),
    agents: [...trace.state.agents.keys()],
  };
}

export interface EventView {
  note: Note;
  event: Event;
  /** The event as text, since a browser would round a long number in parsing it. */
  json: string;
  total: number;
}

export function eventView({ moments }: Trace, { number }: Asked): EventView {
  const moment =
    moments[Number(number) - 1] ??
    missing(`This run has no event ${number}. Its events are numbered from 1 to ${moments.length}.`);
  return {
    note: noteOf(moment),
    event: moment.event,
    json: JSON.stringify(moment.event, null, 2),
    total: moments.length,
  };
}
