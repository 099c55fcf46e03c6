import { WRITTEN_BYTES_MAX, WRITTEN_FILES_MAX } from "../limits.ts";
import type { Listing } from "../messages.ts";
import { utf8Length } from "./bytes.ts";
import { fsError } from "./fs-errors.ts";
import { ask } from "./host.ts";

/** The size of the cache of texts that have been read. The latest text is kept whatever its size. */
const CACHE_CHARS_MAX = 16_000_000;

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The workspace as the code sees it: the owner's files, fetched on demand, under the changes made so far. */
class Tree {
  readonly sizes = new Map<string, number>();
  /** The paths directly inside each folder. The root is "". */
  readonly folders = new Map<string, Set<string>>([["", new Set()]]);
  readonly #original = new Set<string>();
  readonly #written = new Map<string, string>();
  readonly #cache = new Map<string, string>();
  #cachedChars = 0;
  #writtenBytes = 0;

  mount(files: Listing): void {
    for (const [path, size] of files) {
      this.#original.add(path);
      this.sizes.set(path, size);
      this.#link(path);
    }
  }

  has(path: string): boolean {
    return this.sizes.has(path) || this.folders.has(path);
  }

  /** The one spelling of a path, or undefined if it leaves the workspace. */
  locate(written: string): string | undefined {
    const bare = written.replace(/^\.?\//, "");
    return this.has(bare) ? bare : ask("workspacePath", written);
  }

  read(path: string): string {
    if (!this.sizes.has(path))
      throw this.folders.has(path) ? fsError("EISDIR", "read", path) : this.missing("open", path);
    const known = this.#written.get(path) ?? this.#cache.get(path);
    if (known !== undefined) return known;
    const [text = ""] = ask("read", [path]);
    this.#cachedChars += text.length;
    if (this.#cachedChars > CACHE_CHARS_MAX) {
      this.#cache.clear();
      this.#cachedChars = text.length;
    }
    this.#cache.set(path, text);
    return text;
  }

  write(path: string, text: string): void {
    this.#store(path, text, utf8Length(text));
  }

  append(path: string, text: string): void {
    const before = this.sizes.has(path) ? this.read(path) : "";
    this.#store(path, before + text, (this.sizes.get(path) ?? 0) + utf8Length(text));
  }

  /** Makes the folders above it too. */
  makeFolder(path: string): void {
    this.#checkAncestors("mkdir", path);
    if (this.sizes.has(path)) throw fsError("EEXIST", "mkdir", path);
    if (this.folders.has(path)) return;
    this.folders.set(path, new Set());
    this.#link(path);
  }

  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void {
    for (const inner of this.folders.get(path) ?? []) this.remove(inner);
    if (path === "") return;
    if (this.#written.delete(path)) this.#writtenBytes -= this.sizes.get(path) ?? 0;
    this.sizes.delete(path);
    this.folders.delete(path);
    this.folders.get(parentOf(path))?.delete(path);
  }

  /** The sorted paths in a folder. */
  list(path: string, recursive: boolean): string[] {
    const inside = [...(this.folders.get(path) ?? [])].sort();
    return recursive ? inside.flatMap((inner) => [inner, ...this.list(inner, true)]) : inside;
  }

  changes(): [string, string | null][] {
    const deleted = [...this.#original].filter((path) => !this.sizes.has(path));
    return [...deleted.map((path): [string, null] => [path, null]), ...this.#written];
  }

  missing(call: string, path: string): Error {
    this.#checkAncestors(call, path);
    return fsError("ENOENT", call, path, () => this.suggest(path));
  }

  suggest(path: string): string {
    const paths = [...this.sizes.keys(), ...this.folders.keys()].filter(Boolean);
    const name = `/${path.split("/").at(-1)}`;
    const namesakes = paths.filter((known) => `/${known}`.endsWith(name));
    const nearest = ask("nearest", path, namesakes.length > 0 ? namesakes : paths);
    return nearest === undefined ? "There are no files." : `The nearest path is '${nearest}'.`;
  }

  #store(path: string, text: string, size: number): void {
    if (this.folders.has(path)) throw fsError("EISDIR", "open", path);
    this.#checkAncestors("open", path);
    const again = this.#written.has(path);
    const total = this.#writtenBytes + size - (again ? (this.sizes.get(path) ?? 0) : 0);
    if (total > WRITTEN_BYTES_MAX) {
      throw fsError("ENOSPC", "write", path, () => `The limit is ${WRITTEN_BYTES_MAX / 1e6} MB written in one run.`);
    }
    if (!again && this.#written.size >= WRITTEN_FILES_MAX) {
      throw fsError("ENOSPC", "write", path, () => `The limit is ${WRITTEN_FILES_MAX} files written in one run.`);
    }
    this.#writtenBytes = total;
    this.#written.set(path, text);
    this.sizes.set(path, size);
    this.#link(path);
  }

  #checkAncestors(call: string, path: string): void {
    for (let above = parentOf(path); above; above = parentOf(above)) {
      if (this.sizes.has(above)) throw fsError("ENOTDIR", call, path);
    }
  }

  #link(path: string): void {
    const parent = parentOf(path);
    const siblings = this.folders.get(parent);
    if (siblings) return void siblings.add(path);
    this.folders.set(parent, new Set([path]));
    this.#link(parent);
  }
}

export const tree = new Tree();
