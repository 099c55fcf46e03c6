import { RunId, RunSummary, STREAMS, type Stream } from "@errand/protocol";
import type { StoredMsg } from "@nats-io/jetstream";
import { z } from "zod";
import { decodeMessage, encodeMessage, parse } from "./codec.ts";
import type { Bus } from "./connection.ts";
import { Journal } from "./journal.ts";
import { getMessage, listSubjects, publish, purge } from "./streams.ts";

const { index, summaries, live, asking } = STREAMS;
const READS_AT_ONCE = 32;

/** Finds runs without reading their journals. Everything in the catalog can be derived from the journals. */
export class Catalog {
  private readonly bus: Bus;

  constructor(bus: Bus) {
    this.bus = bus;
  }

  /** Called before a run's first event, so a crash leaves at worst an id with no journal. */
  add(run: string): Promise<void> {
    return this.publish(`${index.subject}.all`, run);
  }

  /** The ids of all runs, each once. */
  async *newestFirst(): AsyncGenerator<string> {
    for await (const { run } of this.before(Infinity)) yield run;
  }

  /** The runs that were added before a position in the index, newest first. */
  async *before(position: number): AsyncGenerator<{ run: string; position: number }> {
    const seen = new Set<string>();
    const last = await getMessage(this.bus, index, { last_by_subj: `${index.subject}.all` });
    const first = (await nextIn(this.bus, index, 0))?.seq ?? Infinity;
    for (let top = Math.min(last?.seq ?? 0, position - 1); top >= first; top -= READS_AT_ONCE) {
      const reads = Array.from({ length: Math.min(READS_AT_ONCE, top) }, (_, back) =>
        getMessage(this.bus, index, { seq: top - back }),
      );
      for (const message of await Promise.all(reads)) {
        if (!message || seen.has(message.string())) continue;
        seen.add(message.string());
        yield { run: parse(RunId, message.string()), position: message.seq };
      }
    }
  }

  /** Drops the ids of removed runs from the start of the list, as far as they were added before a time. */
  async trim(before: number): Promise<void> {
    let end = 0;
    for await (const message of storedBefore(this.bus, index, before)) {
      if ((await new Journal(this.bus, message.string()).lastSequence()) > 0) break;
      end = message.seq + 1;
    }
    if (end > 0) await purge(this.bus, index, "all", { seq: end });
  }

  /** Called before a run starts or resumes, so every running run is marked. A marked run may still have ended. */
  markLive(run: string): Promise<void> {
    return this.publish(`${live.subject}.${run}`, "");
  }

  /** @param hasAsked whether the run has ever had anything in its inbox */
  async markEnded(summary: RunSummary, hasAsked: boolean): Promise<void> {
    if (summary.inbox.length > 0) await this.publish(`${asking.subject}.${summary.id}`, "");
    else if (hasAsked) await purge(this.bus, asking, summary.id);
    await this.dropSummary(summary.id);
    await this.publish(`${summaries.subject}.${summary.id}`, await encodeMessage(this.bus, summary.id, summary));
    await this.unmark(summary.id);
  }

  unmark(run: string): Promise<void> {
    return purge(this.bus, live, run);
  }

  async isLive(run: string): Promise<boolean> {
    return (await getMessage(this.bus, live, { last_by_subj: `${live.subject}.${run}` })) !== null;
  }

  /** The runs that had something in their inbox when they last ended. */
  asking(): Promise<string[]> {
    return listSubjects(this.bus, asking, asking.subject);
  }

  live(): Promise<string[]> {
    return listSubjects(this.bus, live, live.subject);
  }

  /**
   * The stored summary, which is current unless the run is marked live. A summary that this version cannot read counts
   * as absent.
   */
  async summary(run: string): Promise<RunSummary | undefined> {
    const message = await getMessage(this.bus, summaries, { last_by_subj: `${summaries.subject}.${run}` });
    return message ? this.open(message) : undefined;
  }

  /** When a run's summary was stored, or undefined if it has none. */
  async endedAt(run: string): Promise<number | undefined> {
    return (await getMessage(this.bus, summaries, { last_by_subj: `${summaries.subject}.${run}` }))?.time.getTime();
  }

  /** The runs whose summaries were stored before a time, oldest first. */
  async *endedBefore(time: number): AsyncGenerator<string> {
    for await (const { subject } of storedBefore(this.bus, summaries, time))
      yield subject.slice(summaries.subject.length + 1);
  }

  /**
   * A summary's place is its sequence number in the stream. A summary that is replaced or removed leaves its place
   * empty.
   */
  async places(): Promise<{ first: number; last: number; taken: number }> {
    const { state } = await this.bus.persist("list the runs", () => this.bus.manager.streams.info(summaries.name));
    return { first: Math.max(1, state.first_seq), last: state.last_seq, taken: state.messages };
  }

  async summaryAt(place: number): Promise<{ run: string; summary: RunSummary | undefined } | undefined> {
    const message = await getMessage(this.bus, summaries, { seq: place });
    if (!message) return undefined;
    return { run: message.subject.slice(summaries.subject.length + 1), summary: await this.open(message) };
  }

  /** The runs that have a summary. */
  summarized(): Promise<string[]> {
    return listSubjects(this.bus, summaries, summaries.subject);
  }

  /**
   * NATS 2.15 keeps no record of a message that a newer one has pushed out. If the run were removed, a crash would bring
   * such a summary back, so a summary is purged before it is replaced. The live mark covers the gap.
   */
  private async dropSummary(run: string): Promise<void> {
    if ((await this.endedAt(run)) === undefined) return;
    if (!(await this.isLive(run))) await this.markLive(run);
    await purge(this.bus, summaries, run);
  }

  private async open(message: StoredMsg): Promise<RunSummary | undefined> {
    return RunSummary.safeParse(await decodeMessage(this.bus, z.unknown(), message)).data;
  }

  private async publish(subject: string, payload: Uint8Array | string): Promise<void> {
    await this.bus.persist("update the list of runs", () => publish(this.bus, subject, payload));
  }
}

const nextIn = (bus: Bus, stream: Stream, after: number): Promise<StoredMsg | null> =>
  getMessage(bus, stream, { seq: after + 1, next_by_subj: `${stream.subject}.>` });

async function* storedBefore(bus: Bus, stream: Stream, time: number): AsyncGenerator<StoredMsg> {
  let message = await nextIn(bus, stream, 0);
  for (; message && message.time.getTime() < time; message = await nextIn(bus, stream, message.seq)) yield message;
}
