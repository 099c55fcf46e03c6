import { count, MEMORY_FILE_BYTES_MAX, MEMORY_FILES_MAX, MemoryFile, STREAMS, UsageError } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { KeyValueStore } from "./key-value.ts";

type Stored = MemoryFile & { text: string };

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

  async read(path: string): Promise<string | undefined> {
    return (await this.store.get([this.name, path])).value?.text ?? undefined;
  }

  /**
   * Writes a file, or deletes it if `text` is null. `mayReplace` sees the file's current text, and can forbid the
   * write.
   * @returns the file's text afterwards
   */
  async write(
    path: string,
    text: string | null,
    { by, mayReplace = () => true }: { by?: string; mayReplace?: (held: string | null, by?: string) => boolean } = {},
  ): Promise<string | null> {
    if (Buffer.byteLength(JSON.stringify(text)) > MEMORY_FILE_BYTES_MAX) {
      throw new UsageError(`A file in memory holds at most ${MEMORY_FILE_BYTES_MAX / 1024} KB. Shorten or split it.`);
    }
    const blank: MemoryFile = { version: 1, name: this.name, path, text: null, at: 0 };
    const stored = await this.store.change([this.name, path], blank, async (file) => {
      if (file.text === text || !mayReplace(file.text, file.by)) return undefined;
      if (file.text === null && (await this.isFull()))
        throw new UsageError(`A memory holds at most ${count(MEMORY_FILES_MAX, "file")}. Delete or join some.`);
      return { ...blank, text, by, at: Date.now() };
    });
    return stored.text;
  }

  /** A deleted file keeps its key, so counting the keys is only a cheap first check. */
  private async isFull(): Promise<boolean> {
    return (await this.store.size([this.name])) >= MEMORY_FILES_MAX && (await this.files()).length >= MEMORY_FILES_MAX;
  }
}

const present = (files: MemoryFile[]): Stored[] =>
  files.filter((file): file is Stored => file.text !== null).sort((a, b) => (a.path < b.path ? -1 : 1));
