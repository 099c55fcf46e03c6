// The journals can be split over several streams. A run's subject in the first stream holds either its journal or a
// placement, which names the stream that does. Both are written only to an empty subject, so a run has one journal,
// whatever the count of streams is or was.
import { digest, JournalLayout, JournalPlacement, journalStream, STREAMS, UsageError } from "@errand/protocol";
import { decodeMessage, parse } from "./codec.ts";
import { type Bus, isForbidden } from "./connection.ts";
import { appendAfter, createJournalStreams, getMessage } from "./streams.ts";

/** No run's id has an underscore. */
const LAYOUT_SUBJECT = `${STREAMS.journal.subject}._layout`;
const PLACEMENT_BYTES_MAX = 64;
/** Each stream has its own range of sequences, so a commit's sequence also says where the commit is. */
const SEQUENCES_PER_STREAM = 1e14;

export const sequenceOf = (stream: number, seq: number): number => stream * SEQUENCES_PER_STREAM + seq;

export const locate = (sequence: number): { stream: number; seq: number } => ({
  stream: Math.floor(sequence / SEQUENCES_PER_STREAM),
  seq: sequence % SEQUENCES_PER_STREAM,
});

export const subjectOf = (stream: number, run: string): string => `${journalStream(stream).subject}.${run}`;

export async function readJournalLayout(bus: Bus): Promise<JournalLayout & { revision: number }> {
  const message = await getMessage(bus, STREAMS.journal, { last_by_subj: LAYOUT_SUBJECT });
  if (!message) return { version: 1, streams: 1, created: 1, revision: 0 };
  return { ...(await decodeMessage(bus, JournalLayout, message)), revision: message.seq };
}

/** Has every guard spread new runs over this many streams. Runs that exist stay where they are. */
export async function splitJournal(bus: Bus, streams: number, replicas: number | undefined): Promise<void> {
  for (;;) {
    const { revision, ...layout } = await readJournalLayout(bus);
    if (layout.streams === streams) return;
    await createJournalStreams(bus, streams, replicas);
    await getMessage(bus, journalStream(streams - 1), { seq: 1 }).catch((cause: unknown) => {
      if (!isForbidden(cause)) throw cause;
      throw new UsageError(
        `ERRAND_JOURNAL_STREAMS is ${streams}, but NATS's users may use only the first stream. ` +
          "Run `errand credentials` again, and restart NATS with the new users.conf.",
        { cause },
      );
    });
    const next: JournalLayout = { ...layout, streams, created: Math.max(streams, layout.created) };
    if (await appendAfter(bus, LAYOUT_SUBJECT, revision, JSON.stringify(next))) return;
  }
}

/** The stream that a message names, or undefined if the message is a commit. */
export function placementIn(message: { data: Uint8Array; string(): string }): number | undefined {
  const isPlacement = message.data.length <= PLACEMENT_BYTES_MAX && message.string().includes('"stream"');
  return isPlacement ? parse(JournalPlacement, JSON.parse(message.string())).stream : undefined;
}

/** The stream of a run's journal, or undefined if the run has none yet. */
export async function findStream(bus: Bus, run: string): Promise<number | undefined> {
  const message = await getMessage(bus, STREAMS.journal, { last_by_subj: subjectOf(0, run) });
  return message ? (placementIn(message) ?? 0) : undefined;
}

/** @returns false if the run has a journal or a placement already */
export async function writePlacement(bus: Bus, run: string, stream: number): Promise<boolean> {
  const placement = JSON.stringify({ version: 1, stream } satisfies JournalPlacement);
  return (await appendAfter(bus, subjectOf(0, run), 0, placement)) !== undefined;
}

/** Gives the stream for a run's first commit. A hash of the run chooses, unless the run has been placed before. */
export async function place(bus: Bus, run: string): Promise<number> {
  const [found, { streams }] = await Promise.all([findStream(bus, run), readJournalLayout(bus)]);
  if (found !== undefined) return found;
  const chosen = Number.parseInt(digest(run).slice(0, 8), 16) % streams;
  return chosen === 0 || (await writePlacement(bus, run, chosen)) ? chosen : place(bus, run);
}
