import { type FileRef, type Files, type Mounted, TEXT_FOLDER, textOf } from "@errand/protocol";
import type { Listing } from "./messages.ts";
import { readIndex } from "./mounts.ts";

/** All that one job may fetch: a workspace, the texts of its files and, for JavaScript, the files in its mounts. */
export class JobFiles {
  readonly listing: Listing = [];
  /** The workspace's own files. */
  readonly refs: ReadonlyMap<string, FileRef>;
  readonly #files: Files;
  readonly #readOnly = new Map<string, () => Promise<Buffer>>();

  constructor(files: Files) {
    this.#files = files;
    this.refs = files.refs;
    for (const [path, { size, executable, link, binary, text }] of files.refs) {
      this.listing.push([path, size, { executable, link, binary }]);
      if (!text) continue;
      const name = `${TEXT_FOLDER}${path}.txt`;
      this.listing.push([name, text.size, { readOnly: true }]);
      this.#readOnly.set(name, () => files.blobs.bytes(text));
    }
  }

  /** A file in a mount is cut from its pack when it is read, so the mount need not be unpacked. */
  async include(mount: Mounted): Promise<void> {
    for (const { blob, files } of (await readIndex(mount)).packs) {
      let end = 0;
      for (const [inner, size, traits] of files) {
        const [path, start] = [`${mount.path}/${inner}`, end];
        end += size;
        this.listing.push([path, size, { ...traits, readOnly: true }]);
        this.#readOnly.set(path, async () => (await mount.blobs.bytes(blob)).subarray(start, start + size));
      }
    }
  }

  /** The workspace's file that a listed path is, or is the text of. */
  sourceOf(path: string): string {
    return path.startsWith(TEXT_FOLDER) && !this.refs.has(path) ? path.slice(TEXT_FOLDER.length, -".txt".length) : path;
  }

  has(path: string): boolean {
    return this.refs.has(path) || this.#readOnly.has(path);
  }

  /** Some paths with the sizes of their texts. */
  listTexts(paths: string[]): Listing {
    return paths.map((path) => {
      const ref = this.refs.get(path);
      return [path, (ref && textOf(ref)?.size) ?? 0];
    });
  }

  read = (path: string): Promise<string | Buffer> => this.#readOnly.get(path)?.() ?? this.#files.read(path);
  load = (path: string): Promise<Buffer> => this.#readOnly.get(path)?.() ?? this.#files.bytes(path);
}
