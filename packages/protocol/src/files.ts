import { isUtf8 } from "node:buffer";
import { digest, type FileRef } from "./stored/files.ts";

/** A string stands for its bytes in UTF-8. */
export type Content = string | Uint8Array;

/** A file that is not stored yet. Unless `binary` is given, the content decides it. */
export interface FileData extends Pick<FileRef, "executable" | "link" | "binary"> {
  content: Content;
  text?: string;
}

export interface BlobReader {
  /** The file's text, which is `ref.text` where there is one. Any other binary file reads as "". */
  get(ref: FileRef): Promise<string>;
  bytes(ref: FileRef): Promise<Buffer>;
}

/** A read-only set of files that are fetched when they are needed. Only a path in `refs` can be read. */
export interface Files {
  readonly refs: ReadonlyMap<string, FileRef>;
  readonly blobs: BlobReader;
  /** Bytes, by path. */
  readonly sizes: ReadonlyMap<string, number>;
  /** The file's text, as `BlobReader.get` gives it. */
  read(path: string): Promise<string>;
  bytes(path: string): Promise<Buffer>;
}

const SAMPLE_BYTES = 8192;
/** Text may hold a stray control character, as a log does after a crash. Random bytes hold about one in ten. */
const CONTROLS_SHARE_MAX = 0.01;

/** Shares the memory of bytes. */
export const bytesOf = (content: Content): Buffer =>
  typeof content === "string" ? Buffer.from(content) : Buffer.from(content.buffer, content.byteOffset, content.length);

/** Text in a legacy encoding, such as Latin-1, is not binary. UTF-16 is, until it has been decoded. */
export function isBinary(content: Uint8Array): boolean {
  const sample = bytesOf(content).subarray(0, SAMPLE_BYTES);
  if (sample.toString("latin1", 0, 5) === "%PDF-") return true;
  const isSound = isUtf8(content);
  if (!isSound && content.includes(0)) return true;
  const isControl = (byte: number): boolean => (isSound ? byte === 0 : byte < 9 || (byte > 13 && byte < 26));
  return sample.filter(isControl).length > sample.length * CONTROLS_SHARE_MAX;
}

export const dataOf = (file: Content | FileData): FileData =>
  typeof file === "string" || file instanceof Uint8Array ? { content: file } : file;

export function refOf(file: Content | FileData): FileRef {
  const { content, text, executable, link, binary = typeof content !== "string" && isBinary(content) } = dataOf(file);
  return {
    hash: digest(content),
    size: Buffer.byteLength(content),
    ...(executable && { executable }),
    ...(link !== undefined && { link }),
    ...(binary && { binary }),
    ...(text !== undefined && { text: refOf(text) }),
  };
}

/** The blob that holds a file's text, if the file has any. */
export const textOf = (ref: FileRef): FileRef | undefined => ref.text ?? (ref.binary ? undefined : ref);

/** Blobs in this process's memory, by hash. */
export class LocalBlobs implements BlobReader {
  readonly contents = new Map<string, Content>();
  readonly #others: BlobReader | undefined;

  /** @param others where the blobs are that were not put here */
  constructor(others?: BlobReader) {
    this.#others = others;
  }

  put(file: Content | FileData): FileRef {
    const ref = refOf(file);
    const { content, text } = dataOf(file);
    this.contents.set(ref.hash, content);
    if (ref.text) this.contents.set(ref.text.hash, text ?? "");
    return ref;
  }

  async get(ref: FileRef): Promise<string> {
    const text = textOf(ref);
    return text ? (await this.bytes(text)).toString() : "";
  }

  async bytes(ref: FileRef): Promise<Buffer> {
    const content = this.contents.get(ref.hash) ?? (await this.#others?.bytes(ref));
    if (content === undefined) throw new Error(`The file ${ref.hash} is missing.`);
    return bytesOf(content);
  }
}

export function filesOf(files: Iterable<readonly [string, FileRef]>, blobs: BlobReader): Files {
  const refs = new Map(files);
  const find = (path: string): FileRef => {
    const ref = refs.get(path);
    if (!ref) throw new Error(`There is no file ${path}.`);
    return ref;
  };
  return {
    refs,
    blobs,
    sizes: new Map(Array.from(refs, ([path, { size }]) => [path, size])),
    read: async (path) => blobs.get(find(path)),
    bytes: async (path) => blobs.bytes(find(path)),
  };
}

/** Files that are at hand, by path. */
export function localFiles(files: Iterable<readonly [string, Content | FileData]> = []): Files {
  const blobs = new LocalBlobs();
  return filesOf(
    Array.from(files, ([path, file]) => [path, blobs.put(file)]),
    blobs,
  );
}
