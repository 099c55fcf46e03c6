import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import {
  cachedFile,
  count,
  digest,
  type FileRef,
  type FileTraits,
  type Mounted,
  type MountIndex,
  refOf,
  UsageError,
} from "@errand/protocol";
import { isInside, shown } from "./paths.ts";

const FILES_MAX = 300_000;
const BYTES_MAX = 2 * 2 ** 30;
const PACK_BYTES = 4 * 2 ** 20;
/** Tools write these inside node_modules as they run. In the sandbox they lead to scratch space. */
const CACHES = [".cache", ".tmp", ".vite", ".vite-temp"];
const SCRATCH = "/tmp/.cache";

type Entry = MountIndex["packs"][number]["files"][number];

export interface MountOptions {
  /** The real path of the input that the folder is in. A link to a place in there is made relative. */
  root: string;
  /** Real paths of the files to leave out. */
  hidden: ReadonlySet<string>;
}

/**
 * A folder on this machine, as a mount. Its files are read only if their names, sizes or times have changed since the
 * folder was last read, or when the bus turns out to lack them.
 */
export class LocalMount implements Mounted {
  readonly path: string;
  readonly index: FileRef;
  readonly blobs = { bytes: async (ref: FileRef): Promise<Buffer> => this.#bytes(ref) };
  readonly #folder: string;
  readonly #listing: string;
  readonly #packs: MountIndex["packs"];

  private constructor(path: string, folder: string, listing: string) {
    this.path = path;
    this.index = refOf(listing);
    this.#folder = folder;
    this.#listing = listing;
    this.#packs = (JSON.parse(listing) as MountIndex).packs;
  }

  /** @param path where code sees the folder, whose real path is `folder` */
  static async read(path: string, folder: string, options: MountOptions): Promise<LocalMount> {
    const { entries, stamp } = scan(folder, options);
    const note = `${digest(folder)}.json`;
    const [known, listing] = recall(note)?.split("\n") ?? [];
    if (known === stamp && listing) return new LocalMount(path, folder, listing);
    const packs = [];
    for (const files of grouped(entries)) {
      packs.push({ blob: refOf({ content: readPack(folder, files), binary: false, executable: false }), files });
      await setImmediate();
    }
    const made = JSON.stringify({ version: 1, packs } satisfies MountIndex);
    remember(note, `${stamp}\n${made}`);
    return new LocalMount(path, folder, made);
  }

  /** The path of a file that holds a secret, if any file does. */
  find(secret: string): string | undefined {
    const note = `${digest(`${this.index.hash} ${secret}`)}.clean`;
    if (recall(note) !== undefined) return undefined;
    const holds = (files: Entry[]): boolean => readPack(this.#folder, files).includes(secret);
    const [name] = this.#packs.flatMap(({ files }) => (holds(files) ? files : [])).find((file) => holds([file])) ?? [];
    if (name === undefined) remember(note, "");
    return name && `${this.path}/${name}`;
  }

  #bytes({ hash }: FileRef): Buffer {
    if (hash === this.index.hash) return Buffer.from(this.#listing);
    const bytes = readPack(this.#folder, this.#packs.find(({ blob }) => blob.hash === hash)?.files ?? []);
    if (digest(bytes) === hash) return bytes;
    throw new UsageError(
      `${shown(this.#folder)} changed while it was being read. Try again once nothing writes to it.`,
    );
  }
}

/** Lists a folder's files in order. `stamp` changes whenever any of them does. */
function scan(folder: string, { root, hidden }: MountOptions): { entries: Entry[]; stamp: string } {
  const caches = basename(folder) === "node_modules" ? CACHES : [];
  const entries = caches.map((name): Entry => [name, 0, { link: SCRATCH }]);
  const times: number[] = [];
  let bytes = 0;
  const visit = (inner: string): void => {
    for (const name of reading(join(folder, inner), (path) => readdirSync(path)).sort()) {
      const path = inner ? `${inner}/${name}` : name;
      const file = `${folder}/${path}`;
      if (name === ".errand" || caches.includes(path) || hidden.has(file)) continue;
      const entry = reading(file, (one) => lstatSync(one));
      if (entry.isDirectory()) visit(path);
      else if (entry.isSymbolicLink()) entries.push([path, 0, linkOf(file, root)]);
      else if (entry.isFile()) {
        entries.push([path, entry.size, entry.mode & 0o100 ? { executable: true } : {}]);
        times.push(entry.mtimeMs, entry.ctimeMs, entry.ino);
        bytes += entry.size;
      }
      if (entries.length <= FILES_MAX && bytes <= BYTES_MAX) continue;
      const limit = `${count(FILES_MAX, "file")} and ${BYTES_MAX / 2 ** 30} GB`;
      throw new UsageError(`${shown(folder)} is past a mount's limit of ${limit}. Mount the parts that are needed.`);
    }
  };
  visit("");
  return { entries, stamp: digest(JSON.stringify([entries, times])) };
}

function linkOf(file: string, root: string): FileTraits {
  const target = readlinkSync(file);
  return { link: target.startsWith("/") && isInside(root, target) ? relative(dirname(file), target) || "." : target };
}

function* grouped(entries: Entry[]): Generator<Entry[]> {
  let [files, bytes]: [Entry[], number] = [[], 0];
  for (const entry of entries) {
    files.push(entry);
    bytes += entry[1];
    if (bytes < PACK_BYTES) continue;
    yield files;
    [files, bytes] = [[], 0];
  }
  if (files.length > 0) yield files;
}

/** Each file takes the room that it was listed with, even if it has changed since. */
function readPack(folder: string, files: Entry[]): Buffer {
  const pack = Buffer.alloc(files.reduce((sum, [, size]) => sum + size, 0));
  let offset = 0;
  for (const [path, size] of files) {
    if (size > 0) reading(join(folder, path), (file) => readFileSync(file)).copy(pack, offset, 0, size);
    offset += size;
  }
  return pack;
}

function reading<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new UsageError(`Cannot read ${shown(path)} (${code}). Check its name and permissions.`, { cause });
  }
}

const notePath = (name: string): string => join(cachedFile("mount-notes"), name);

function recall(name: string): string | undefined {
  try {
    return readFileSync(notePath(name), "utf8");
  } catch {
    return undefined;
  }
}

function remember(name: string, text: string): void {
  const [path, draft] = [notePath(name), notePath(`${name}.${process.pid}`)];
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, text);
    renameSync(draft, path);
  } catch {
    // Without the note, the folder is only read again.
  }
}
