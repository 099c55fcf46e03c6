import {
  type BlobReader,
  bytesOf,
  type Content,
  dataOf,
  digest,
  type FileData,
  type FileRef,
  refOf,
  STREAMS,
  type Stream,
  textOf,
} from "@errand/protocol";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import { type Bus, Refusal } from "./connection.ts";
import { appendAfter, getMessage } from "./streams.ts";

/** NATS carries at most 1 MB in a message, and returns stored messages in base64. */
export const MESSAGE_BYTES_MAX = 512 * 1024;
const CHUNKS_AT_ONCE = 4;

/** Blobs never change, so a copy is never stale. */
const cache = new LRUCache<string, Content>({ maxSize: 64 * 2 ** 20, sizeCalculation: ({ length }) => length + 256 });

/** One run's files, by content. Each chunk is created once and never replaced. */
export class Blobs implements BlobReader {
  private readonly bus: Bus;
  private readonly run: string;
  private readonly stream: Stream;

  constructor(bus: Bus, run: string, stream: "files" | "hidden" = "files") {
    this.bus = bus;
    this.run = run;
    this.stream = STREAMS[stream];
  }

  async put(file: Content | FileData): Promise<FileRef> {
    const { content, text } = dataOf(file);
    const [bytes, ref] = [bytesOf(content), refOf(file)];
    const store = (subject: string, index: number): Promise<unknown> =>
      appendAfter(this.bus, subject, 0, bytes.subarray(index * MESSAGE_BYTES_MAX, (index + 1) * MESSAGE_BYTES_MAX));
    await pMap(this.subjects(ref), store, { concurrency: CHUNKS_AT_ONCE });
    if (text !== undefined) await this.put(text);
    return ref;
  }

  /** Copies whatever another run has of a blob, without its text. */
  async copy(ref: FileRef, from: Blobs): Promise<void> {
    const own = this.subjects(ref);
    const copyChunk = async (subject: string, index: number): Promise<void> => {
      const chunk = await getMessage(this.bus, from.stream, { last_by_subj: subject });
      if (chunk) await appendAfter(this.bus, own[index] ?? "", 0, chunk.data);
    };
    await pMap(from.subjects(ref), copyChunk, { concurrency: CHUNKS_AT_ONCE });
  }

  async has(ref: FileRef): Promise<boolean> {
    return digest(await this.fetch(ref)) === ref.hash;
  }

  async get(file: FileRef): Promise<string> {
    const ref = textOf(file);
    return ref ? this.cached("text", ref, (bytes) => bytes.toString()) : "";
  }

  /** The bytes may be shared with other readers, so they must not be changed. */
  bytes(ref: FileRef): Promise<Buffer> {
    return this.cached("bytes", ref, (bytes) => bytes);
  }

  private async cached<T extends Content>(form: string, ref: FileRef, convert: (bytes: Buffer) => T): Promise<T> {
    const key = `${this.stream.subject}.${this.run}.${ref.hash} ${form}`;
    const cached = cache.get(key);
    if (cached !== undefined) return cached as T;
    return this.bus.readOnce(key, async () => {
      const bytes = await this.fetch(ref);
      if (digest(bytes) !== ref.hash)
        throw new Refusal(`The file ${ref.hash} of run ${this.run} is missing or damaged.`);
      const content = convert(bytes);
      cache.set(key, content);
      return content;
    });
  }

  private async fetch(ref: FileRef): Promise<Buffer> {
    const chunk = async (subject: string): Promise<Uint8Array> =>
      (await getMessage(this.bus, this.stream, { last_by_subj: subject }))?.data ?? new Uint8Array();
    return Buffer.concat(await pMap(this.subjects(ref), chunk, { concurrency: CHUNKS_AT_ONCE }));
  }

  private subjects({ hash, size }: FileRef): string[] {
    const length = Math.ceil(size / MESSAGE_BYTES_MAX);
    return Array.from({ length }, (_, index) => `${this.stream.subject}.${this.run}.${hash}.${index}`);
  }
}
