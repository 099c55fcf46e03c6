import type { Appended } from "@errand/bus";
import { type Commit, type Event, ownEvents, type WebhookEvent } from "@errand/protocol";

/** Something that has happened in a run, and that a receiver is to be told. */
export interface Notice {
  run: string;
  /** The sequence of the commit in which it happened. */
  sequence: number;
  event: WebhookEvent;
}

/** Where notices go: a webhook's address, or a collector of traces. */
export interface Receiver {
  name: string;
  events: WebhookEvent[];
  /**
   * Throws unless the receiver has taken the notice.
   * @param journal the run's commits, up to and with that of the notice
   */
  deliver(notice: Notice, journal: Appended[], signal: AbortSignal): Promise<void>;
}

/** A commit can hold a notice only if it holds one of these. */
export const NOTICED_TYPES: Event["type"][] = ["run.ended", "person.asked"];

/**
 * A run that waits for a person has not ended, and nor has one that recovery stops and resumes in one commit. A removal
 * is not announced.
 */
export function noticesIn(commit: Commit): WebhookEvent[] {
  const events = ownEvents(commit.events);
  const last = events.findLast(({ type }) => type === "run.ended" || type === "run.resumed");
  return [
    ...(events.some(({ type }) => type === "person.asked") ? (["asked"] as const) : []),
    ...(last?.type === "run.ended" && last.ending.status !== "waiting" && !last.forRemoval ? (["ended"] as const) : []),
  ];
}

/** The same for every try of one notice. */
export const idOf = ({ run, sequence, event }: Notice): string => `${run}_${sequence}_${event}`;
