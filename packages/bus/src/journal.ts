import { foldSheet, type Run, Sheet, STREAMS, SUBJECTS } from "@errand/protocol";
import { RepublishHeaders, type StoredMsg } from "@nats-io/jetstream";
import type { Msg } from "@nats-io/transport-node";
import pMap, { pMapIterable } from "p-map";
import { type Bus, Refusal } from "./connection.ts";
import { parse, seal, unseal } from "./envelope.ts";
import { appendAfter, getMessage } from "./streams.ts";

const READS_AT_ONCE = 16;
/** A stretch of the stream shorter than this is not worth splitting. */
const STRETCH_MIN = 32;
const POLL_MS = 500;
const STREAM = STREAMS.journal;

export interface Appended {
  sheet: Sheet;
  sequence: number;
}

/** One run's journal. It is read with no consumer: on a cluster, one can be placed on a node that has died. */
export class Journal {
  private readonly bus: Bus;
  private readonly run: string;
  private readonly subject: string;

  constructor(bus: Bus, run: string) {
    this.bus = bus;
    this.run = run;
    this.subject = `${STREAM.subject}.${run}`;
  }

  /** Gives undefined if the journal has grown past `after`. What could not be read back is refused. */
  async append(sheet: Sheet, after: number): Promise<number | undefined> {
    const payload = await seal(this.bus, this.run, parse(Sheet, sheet));
    return appendAfter(this.bus, this.subject, after, payload, async () => {
      const next = await this.next(after);
      return next && Buffer.compare(next.data, payload) === 0 ? next.seq : undefined;
    });
  }

  /** 0 for a run that does not exist. */
  async lastSequence(): Promise<number> {
    return (await getMessage(this.bus, STREAM, { last_by_subj: this.subject }))?.seq ?? 0;
  }

  pick(sequences: number[]): Promise<Sheet[]> {
    const get = async (seq: number): Promise<Sheet> => {
      const message = await getMessage(this.bus, STREAM, { seq });
      if (!message) throw new Refusal(`Message ${seq} of the journal of run ${this.run} is gone.`);
      return unseal(this.bus, Sheet, message);
    };
    return pMap(sequences, get, { concurrency: READS_AT_ONCE });
  }

  /** What the journal holds now, past a sequence. Each message names only the next, so stretches are walked side by side. */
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
      run = foldSheet(this.run, run, appended.sheet, sequence);
    }
    return { run, sequence };
  }

  /**
   * All that comes after a sequence, as it is appended, until the caller stops or the connection is closed. The server
   * announces each message with the sequence of the one before. A gap, or a silence, is made good by reading.
   */
  async *follow(after: number): AsyncGenerator<Appended> {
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
      for (let last = after; !nats.isClosed(); ) {
        const message = announced.shift();
        const sequence = Number(message?.headers?.get(RepublishHeaders.Sequence));
        if (message && Number(message.headers?.get(RepublishHeaders.LastSequence)) === last) {
          yield { sheet: await unseal(this.bus, Sheet, message), sequence };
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
    return { sheet: await unseal(this.bus, Sheet, message), sequence: message.seq };
  }
}
