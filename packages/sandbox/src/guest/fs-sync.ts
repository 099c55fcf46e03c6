import { basename, dirname, join } from "pathe";
import { loadBuffer } from "./bytes.ts";
import { fsError } from "./fs-errors.ts";
import { ask } from "./host.ts";
import { write } from "./output.ts";
import { tree } from "./tree.ts";
import { fileURLToPath } from "./url.ts";

type Flags = Partial<Record<"recursive" | "force" | "withFileTypes" | "throwIfNoEntry", boolean>>;
type Encoding = BufferEncoding | { encoding?: BufferEncoding | null; flag?: string } | null;

const STANDARD_OUTPUTS: unknown[] = [1, 2, "/dev/stdout", "/dev/stderr"];

function spelling(path: unknown): string {
  if (typeof path === "string") return path;
  if (typeof path === "object" && path && "href" in path) return fileURLToPath(String(path.href));
  const error = new TypeError(`The "path" argument must be a string or a URL. Received ${String(path)}`);
  throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
}

function target(call: string, written: unknown): string {
  const path = tree.locate(spelling(written));
  if (path !== undefined) return path;
  throw fsError("EACCES", call, spelling(written), () => "It is not a path in the workspace, whose root is '/'.");
}

function existing(call: string, written: unknown): string {
  const path = target(call, written);
  if (!tree.has(path)) throw tree.missing(call, path);
  return path;
}

function folder(call: string, written: unknown): string {
  const path = existing(call, written);
  if (!tree.folders.has(path)) throw fsError("ENOTDIR", call, path);
  return path;
}

const encodingOf = (options?: Encoding): BufferEncoding | undefined =>
  (typeof options === "string" ? options : options?.encoding) ?? undefined;
const isUtf8 = (encoding = "utf8"): boolean => /^utf-?8$/i.test(encoding);

function textOf(data: unknown, path: string, encoding: BufferEncoding | undefined): string {
  if (typeof data === "string" && isUtf8(encoding)) return data;
  const view = typeof data === "string" ? loadBuffer().from(data, encoding) : data;
  if (!ArrayBuffer.isView(view)) {
    const error = new TypeError(`The "data" argument must be a string or a Buffer. Received ${typeof data}`);
    throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
  }
  try {
    return ask(
      "decodeText",
      new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice().buffer,
      "utf-8",
      true,
      true,
    );
  } catch {
    throw fsError("EILSEQ", "write", path, () => "Files here hold UTF-8 text only.");
  }
}

function put(written: unknown, data: unknown, options: Encoding | undefined, usualFlag: string): void {
  if (STANDARD_OUTPUTS.includes(written)) return void write(textOf(data, String(written), encodingOf(options)));
  const path = target("open", written);
  const flag = (typeof options === "object" && options?.flag) || usualFlag;
  if (flag.includes("x") && tree.has(path)) throw fsError("EEXIST", "open", path);
  tree[flag.startsWith("a") ? "append" : "write"](path, textOf(data, path, encodingOf(options)));
}

class Entry {
  readonly #isFile: boolean;

  constructor(path: string) {
    this.#isFile = tree.sizes.has(path);
  }

  isFile(): boolean {
    return this.#isFile;
  }

  isDirectory(): boolean {
    return !this.#isFile;
  }

  isSymbolicLink(): boolean {
    return false;
  }
}

function stat(written: unknown, options?: Flags): object | undefined {
  if (options?.throwIfNoEntry === false && !existsSync(written)) return undefined;
  const path = existing("stat", written);
  const times = { mtime: new Date(0), ctime: new Date(0), birthtime: new Date(0), mtimeMs: 0 };
  return Object.assign(new Entry(path), { size: tree.sizes.get(path) ?? 0, ...times });
}

/** Each path at or under `from`, with the path that it would have under `to`. */
function relocated(call: string, from: string, to: string): [string, string][] {
  if (from === "" || to.startsWith(`${from}/`)) throw fsError(tree.sizes.has(from) ? "ENOTDIR" : "EINVAL", call, to);
  return [from, ...tree.list(from, true)].map((path) => [path, join(to, path.slice(from.length)).replace(/^\//, "")]);
}

function copy(call: string, from: string, to: string): void {
  for (const [source, destination] of relocated(call, from, to)) {
    if (tree.folders.has(source)) tree.makeFolder(destination);
    else tree.write(destination, tree.read(source));
  }
}

export function existsSync(written: unknown): boolean {
  try {
    return tree.has(target("access", written));
  } catch {
    return false;
  }
}

/** Node's synchronous calls, named without their suffix. */
export const calls = {
  readFile(path: unknown, options?: Encoding): string | Buffer {
    const [text, encoding] = [tree.read(target("open", path)), encodingOf(options)];
    if (encoding && isUtf8(encoding)) return text;
    const bytes = loadBuffer().from(text);
    return encoding ? bytes.toString(encoding) : bytes;
  },
  writeFile: (path: unknown, data: unknown, options?: Encoding): void => put(path, data, options, "w"),
  appendFile: (path: unknown, data: unknown, options?: Encoding): void => put(path, data, options, "a"),
  readdir(written: unknown, options?: Flags): unknown[] {
    const path = folder("scandir", written);
    return tree.list(path, Boolean(options?.recursive)).map((inner) => {
      const relative = path ? inner.slice(path.length + 1) : inner;
      if (!options?.withFileTypes) return relative;
      const parentPath = join(spelling(written), dirname(relative));
      return Object.assign(new Entry(inner), { name: basename(inner), parentPath, path: parentPath });
    });
  },
  stat,
  lstat: stat,
  access: (path: unknown): void => void existing("access", path),
  realpath: (path: unknown): string => `/${existing("realpath", path)}`,
  mkdir(written: unknown, options?: Flags): void {
    const path = target("mkdir", written);
    if (tree.has(path) && !options?.recursive) throw fsError("EEXIST", "mkdir", path);
    tree.makeFolder(path);
  },
  unlink(written: unknown): void {
    const path = existing("unlink", written);
    if (tree.folders.has(path)) throw fsError("EISDIR", "unlink", path);
    tree.remove(path);
  },
  rmdir(written: unknown, options?: Flags): void {
    const path = folder("rmdir", written);
    if (tree.folders.get(path)?.size && !options?.recursive) throw fsError("ENOTEMPTY", "rmdir", path);
    tree.remove(path);
  },
  rm(written: unknown, options?: Flags): void {
    if (options?.force && !existsSync(written)) return;
    const path = existing("rm", written);
    if (tree.folders.has(path) && !options?.recursive) throw fsError("EISDIR", "rm", path);
    tree.remove(path);
  },
  copyFile: (from: unknown, to: unknown): void =>
    tree.write(target("copyfile", to), tree.read(existing("copyfile", from))),
  cp(from: unknown, to: unknown, options?: Flags): void {
    const source = existing("cp", from);
    if (tree.folders.has(source) && !options?.recursive) throw fsError("EISDIR", "cp", source);
    copy("cp", source, target("cp", to));
  },
  rename(from: unknown, to: unknown): void {
    const [source, destination] = [existing("rename", from), target("rename", to)];
    if (source === destination) return;
    const occupied = tree.folders.has(source) && tree.folders.get(destination)?.size;
    if (occupied) throw fsError("ENOTEMPTY", "rename", destination);
    copy("rename", source, destination);
    tree.remove(source);
  },
};
