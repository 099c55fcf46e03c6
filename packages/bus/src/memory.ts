import { count, MEMORY_FILE_BYTES_MAX, MEMORY_FILES_MAX, MemoryFile, STREAMS, UsageError } from "@errand/protocol";
import type { Bus } from "./connection.ts";
import { Shelf } from "./shelf.ts";

type Stored = MemoryFile & { text: string };

/** One name's folder of plain files. */
export class Memory {
  readonly name: string;
  private readonly shelf: Shelf<MemoryFile>;

  constructor(bus: Bus, name: string) {
    this.name = name;
    this.shelf = new Shelf(bus, STREAMS.memory, MemoryFile);
  }

  /** The files of every name. */
  static async all(bus: Bus): Promise<Stored[]> {
    return present(await new Shelf(bus, STREAMS.memory, MemoryFile).list());
  }

  async files(): Promise<Stored[]> {
    return present(await this.shelf.list([this.name]));
  }

  async read(path: string): Promise<string | undefined> {
    return (await this.shelf.get([this.name, path])).value?.text ?? undefined;
  }

  /**
   * Writes a file, or with null deletes it, if `mayReplace` allows that of what it holds at that instant.
   * @returns the text that it then holds
   */
  async write(
    path: string,
    text: string | null,
    { by, mayReplace = () => true }: { by?: string; mayReplace?: (held: string | null, by?: string) => boolean } = {},
  ): Promise<string | null> {
    if (Buffer.byteLength(JSON.stringify(text)) > MEMORY_FILE_BYTES_MAX) {
      throw new UsageError(`A file in memory holds at most ${MEMORY_FILE_BYTES_MAX / 1024} KB. Shorten or split it.`);
    }
    for (const key = [this.name, path]; ; ) {
      const { value, revision } = await this.shelf.get(key);
      const held = value?.text ?? null;
      if (held === text || !mayReplace(held, value?.by)) return held;
      if (held === null && (await this.isFull())) {
        throw new UsageError(`A memory holds at most ${count(MEMORY_FILES_MAX, "file")}. Delete or join some.`);
      }
      if (await this.shelf.put(key, { version: 1, name: this.name, path, text, by, at: Date.now() }, revision))
        return text;
    }
  }

  /** A deleted file keeps its key, so the keys are only a first, cheap count. */
  private async isFull(): Promise<boolean> {
    return (await this.shelf.size([this.name])) >= MEMORY_FILES_MAX && (await this.files()).length >= MEMORY_FILES_MAX;
  }
}

const present = (files: MemoryFile[]): Stored[] =>
  files.filter((file): file is Stored => file.text !== null).sort((a, b) => (a.path < b.path ? -1 : 1));
