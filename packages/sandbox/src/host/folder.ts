import { hash } from "node:crypto";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  statfsSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import { type FileTraits, isUnder } from "@errand/protocol";
import { batches } from "../batches.ts";
import { WRITTEN_BYTES_MAX, WRITTEN_FILES_MAX } from "../limits.ts";
import { type Listing, type Traits, WORKSPACE } from "../messages.ts";
import { receiveBytes, send, sendFile } from "./channel.ts";

const BATCH_BYTES = 16_000_000;
const PATH_CHARS_MAX = 1024;
const TOO_MUCH =
  `It reached the limit of ${WRITTEN_BYTES_MAX / 1e6} MB and ${WRITTEN_FILES_MAX.toLocaleString("en-US")} files ` +
  "written in one run. No files were changed. Write less, or keep scratch files in /tmp.";

type File = [content: Buffer, traits: FileTraits];

const NOTHING = Buffer.alloc(0);

const signatureOf = ([content, { executable, link }]: File): string =>
  link === undefined ? `${executable ? "x" : "-"}${hash("sha1", content)}` : `l${link}`;

/** A file's times are coarse, so a file that changed this lately could change again and keep them. */
const CLOCK_GRAIN_MS = 20;

/** Equal for a file that has not changed, which spares a session from reading all its files after each cell. */
const stampOf = ({ ino, ctimeMs }: Stats): string => `${ino} ${ctimeMs}`;

/** The workspace, laid out on the sandbox's own disk and read back from it. */
export class Folder {
  readonly #placed = new Map<string, { signature: string; size: number; stamp?: string }>();

  fetch(files: Listing): void {
    const traits = new Map(files.map(([path, , own]) => [path, own]));
    const { plain = [], links = [] } = Object.groupBy(files, ([, , own]) => (own?.link ? "links" : "plain"));
    for (const paths of batches(plain, BATCH_BYTES)) {
      send("load", JSON.stringify(paths));
      for (const path of paths) this.#place(path, receiveBytes(), traits.get(path));
    }
    // Links come last, so that no file is written through a link.
    for (const [path, , own] of links) this.#place(path, NOTHING, own);
  }

  /** Brings a session's files up to date. */
  update(files: Listing, gone: string[]): void {
    for (const path of [...gone, ...files.map(([listed]) => listed)]) {
      this.#placed.delete(path);
      try {
        rmSync(join(WORKSPACE, path), { force: true, recursive: true });
      } catch {
        // No disk can hold this path.
      }
    }
    this.fetch(files);
  }

  /** The script replaces the text of any file at its path, and that does not count as a change. */
  addScript(path: string, code: string): void {
    const executable = this.#placed.get(path)?.signature.startsWith("x");
    this.#place(path, Buffer.from(code), { executable });
  }

  #place(path: string, content: Buffer, { readOnly, ...traits }: Traits = {}): void {
    const file = join(readOnly ? "/" : WORKSPACE, path);
    try {
      mkdirSync(dirname(file), { recursive: true });
      if (traits.link) symlinkSync(traits.link, file);
      else writeFileSync(file, content, { mode: traits.executable ? 0o755 : 0o644 });
      if (!readOnly) this.#placed.set(path, { signature: signatureOf([content, traits]), size: content.length });
    } catch (error) {
      // A workspace can hold both a and a/b, or a name that is too long for a disk.
      send("print", `[${path} is not here, since no disk can hold it (${(error as NodeJS.ErrnoException).code})]\n`);
    }
  }

  /**
   * @returns the paths of what a workspace cannot hold, or undefined if too much was written. If such a thing has
   * replaced a file, the file stays.
   */
  sendChanges(): string[] | undefined {
    const startedAt = Date.now();
    const gone = new Set(this.#placed.keys());
    const changed: [string, File][] = [];
    const dropped: string[] = [];
    let bytesLeft = statfsSync(WORKSPACE).bavail > 0 ? WRITTEN_BYTES_MAX : -1;
    for (const { path, entry } of walk("", lstatSync(WORKSPACE).dev)) {
      const placed = this.#placed.get(path);
      gone.delete(path);
      if (!placed && path.split("/").includes("__pycache__")) continue;
      if (entry && placed?.stamp === stampOf(entry)) continue;
      // A sparse file can be far larger than the disk.
      const file = entry && (entry.size <= bytesLeft || entry.size === placed?.size) ? read(path, entry) : undefined;
      if (entry && file && signatureOf(file) === placed?.signature) {
        if (entry.ctimeMs < startedAt - CLOCK_GRAIN_MS) placed.stamp = stampOf(entry);
        continue;
      }
      bytesLeft -= entry?.size ?? 0;
      if (file) changed.push([path, file]);
      else dropped.push(path);
    }
    if (bytesLeft < 0 || changed.length > WRITTEN_FILES_MAX) {
      send("error", TOO_MUCH);
      return undefined;
    }
    for (const path of gone) {
      send("delete", path);
      this.#placed.delete(path);
    }
    for (const [path, file] of changed) {
      sendFile(path, ...file);
      this.#placed.set(path, { signature: signatureOf(file), size: file[0].length });
    }
    return dropped;
  }
}

function read(path: string, entry: Stats): File | undefined {
  const file = join(WORKSPACE, path);
  if (entry.isSymbolicLink()) {
    const target = readlinkSync(file);
    const isInside = target.startsWith("/") && isUnder(WORKSPACE, posix.normalize(target));
    return [NOTHING, { link: isInside ? posix.relative(dirname(file), target) || "." : target }];
  }
  if (!entry.isFile()) return undefined;
  // A hard link shares its mode with another path, so the mode keeps what it has.
  if (!(entry.mode & 0o400)) chmodSync(file, entry.mode | 0o400);
  return [readFileSync(file), { executable: (entry.mode & 0o100) !== 0 }];
}

/** Everything but folders and mounts, following no link. Only a name that a workspace allows has an `entry`. */
function* walk(folder: string, device: number): Generator<{ path: string; entry?: Stats }> {
  chmodSync(join(WORKSPACE, folder), 0o700);
  for (const name of readdirSync(join(WORKSPACE, folder)).sort()) {
    const path = posix.join(folder, name);
    const isAllowed = path.length <= PATH_CHARS_MAX && !/\p{Cc}/u.test(name);
    const entry = isAllowed ? lstatSync(join(WORKSPACE, path), { throwIfNoEntry: false }) : undefined;
    if (!entry?.isDirectory()) yield { path, entry };
    else if (entry.dev === device) yield* walk(path, device);
  }
}
