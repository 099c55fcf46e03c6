import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statfsSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { batches } from "../batches.ts";
import { WRITTEN_BYTES_MAX, WRITTEN_FILES_MAX } from "../limits.ts";
import { type Listing, WORKSPACE } from "../messages.ts";
import { receive, send } from "./channel.ts";

const BATCH_BYTES = 16_000_000;
const PATH_CHARS_MAX = 1024;
const TOO_MUCH =
  `It reached the limit of ${WRITTEN_BYTES_MAX / 1e6} MB and ${WRITTEN_FILES_MAX.toLocaleString("en-US")} files ` +
  "written in one run. No files were changed. Write less, or keep scratch files in /tmp.";

/** The workspace, laid out on the sandbox's own disk and read back from it. */
export class Folder {
  readonly #placed = new Map<string, { hash: string; size: number }>();

  fetch(files: Listing): void {
    for (const paths of batches(files, BATCH_BYTES)) {
      send("read", JSON.stringify(paths));
      for (const path of paths) this.place(path, receive());
    }
  }

  place(path: string, text: string): void {
    const file = join(WORKSPACE, path);
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
      this.#placed.set(path, { hash: hash("sha1", text), size: Buffer.byteLength(text) });
    } catch (error) {
      // A workspace can hold both a and a/b, or a name that is too long for a disk.
      send("print", `[${path} is not here, since no disk can hold it (${(error as NodeJS.ErrnoException).code})]\n`);
    }
  }

  /** @returns the paths of what a workspace cannot hold. If such a file has replaced a text, the text stays. */
  sendChanges(): string[] {
    const gone = new Set(this.#placed.keys());
    const texts: [string, Buffer][] = [];
    const dropped: string[] = [];
    let bytesLeft = statfsSync(WORKSPACE).bavail > 0 ? WRITTEN_BYTES_MAX : -1;
    for (const { path, size } of walk("")) {
      const placed = this.#placed.get(path);
      gone.delete(path);
      if (!placed && path.split("/").includes("__pycache__")) continue;
      // A sparse file can be far larger than the disk.
      const content = size !== undefined && (size <= bytesLeft || size === placed?.size) ? read(path) : undefined;
      if (content && hash("sha1", content) === placed?.hash) continue;
      bytesLeft -= size ?? 0;
      if (content && isUtf8(content) && !content.includes(0)) texts.push([path, content]);
      else dropped.push(path);
    }
    if (bytesLeft < 0 || texts.length > WRITTEN_FILES_MAX) {
      send("error", TOO_MUCH);
      return [];
    }
    for (const path of gone) send("delete", path);
    for (const [path, content] of texts) {
      send("write", path);
      send("content", content.toString());
    }
    return dropped;
  }
}

function read(path: string): Buffer {
  chmodSync(join(WORKSPACE, path), 0o600);
  return readFileSync(join(WORKSPACE, path));
}

/** Everything but folders, following no link. Only a plain file whose name a workspace allows has a `size`. */
function* walk(folder: string): Generator<{ path: string; size?: number }> {
  chmodSync(join(WORKSPACE, folder), 0o700);
  for (const name of readdirSync(join(WORKSPACE, folder)).sort()) {
    const path = posix.join(folder, name);
    const isAllowed = path.length <= PATH_CHARS_MAX && !/\p{Cc}/u.test(name);
    const entry = isAllowed ? lstatSync(join(WORKSPACE, path), { throwIfNoEntry: false }) : undefined;
    if (entry?.isDirectory()) yield* walk(path);
    else yield { path, size: entry?.isFile() ? entry.size : undefined };
  }
}
