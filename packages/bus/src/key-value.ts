import { digest, type Stream } from "@errand/protocol";
import pMap from "p-map";
import type { z } from "zod";
import { decodeMessage } from "./codec.ts";
import type { Bus } from "./connection.ts";
import { appendAfter, getMessage, listSubjects, purge } from "./streams.ts";

const READS_AT_ONCE = 32;

/** A `revision` of 0 says that there has never been a value. */
export interface Versioned<T> {
  value: T | undefined;
  revision: number;
}

/** A key-value store for what outlives runs. Every write is a compare-and-set. A key's parts may be any text. */
export class KeyValueStore<T> {
  private readonly bus: Bus;
  private readonly stream: Stream;
  private readonly schema: z.ZodType<T>;

  constructor(bus: Bus, stream: Stream, schema: z.ZodType<T>) {
    this.bus = bus;
    this.stream = stream;
    this.schema = schema;
  }

  get(key: string[]): Promise<Versioned<T>> {
    return this.read(this.subjectOf(key));
  }

  /** @returns false if the key is no longer at `revision`. The cause may be an earlier try of this same call. */
  async put(key: string[], value: T, revision: number): Promise<boolean> {
    return (await appendAfter(this.bus, this.subjectOf(key), revision, JSON.stringify(value))) !== undefined;
  }

  /**
   * Reads a value, changes it and writes it back. `change` is called again if another writer comes first. If `change`
   * gives undefined, nothing is written.
   * @param blank stands for a key that has no value
   */
  async change(key: string[], blank: T, change: (kept: T) => Promise<T | undefined> | T | undefined): Promise<T> {
    for (;;) {
      const { value: kept = blank, revision } = await this.get(key);
      const changed = await change(kept);
      if (changed === undefined) return kept;
      if (await this.put(key, changed, revision)) return changed;
    }
  }

  delete(key: string[]): Promise<void> {
    return purge(this.bus, this.stream, key.map(digest).join("."));
  }

  /** The values whose keys start with `prefix`, in no order. */
  async list(prefix: string[] = []): Promise<T[]> {
    const start = this.subjectOf(prefix);
    const rests = await listSubjects(this.bus, this.stream, start);
    const kept = await pMap(rests, (rest) => this.read(`${start}.${rest}`), { concurrency: READS_AT_ONCE });
    return kept.flatMap(({ value }) => (value === undefined ? [] : [value]));
  }

  async size(prefix: string[]): Promise<number> {
    return (await listSubjects(this.bus, this.stream, this.subjectOf(prefix))).length;
  }

  private async read(subject: string): Promise<Versioned<T>> {
    const message = await getMessage(this.bus, this.stream, { last_by_subj: subject });
    return {
      value: message ? await decodeMessage(this.bus, this.schema, message) : undefined,
      revision: message?.seq ?? 0,
    };
  }

  private subjectOf(key: string[]): string {
    return [this.stream.subject, ...key.map(digest)].join(".");
  }
}
