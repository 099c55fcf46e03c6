import {
  bytesOf,
  type Content,
  count,
  dataOf,
  type FileData,
  type FileRef,
  isSameFile,
  MEMORY_FILE_BYTES_MAX,
  MEMORY_FILES_MAX,
  MemoryFile,
  plainText,
  refOf,
  STREAMS,
  UsageError,
} from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { KeyValueStore } from "./key-value.ts";

type Stored = Pick<MemoryFile, "name" | "path" | "by" | "at"> & { file: FileData };

/** The folder of plain files that is kept under one memory name. */
export class Memory {
  readonly name: string;
  private readonly store: KeyValueStore<MemoryFile>;

  constructor(bus: Bus, name: string) {
    this.name = name;
    this.store = new KeyValueStore(bus, STREAMS.memory, MemoryFile);
  }

  /** The files of every memory. */
  static async all(bus: Bus): Promise<Stored[]> {
    return present(await new KeyValueStore(bus, STREAMS.memory, MemoryFile).list());
  }

  async files(): Promise<Stored[]> {
    return present(await this.store.list([this.name]));
  }

  async read(path: string): Promise<FileData | null> {
    const { value } = await this.store.get([this.name, path]);
    return value ? fileIn(value) : null;
  }

  /**
   * Writes a file, or deletes it if `file` is null. `mayReplace` sees the current file, and can forbid the write.
   * @returns the other file that is there instead, if the write was forbidden
   */
  async write(
    path: string,
    file: Content | FileData | null,
    { by, mayReplace = () => true }: { by?: string; mayReplace?: (held: FileRef | null, by?: string) => boolean } = {},
  ): Promise<{ held: FileData | null } | undefined> {
    const fields = file === null ? { text: null } : fieldsOf(dataOf(file));
    const size =
      "base64" in fields
        ? Buffer.byteLength(fields.base64 ?? "", "base64")
        : Buffer.byteLength(JSON.stringify(fields.text));
    if (size > MEMORY_FILE_BYTES_MAX) {
      throw new UsageError(`A file in memory holds at most ${MEMORY_FILE_BYTES_MAX / 1024} KB. Shorten or split it.`);
    }
    const blank: MemoryFile = { version: 1, name: this.name, path, text: null, at: 0 };
    const wanted = refIn({ ...blank, ...fields });
    const stored = await this.store.change([this.name, path], blank, async (held) => {
      if (isSameFile(refIn(held), wanted) || !mayReplace(refIn(held), held.by)) return undefined;
      if (held.text === null && (await this.isFull()))
        throw new UsageError(`A memory holds at most ${count(MEMORY_FILES_MAX, "file")}. Delete or join some.`);
      return { ...blank, ...fields, by, at: Date.now() };
    });
    return isSameFile(refIn(stored), wanted) ? undefined : { held: fileIn(stored) };
  }

  /** A deleted file keeps its key, so counting the keys is only a cheap first check. */
  private async isFull(): Promise<boolean> {
    return (await this.store.size([this.name])) >= MEMORY_FILES_MAX && (await this.files()).length >= MEMORY_FILES_MAX;
  }
}

function fieldsOf(file: FileData): Pick<MemoryFile, "text" | "base64" | "executable" | "link"> {
  const [text, { executable = false, link }] = [plainText(file.content), refOf(file)];
  return {
    text: text ?? "",
    ...(text === undefined && { base64: bytesOf(file.content).toString("base64") }),
    executable,
    link,
  };
}

const fileIn = ({ text, base64, executable, link }: MemoryFile): FileData | null =>
  text === null ? null : { content: base64 === undefined ? text : Buffer.from(base64, "base64"), executable, link };

function refIn(stored: MemoryFile): FileRef | null {
  const file = fileIn(stored);
  return file && refOf(file);
}

const present = (files: MemoryFile[]): Stored[] =>
  files
    .flatMap((stored) => {
      const file = fileIn(stored);
      return file ? { ...stored, file } : [];
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
