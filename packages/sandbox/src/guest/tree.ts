import type { Content } from "@errand/protocol";
import { followLinks } from "@errand/protocol/links";
import type { Ending } from "../host/services.ts";
import { WRITTEN_BYTES_MAX, WRITTEN_FILES_MAX } from "../limits.ts";
import { type Listing, TEXTS, type Traits } from "../messages.ts";
import { copyOf, loadBuffer, utf8Length } from "./bytes.ts";
import { fsError } from "./fs-errors.ts";
import { ask } from "./host.ts";

/** The size of the cache of what has been read. The latest file is kept whatever its size. */
const CACHE_CHARS_MAX = 16_000_000;

const sizeOf = (content: Content): number => (typeof content === "string" ? utf8Length(content) : content.length);

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The workspace as the code sees it: the owner's files, fetched on demand, under the changes made so far. */
class Tree {
  readonly sizes = new Map<string, number>();
  readonly traits = new Map<string, Traits>();
  /** The paths directly inside each folder. The root is "". */
  readonly folders = new Map<string, Set<string>>([["", new Set()]]);
  readonly #original = new Set<string>();
  readonly #written = new Map<string, Content>();
  readonly #cache = new Map<string, Content>();
  #cachedChars = 0;
  #writtenBytes = 0;

  #mounts: string[] = [];

  mount(files: Listing, mounts: string[] = []): void {
    for (const [path, size, traits = {}] of files) {
      this.#original.add(path);
      this.sizes.set(path, size);
      this.traits.set(path, traits);
      this.#link(path);
    }
    this.#mounts = mounts;
    // Code that walks its files would otherwise meet each document twice.
    this.folders.get("")?.delete(TEXTS.slice(1));
  }

  /** For a session, whose changes so far have reached the owner. `files` and `gone` are the owner's changes since. */
  update(files: Listing, gone: string[], mounts: string[]): void {
    if (files.length + gone.length + this.#written.size > 0) {
      this.#cache.clear();
      this.#cachedChars = 0;
    }
    for (const path of gone) if (this.sizes.has(path)) this.remove(path);
    for (const path of this.#original) if (!this.sizes.has(path)) this.#original.delete(path);
    for (const path of this.#written.keys()) this.#original.add(path);
    this.#written.clear();
    this.#writtenBytes = 0;
    this.mount(files, mounts);
  }

  has(path: string): boolean {
    return this.sizes.has(path) || this.folders.has(path);
  }

  /**
   * The one spelling of a path, with its links followed, or undefined if it leaves the workspace.
   * @param keepsLink whether a link at the end of the path stands for itself
   */
  locate(written: string, keepsLink = false): string | undefined {
    const bare = written.replace(/^\.?\//, "");
    const path = this.has(bare) ? bare : ask("workspacePath", written);
    if (path === undefined) return undefined;
    const start = keepsLink ? parentOf(path) : path;
    const real = followLinks(start, (step) => this.traits.get(step)?.link);
    return real === undefined
      ? undefined
      : `${real}/${path.slice(start.length).replace(/^\//, "")}`.replace(/^\/|\/$/g, "");
  }

  /** A file's text. Text in another encoding comes decoded, and a binary file is taken for UTF-8, as Node takes it. */
  read(path: string): string {
    this.#checkFile(path);
    const written = this.#written.get(path);
    const isBytes = written === undefined ? this.traits.get(path)?.binary : typeof written !== "string";
    if (isBytes) return ask("decode", copyOf(this.bytes(path)), "utf8");
    return (written as string | undefined) ?? this.#cached(`text ${path}`, () => ask("read", [path])[0] ?? "");
  }

  /** A copy of a file's bytes. */
  bytes(path: string): Buffer {
    this.#checkFile(path);
    const [Buffer, written] = [loadBuffer(), this.#written.get(path)];
    if (typeof written === "string") return Buffer.from(written);
    return Buffer.from(copyOf(written ?? this.#cached(`bytes ${path}`, () => ask("load", path))));
  }

  /** Without `traits`, a file keeps its executable bit, and a new file has that bit if it starts with #!. */
  write(path: string, content: Content, traits?: Traits): void {
    const isScript = typeof content === "string" && content.startsWith("#!");
    const executable = this.sizes.has(path) ? this.traits.get(path)?.executable : isScript;
    this.#store(path, content, sizeOf(content), traits ?? { executable });
  }

  append(path: string, content: Content): void {
    const size = this.sizes.get(path);
    if (size === undefined) return void this.write(path, content);
    const before = this.#written.get(path);
    const traits = { executable: this.traits.get(path)?.executable };
    if (typeof before === "string" && typeof content === "string")
      return void this.#store(path, before + content, size + sizeOf(content), traits);
    const Buffer = loadBuffer();
    this.write(path, new Uint8Array(Buffer.concat([this.bytes(path), Buffer.from(content)])), traits);
  }

  /** Copies a file or a link. */
  copy(from: string, to: string, changed?: Traits): void {
    const { executable, link } = { ...this.traits.get(from), ...changed };
    const content = link ?? this.#written.get(from) ?? new Uint8Array(this.bytes(from));
    this.write(to, content, { executable, link });
  }

  /** Makes the folders above it too. */
  makeFolder(path: string): void {
    this.#checkAncestors("mkdir", path);
    if (this.sizes.has(path)) throw fsError("EEXIST", "mkdir", path);
    if (this.folders.has(path)) return;
    this.#checkWritable("mkdir", path);
    this.folders.set(path, new Set());
    this.#link(path);
  }

  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void {
    this.#checkWritable("rm", path);
    for (const inner of this.folders.get(path) ?? []) this.remove(inner);
    if (path === "") return;
    if (this.#written.delete(path)) this.#writtenBytes -= this.sizes.get(path) ?? 0;
    this.sizes.delete(path);
    this.traits.delete(path);
    this.folders.delete(path);
    this.folders.get(parentOf(path))?.delete(path);
  }

  /** The sorted paths in a folder. */
  list(path: string, recursive: boolean): string[] {
    const inside = [...(this.folders.get(path) ?? [])].sort();
    return recursive ? inside.flatMap((inner) => [inner, ...this.list(inner, true)]) : inside;
  }

  changes(): Ending["changes"] {
    const deleted = [...this.#original].filter((path) => !this.sizes.has(path));
    return [...deleted, ...this.#written.keys()].map((path) => [
      path,
      this.#written.get(path) ?? null,
      this.traits.get(path) ?? {},
    ]);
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

  #store(path: string, content: Content, size: number, traits: Traits): void {
    this.#checkWritable("open", path);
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
    this.#written.set(path, content);
    this.traits.set(path, traits);
    this.sizes.set(path, size);
    this.#link(path);
  }

  #cached<Form extends Content>(key: string, fetch: () => Form): Form {
    const known = this.#cache.get(key);
    if (known !== undefined) return known as Form;
    const content = fetch();
    this.#cachedChars += content.length;
    if (this.#cachedChars > CACHE_CHARS_MAX) {
      this.#cache.clear();
      this.#cachedChars = content.length;
    }
    this.#cache.set(key, content);
    return content;
  }

  #checkFile(path: string): void {
    if (this.sizes.has(path)) return;
    throw this.folders.has(path) ? fsError("EISDIR", "read", path) : this.missing("open", path);
  }

  #checkWritable(call: string, path: string): void {
    const isMounted = this.#mounts.some((mount) => `${path}/`.startsWith(`${mount}/`));
    if (isMounted || this.traits.get(path)?.readOnly) throw fsError("EROFS", call, path);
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
