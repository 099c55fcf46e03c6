import { Commit, foldCommit, type Run, STREAMS, SUBJECTS } from "@errand/protocol";
import { RepublishHeaders, type StoredMsg } from "@nats-io/jetstream";
import type { Msg } from "@nats-io/transport-node";
import pMap, { pMapIterable } from "p-map";
import { decodeMessage, encodeMessage, parse } from "./codec.ts";
import { type Bus, Refusal } from "./connection.ts";
import { appendAfter, getMessage } from "./streams.ts";

const READS_AT_ONCE = 16;
/** A stretch of the stream shorter than this is not worth splitting. */
const STRETCH_MIN = 32;
const POLL_MS = 500;
const STREAM = STREAMS.journal;

export interface Appended {
  commit: Commit;
  sequence: number;
}

/** One run's journal. It is read without a consumer, because a cluster can place a consumer on a node that has died. */
export class Journal {
  private readonly bus: Bus;
  private readonly run: string;
  private readonly subject: string;

  constructor(bus: Bus, run: string) {
    this.bus = bus;
    this.run = run;
    this.subject = `${STREAM.subject}.${run}`;
  }

  /**
   * Gives the commit's sequence, or undefined if the journal has grown past `after`. A commit that does not fit its
   * schema is refused.
   */
  async append(commit: Commit, after: number): Promise<number | undefined> {
    const payload = await encodeMessage(this.bus, this.run, parse(Commit, commit));
    return appendAfter(this.bus, this.subject, after, payload, async () => {
      const next = await this.next(after);
      return next && Buffer.compare(next.data, payload) === 0 ? next.seq : undefined;
    });
  }

  /** 0 for a run that does not exist. */
  async lastSequence(): Promise<number> {
    return (await getMessage(this.bus, STREAM, { last_by_subj: this.subject }))?.seq ?? 0;
  }

  pick(sequences: number[]): Promise<Commit[]> {
    const get = async (seq: number): Promise<Commit> => {
      const message = await getMessage(this.bus, STREAM, { seq });
      if (!message) throw new Refusal(`Message ${seq} of the journal of run ${this.run} is gone.`);
      return decodeMessage(this.bus, Commit, message);
    };
    return pMap(sequences, get, { concurrency: READS_AT_ONCE });
  }

  /**
   * The commits that follow a sequence. Each read finds only the next message, so several stretches of the stream are
   * read in parallel.
   */
  async *read(after = 0): AsyncGenerator<Appended> {
    const last = await this.lastSequence();
    const first = last > after ? await this.next(after) : null;
    if (!first) return;
    yield await this.open(first);
    const length = Math.max(STRETCH_MIN, Math.ceil((last - first.seq) / READS_AT_ONCE));
    const starts = Array.from(
      { length: Math.ceil((last - first.seq) / length) },
      (_, index) => first.seq + index * length,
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
        const sequence = Number(message?.headers?.get(RepublishHeaders.Sequence));
        if (message && Number(message.headers?.get(RepublishHeaders.LastSequence)) === last) {
          yield { commit: await decodeMessage(this.bus, Commit, message), sequence };
          last = sequence;
        } else if (!message || sequence > last) {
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
    for (let message = await this.next(after); message && message.seq <= last; ) {
      found.push(await this.open(message));
      message = message.seq < last ? await this.next(message.seq) : null;
    }
    return found;
  }

  private next(after: number): Promise<StoredMsg | null> {
    return getMessage(this.bus, STREAM, { seq: after + 1, next_by_subj: this.subject });
  }

  private async open(message: StoredMsg): Promise<Appended> {
    return { commit: await decodeMessage(this.bus, Commit, message), sequence: message.seq };
  }
}
