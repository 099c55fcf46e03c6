import { Commit, foldCommit, journalStream, type Run, SUBJECTS } from "@errand/protocol";
import { RepublishHeaders, type StoredMsg } from "@nats-io/jetstream";
import type { Msg } from "@nats-io/transport-node";
import pMap, { pMapIterable } from "p-map";
import { decodeMessage, encodeMessage, parse } from "./codec.ts";
import { type Bus, Refusal } from "./connection.ts";
import { locate, place, placementIn, sequenceOf, subjectOf, writePlacement } from "./journal-streams.ts";
import { appendAfter, getMessage } from "./streams.ts";

const READS_AT_ONCE = 16;
/** A stretch of the stream shorter than this is not worth splitting. */
const STRETCH_MIN = 32;
const POLL_MS = 500;

export interface Appended {
  commit: Commit;
  sequence: number;
}

type Stored = StoredMsg & Pick<Appended, "sequence">;

/** One run's journal. It is read without a consumer, because a cluster can place a consumer on a node that has died. */
export class Journal {
  private readonly bus: Bus;
  private readonly run: string;
  /** The stream in which the journal was last found. */
  private stream = 0;

  constructor(bus: Bus, run: string) {
    this.bus = bus;
    this.run = run;
  }

  /**
   * Gives the commit's sequence, or undefined if the journal has grown past `after`. A commit that does not fit its
   * schema is refused.
   */
  async append(commit: Commit, after: number): Promise<number | undefined> {
    const payload = await encodeMessage(this.bus, this.run, parse(Commit, commit));
    const from = after === 0 ? sequenceOf(await place(this.bus, this.run), 0) : after;
    const { stream, seq } = locate(from);
    const appended = await appendAfter(this.bus, subjectOf(stream, this.run), seq, payload, async () => {
      const next = await this.next(from);
      return next && Buffer.compare(next.data, payload) === 0 ? locate(next.sequence).seq : undefined;
    });
    if (appended === undefined) return undefined;
    // The removal of an earlier run with this id may have deleted the placement meanwhile.
    if (after === 0 && stream > 0) await writePlacement(this.bus, this.run, stream);
    this.stream = stream;
    return sequenceOf(stream, appended);
  }

  /** 0 for a run that does not exist. */
  async lastSequence(): Promise<number> {
    const known = this.stream > 0 && (await this.lastIn(this.stream));
    if (known) return known.sequence;
    const first = await this.lastIn(0);
    this.stream = (first && placementIn(first)) ?? 0;
    return (this.stream > 0 ? await this.lastIn(this.stream) : first)?.sequence ?? 0;
  }

  /** The commits may be shared with other readers, so they must not be changed. */
  pick(sequences: number[]): Promise<Commit[]> {
    const get = async (sequence: number): Promise<Commit> => {
      const { stream, seq } = locate(sequence);
      const message = await this.get(stream, { seq });
      if (!message) throw new Refusal(`Message ${seq} of the journal of run ${this.run} is gone.`);
      return decodeMessage(this.bus, Commit, message);
    };
    return pMap(sequences, (sequence) => this.bus.readOnce(`${this.run} ${sequence}`, () => get(sequence)), {
      concurrency: READS_AT_ONCE,
    });
  }

  /**
   * The commits that follow a sequence. Each read finds only the next message, so several stretches of the stream are
   * read in parallel.
   */
  async *read(after = 0): AsyncGenerator<Appended> {
    const last = await this.lastSequence();
    const first = last > after ? await this.next(Math.max(after, sequenceOf(locate(last).stream, 0))) : null;
    if (!first) return;
    yield await this.open(first);
    const length = Math.max(STRETCH_MIN, Math.ceil((last - first.sequence) / READS_AT_ONCE));
    const starts = Array.from(
      { length: Math.ceil((last - first.sequence) / length) },
      (_, index) => first.sequence + index * length,
    );
    const walk = (start: number): Promise<Appended[]> => this.between(start, Math.min(start + length, last));
    for await (const stretch of pMapIterable(starts, walk, { concurrency: READS_AT_ONCE })) yield* stretch;
  }

  async load(): Promise<{ run: Run | undefined; sequence: number }> {
    let run: Run | undefined;
    let sequence = 0;
    for await (const appended of this.read()) {
      sequence = appended.sequence;
      // A removal that was cut off, or a crash of NATS after it, can leave the end of a journal without its start.
      if (run || appended.commit.events[0]?.type === "run.started")
        run = foldCommit(this.run, run, appended.commit, sequence);
    }
    return { run, sequence };
  }

  /**
   * Yields each commit after a sequence as it is appended, until the caller stops or the connection is closed.
   * The server announces each message with the sequence of the previous message. After a gap or a silence, the journal is
   * read directly.
   */
  async *follow(after: number, signal?: AbortSignal): AsyncGenerator<Appended> {
    const { nats } = this.bus;
    const announced: Msg[] = [];
    let wake = (): void => {};
    const subscription = nats.subscribe(SUBJECTS.appended(this.run), {
      callback(error, message) {
        if (!error) announced.push(message);
        wake();
      },
    });
    const poll = setInterval(() => wake(), POLL_MS);
    try {
      for (let last = after; !nats.isClosed() && !signal?.aborted; ) {
        const message = announced.shift();
        // The first commit is always read directly, which shows the journal's stream.
        const { stream, seq } = locate(last);
        const header = (name: string): string | undefined => message?.headers?.get(name);
        const sequence = sequenceOf(stream, Number(header(RepublishHeaders.Sequence)));
        const isOfStream = seq > 0 && header(RepublishHeaders.Stream) === journalStream(stream).name;
        if (message && isOfStream && Number(header(RepublishHeaders.LastSequence)) === seq) {
          yield { commit: await decodeMessage(this.bus, Commit, message), sequence };
          last = sequence;
        } else if (!isOfStream || sequence > last) {
          for await (const appended of this.read(last)) {
            yield appended;
            last = appended.sequence;
          }
        }
        if (announced.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      clearInterval(poll);
      subscription.unsubscribe();
    }
  }

  private async between(after: number, last: number): Promise<Appended[]> {
    const found: Appended[] = [];
    for (let message = await this.next(after); message && message.sequence <= last; ) {
      found.push(await this.open(message));
      message = message.sequence < last ? await this.next(message.sequence) : null;
    }
    return found;
  }

  private next(after: number): Promise<Stored | null> {
    const { stream, seq } = locate(after);
    return this.get(stream, { seq: seq + 1, next_by_subj: subjectOf(stream, this.run) });
  }

  private lastIn(stream: number): Promise<Stored | null> {
    return this.get(stream, { last_by_subj: subjectOf(stream, this.run) });
  }

  private async get(stream: number, query: Parameters<typeof getMessage>[2]): Promise<Stored | null> {
    const message = await getMessage(this.bus, journalStream(stream), query);
    return message && Object.assign(message, { sequence: sequenceOf(stream, message.seq) });
  }

  private async open(message: Stored): Promise<Appended> {
    return { commit: await decodeMessage(this.bus, Commit, message), sequence: message.sequence };
  }
}
