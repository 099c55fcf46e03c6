import { isBlank } from "./json.ts";

const BLANK_EVENTS_MAX = 1000;

/**
 * These limits are well past any honest stream. A token may come in pieces, be a long run of one character, and have
 * much JSON around it.
 */
const PER_TOKEN = { events: 4, characters: 128, bytes: 2048 };
/** For what a stream holds beside the output, such as signatures, keep-alives and echoes of the request. */
const SPARE = { events: 2048, characters: 65_536, bytes: 4 * 2 ** 20 };

export type Ceilings = typeof SPARE;

export function ceilingsFor(cap: number): Ceilings {
  const ceiling = (what: keyof Ceilings): number => SPARE[what] + cap * PER_TOKEN[what];
  return { events: ceiling("events"), characters: ceiling("characters"), bytes: ceiling("bytes") };
}

/** Gives a function that takes each event's output, and throws once the stream has run away. */
export function runawayCheck(ceilings: Ceilings): (output: string) => void {
  let events = 0;
  let characters = 0;
  let blanks = 0;
  return (output) => {
    events += 1;
    characters += output.length;
    blanks = isBlank(output) ? blanks + 1 : 0;
    if (blanks > BLANK_EVENTS_MAX) throw new Error(`the server sent over ${BLANK_EVENTS_MAX} blank fragments in a row`);
    if (events > ceilings.events || characters > ceilings.characters) {
      throw new Error("the server sent far more than the output cap allows");
    }
  };
}
