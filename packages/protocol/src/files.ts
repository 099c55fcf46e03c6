import { isUtf8 } from "node:buffer";
import { followLinks } from "./links.ts";
import { digest, type FileRef } from "./stored/files.ts";
import type { Mount } from "./stored/mounts.ts";
import type { RecordedPage } from "./stored/recording.ts";

/** A string stands for its bytes in UTF-8. */
export type Content = string | Uint8Array;

/** A file that is not stored yet. Unless `binary` and `executable` are given, the content decides them. */
export interface FileData extends Pick<FileRef, "executable" | "link" | "binary" | "urls"> {
  content: Content;
  text?: string;
}

export interface BlobReader {
  /** The file's text, which is `ref.text` where there is one. Any other binary file reads as "". */
  get(ref: FileRef): Promise<string>;
  bytes(ref: FileRef): Promise<Buffer>;
}

/** A mount, with the place where its index and its packs are. */
export type Mounted = Mount & { blobs: Pick<BlobReader, "bytes"> };

/**
 * A read-only set of files that are fetched when they are needed. Only a path in `refs` can be read, and reading a link
 * reads its target.
 */
export interface Files {
  readonly refs: ReadonlyMap<string, FileRef>;
  readonly blobs: BlobReader;
  /** Folders that only code sees. */
  readonly mounts: Mounted[];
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

/** The text of bytes that are plain UTF-8, from which the same bytes can be made again. */
export function plainText(content: Content): string | undefined {
  if (typeof content === "string") return content;
  return isUtf8(content) && !isBinary(content) ? bytesOf(content).toString() : undefined;
}

export const dataOf = (file: Content | FileData): FileData =>
  typeof file === "string" || file instanceof Uint8Array ? { content: file } : file;

export const linkTo = (target: string): FileData => ({ content: target, link: target, executable: false });

export const hasShebang = (content: Content): boolean => bytesOf(content.slice(0, 2)).toString() === "#!";

export function refOf(file: Content | FileData): FileRef {
  const { content, text, link, urls, binary = typeof content !== "string" && isBinary(content) } = dataOf(file);
  const { executable = hasShebang(content) } = dataOf(file);
  return {
    hash: digest(content),
    size: Buffer.byteLength(content),
    ...(executable && { executable }),
    ...(link !== undefined && { link }),
    ...(binary && { binary }),
    ...(text !== undefined && { text: { hash: digest(text), size: Buffer.byteLength(text) } }),
    ...(urls && { urls }),
  };
}

/** Whether two files have the same bytes and are of the same kind. Undefined stands for no file. */
export const isSameFile = (a: FileRef | null | undefined, b: FileRef | null | undefined): boolean =>
  a?.hash === b?.hash && a?.link === b?.link && !a?.executable === !b?.executable;

/** Where a path leads among some files. Gives undefined if a link leads out, or forms a loop. */
export const realPath = (refs: ReadonlyMap<string, FileRef>, path: string): string | undefined =>
  followLinks(path, (step) => refs.get(step)?.link);

/** The blob that holds a file's text, if the file has any. */
export const textOf = (ref: FileRef): FileRef | undefined =>
  ref.text ?? (ref.binary || ref.link !== undefined ? undefined : ref);

/** A stored file as it is, without its text. */
export async function fetchFile(blobs: BlobReader, ref: FileRef): Promise<FileData & { content: Buffer }> {
  return { content: await blobs.bytes(ref), executable: ref.executable ?? false, link: ref.link };
}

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

export function filesOf(files: Iterable<readonly [string, FileRef]>, blobs: BlobReader, mounts: Mounted[] = []): Files {
  const refs = new Map(files);
  const find = (path: string): FileRef => {
    const ref = refs.get(path);
    if (!ref) throw new Error(`There is no file ${path}.`);
    return (ref.link !== undefined && refs.get(realPath(refs, path) ?? "")) || ref;
  };
  return {
    refs,
    blobs,
    mounts,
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

/** A fetched file, with a name that suits it. */
export interface Page {
  name: string;
  file: FileData;
}

export const pageFrom = ({ name, base64, binary = false, ...rest }: RecordedPage): Page => ({
  name,
  file: { content: Buffer.from(base64, "base64"), binary, ...rest },
});

/** Whether OCR has read any page of a document's text. */
export const isRecognised = (text: string): boolean => /^\[Page \d+, read by OCR\]$/m.test(text);
