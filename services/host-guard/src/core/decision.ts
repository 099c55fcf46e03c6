import type { Event } from "@errand/protocol";

/**
 * A decision yields events and returns an answer. It changes nothing itself: whoever drives it folds each event into
 * the run before taking the next, so the code after a `yield` sees that event's effect.
 */
export type Decision<Answer = void> = Generator<Event, Answer, void>;

/** A sender asked for something that no correct sender would. */
export class Forbidden extends Error {}
