import { Batch, foldBatch, type Run, STREAMS } from "@errand/protocol";
import type { JsMsg } from "@nats-io/jetstream";
import pMap from "p-map";
import { type Bus, Refusal } from "./connection.ts";
import { seal, unseal } from "./envelope.ts";
import { appendAfter, getMessage } from "./streams.ts";

const READS_AT_ONCE = 16;
const STALL_MS = 750;
const STREAM = STREAMS.journal;

export interface Appended {
  batch: Batch;
  sequence: number;
}

/** One run's journal. */
export class Journal {
  private readonly bus: Bus;
  private readonly run: string;
  private readonly subject: string;

  constructor(bus: Bus, run: string) {
    this.bus = bus;
    this.run = run;
    this.subject = `${STREAM.subject}.${run}`;
  }

  /** Gives undefined if the journal has grown past `after`. */
  async append(batch: Batch, after: number): Promise<number | undefined> {
    return appendAfter(this.bus, this.subject, after, await seal(this.bus, this.run, batch));
  }

  /** 0 for a run that does not exist. */
  async lastSequence(): Promise<number> {
    return (await getMessage(this.bus, STREAM, { last_by_subj: this.subject }))?.seq ?? 0;
  }

  pick(sequences: number[]): Promise<Batch[]> {
    const get = async (seq: number): Promise<Batch> => {
      const message = await getMessage(this.bus, STREAM, { seq });
      if (!message) throw new Refusal(`Message ${seq} of the journal of run ${this.run} is gone.`);
      return unseal(this.bus, Batch, message);
    };
    return pMap(sequences, get, { concurrency: READS_AT_ONCE });
  }

  /** What the journal holds now. */
  async *read(): AsyncGenerator<Appended> {
    const last = await this.lastSequence();
    if (last === 0) return;
    for await (const appended of this.follow(0)) {
      yield appended;
      if (appended.sequence >= last) return;
    }
    throw new Error(`The connection closed while run ${this.run} was being read.`);
  }

  async load(): Promise<{ run: Run | undefined; sequence: number }> {
    let run: Run | undefined;
    let sequence = 0;
    for await (const appended of this.read()) {
      sequence = appended.sequence;
      run = foldBatch(this.run, run, appended.batch, sequence);
    }
    return { run, sequence };
  }

  /** All that comes after a sequence, as it is appended, until the caller stops or the connection is closed. */
  async *follow(after: number): AsyncGenerator<Appended> {
    for (let last = after; !this.bus.nats.isClosed(); ) {
      for await (const message of this.deliveries(last)) {
        yield { batch: await unseal(this.bus, Batch, message), sequence: message.seq };
        last = message.seq;
      }
    }
  }

  /** Ends if it falls behind and stays there: on a cluster, a consumer dies with its node and says nothing. */
  private async *deliveries(after: number): AsyncGenerator<JsMsg> {
    const { streams } = this.bus;
    const options = { filter_subjects: this.subject, opt_start_seq: after + 1, inactive_threshold: 30_000 };
    const consumer = await this.bus.persist("open the journal", () => streams.consumers.get(STREAM.name, options));
    const messages = await consumer.consume({ max_messages: 64 });
    let [delivered, due] = [after, 0];
    const watchdog = setInterval(() => {
      if (delivered < due && messages.getPending() === 0) messages.stop();
      const before = delivered;
      this.lastSequence().then(
        (last) => {
          due = Math.min(last, before + 1);
        },
        (error: Error) => messages.stop(error),
      );
    }, STALL_MS);
    try {
      for await (const message of messages) {
        delivered = message.seq;
        yield message;
      }
    } finally {
      clearInterval(watchdog);
      messages.stop();
      // Tidiness only: the server drops an idle consumer by itself.
      consumer.delete().catch(() => {});
    }
  }
}
