import { Commit, type Event, STREAMS } from "@errand/protocol";
import type { StoredMsg } from "@nats-io/jetstream";
import pMap from "p-map";
import { decodeMessage, Unreadable } from "./codec.ts";
import { type Bus, Refusal } from "./connection.ts";
import type { Appended } from "./journal.ts";
import { getMessage } from "./streams.ts";

const { journal } = STREAMS;
const STRETCH = 256;
const READS_AT_ONCE = 16;

/** The sequence of the latest commit of any run. */
export async function endOfJournals(bus: Bus): Promise<number> {
  return (await bus.persist("read the journals", () => bus.manager.streams.info(journal.name))).state.last_seq;
}

/**
 * Reads the next stretch of all runs' commits, in the order in which they were appended.
 * @param types only the commits that may hold an event of these types are decoded and given
 * @returns `end`, the sequence up to which everything has been read
 */
export async function readJournals(
  bus: Bus,
  after: number,
  types: Event["type"][],
): Promise<{ commits: (Appended & { run: string })[]; end: number }> {
  const last = await endOfJournals(bus);
  // This skips the gap that removed runs have left.
  const first =
    last > after && (await getMessage(bus, journal, { seq: after + 1, next_by_subj: `${journal.subject}.>` }));
  if (!first) return { commits: [], end: after };
  const end = Math.max(first.seq, Math.min(last, first.seq + STRETCH - 1));
  const words = [...types, "spilled"].map((word) => `"${word}"`);

  async function open(message: StoredMsg | null): Promise<(Appended & { run: string })[]> {
    const text = message?.string() ?? "";
    if (!message || !words.some((word) => text.includes(word))) return [];
    try {
      const run = message.subject.slice(journal.subject.length + 1);
      return [{ run, sequence: message.seq, commit: await decodeMessage(bus, Commit, message) }];
    } catch (error) {
      // A large commit is one of its run's files, and the run may have been removed meanwhile.
      if (error instanceof Refusal && !(error instanceof Unreadable)) return [];
      throw error;
    }
  }

  const sequences = Array.from({ length: end - first.seq + 1 }, (_, index) => first.seq + index);
  const read = async (seq: number): ReturnType<typeof open> =>
    open(seq === first.seq ? first : await getMessage(bus, journal, { seq }));
  return { commits: (await pMap(sequences, read, { concurrency: READS_AT_ONCE })).flat(), end };
}
