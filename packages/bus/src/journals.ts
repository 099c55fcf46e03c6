import { Commit, type Event, journalStream } from "@errand/protocol";
import type { StoredMsg } from "@nats-io/jetstream";
import pMap from "p-map";
import { decodeMessage, Unreadable } from "./codec.ts";
import { type Bus, Refusal } from "./connection.ts";
import type { Appended } from "./journal.ts";
import { readJournalLayout, sequenceOf } from "./journal-streams.ts";
import { getMessage } from "./streams.ts";

const STRETCH = 256;
const READS_AT_ONCE = 16;

type RunCommit = Appended & { run: string };

/** The position of the latest message in each of the journal's streams. */
export async function endOfJournals(bus: Bus): Promise<number[]> {
  const { created } = await readJournalLayout(bus);
  const endOf = async (name: string): Promise<number> =>
    (await bus.persist("read the journals", () => bus.manager.streams.info(name))).state.last_seq;
  return Promise.all(Array.from({ length: created }, (_, stream) => endOf(journalStream(stream).name)));
}

/**
 * Reads the next stretch of all runs' commits. Each run's commits come in the order in which they were appended.
 * @param after a position for each stream. A stream that has none is read from its start.
 * @param types only the commits that may hold an event of these types are decoded and given
 * @returns `end`, the positions up to which everything has been read
 */
export async function readJournals(
  bus: Bus,
  after: number[],
  types: Event["type"][],
): Promise<{ commits: RunCommit[]; end: number[] }> {
  const words = [...types, "spilled"].map((word) => `"${word}"`);
  const stretches = await pMap(await endOfJournals(bus), (last, stream) =>
    readStretch(bus, stream, after[stream] ?? 0, last, words),
  );
  return { commits: stretches.flatMap(({ commits }) => commits), end: stretches.map(({ end }) => end) };
}

async function readStretch(
  bus: Bus,
  stream: number,
  after: number,
  last: number,
  words: string[],
): Promise<{ commits: RunCommit[]; end: number }> {
  const journal = journalStream(stream);
  // This skips the gap that removed runs have left.
  const first =
    last > after && (await getMessage(bus, journal, { seq: after + 1, next_by_subj: `${journal.subject}.>` }));
  if (!first) return { commits: [], end: after };
  const end = Math.max(first.seq, Math.min(last, first.seq + STRETCH - 1));

  async function open(message: StoredMsg | null): Promise<RunCommit[]> {
    const text = message?.string() ?? "";
    if (!message || !words.some((word) => text.includes(word))) return [];
    try {
      const run = message.subject.slice(journal.subject.length + 1);
      return [{ run, sequence: sequenceOf(stream, message.seq), commit: await decodeMessage(bus, Commit, message) }];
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
