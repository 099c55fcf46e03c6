import type { Content } from "@errand/protocol";
import { basename, dirname, join, relative } from "pathe";
import { copyOf, loadBuffer } from "./bytes.ts";
import { fsError } from "./fs-errors.ts";
import { ask } from "./host.ts";
import { write } from "./output.ts";
import { tree } from "./tree.ts";
import { fileURLToPath } from "./url.ts";

type Flags = Partial<Record<"recursive" | "force" | "withFileTypes" | "throwIfNoEntry", boolean>>;
type Encoding = BufferEncoding | { encoding?: BufferEncoding | null; flag?: string; mode?: number } | null;

const STANDARD_OUTPUTS: unknown[] = [1, 2, "/dev/stdout", "/dev/stderr"];

function spelling(path: unknown): string {
  if (typeof path === "string") return path;
  if (typeof path === "object" && path && "href" in path) return fileURLToPath(String(path.href));
  const error = new TypeError(`The "path" argument must be a string or a URL. Received ${String(path)}`);
  throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
}

/** The calls that act on a link itself, and not on its target. */
const ON_LINKS = ["lstat", "readlink", "symlink", "unlink", "rm", "rename", "cp"];

function target(call: string, written: unknown): string {
  const path = tree.locate(spelling(written), ON_LINKS.includes(call));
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

function contentOf(data: unknown, encoding: BufferEncoding | undefined): Content {
  if (typeof data === "string" && isUtf8(encoding)) return data;
  const view = typeof data === "string" ? loadBuffer().from(data, encoding) : data;
  if (!ArrayBuffer.isView(view)) {
    const error = new TypeError(`The "data" argument must be a string or a Buffer. Received ${typeof data}`);
    throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
  }
  return new Uint8Array(copyOf(view));
}

function put(written: unknown, data: unknown, options: Encoding | undefined, usualFlag: string): void {
  const content = contentOf(data, encodingOf(options));
  if (STANDARD_OUTPUTS.includes(written))
    return void write(typeof content === "string" ? content : ask("decode", copyOf(content), "utf8"));
  const path = target("open", written);
  const flag = (typeof options === "object" && options?.flag) || usualFlag;
  if (flag.includes("x") && tree.has(path)) throw fsError("EEXIST", "open", path);
  const mode = typeof options === "object" && !tree.has(path) ? options?.mode : undefined;
  if (flag.startsWith("a")) tree.append(path, content);
  else tree.write(path, content, mode === undefined ? undefined : { executable: isExecutable(mode) });
}

const isExecutable = (mode: unknown): boolean =>
  ((typeof mode === "string" ? Number.parseInt(mode, 8) : Number(mode)) & 0o100) !== 0;

function modeOf(path: string): number {
  const traits = tree.traits.get(path);
  if (!traits) return 0o040755;
  if (traits.link !== undefined) return 0o120777;
  return traits.executable ? 0o100755 : 0o100644;
}

class Entry {
  readonly #type: number;

  constructor(path: string) {
    this.#type = modeOf(path) & 0o170000;
  }

  isFile(): boolean {
    return this.#type === 0o100000;
  }

  isDirectory(): boolean {
    return this.#type === 0o040000;
  }

  isSymbolicLink(): boolean {
    return this.#type === 0o120000;
  }
}

function stat(call: string, written: unknown, options?: Flags): object | undefined {
  if (options?.throwIfNoEntry === false && !exists(call, written)) return undefined;
  const path = existing(call, written);
  const times = { mtime: new Date(0), ctime: new Date(0), birthtime: new Date(0), mtimeMs: 0 };
  return Object.assign(new Entry(path), { size: tree.sizes.get(path) ?? 0, mode: modeOf(path), ...times });
}

/** Each path at or under `from`, with the path that it would have under `to`. */
function relocated(call: string, from: string, to: string): [string, string][] {
  if (from === "" || to.startsWith(`${from}/`)) throw fsError(tree.sizes.has(from) ? "ENOTDIR" : "EINVAL", call, to);
  return [from, ...tree.list(from, true)].map((path) => [path, join(to, path.slice(from.length)).replace(/^\//, "")]);
}

function copy(call: string, from: string, to: string): void {
  for (const [source, destination] of relocated(call, from, to)) {
    if (tree.folders.has(source)) tree.makeFolder(destination);
    else tree.copy(source, destination);
  }
}

export const existsSync = (written: unknown): boolean => exists("access", written);

function exists(call: string, written: unknown): boolean {
  try {
    return tree.has(target(call, written));
  } catch {
    return false;
  }
}

/** Node's synchronous calls, named without their suffix. */
export const calls = {
  readFile(written: unknown, options?: Encoding): string | Buffer {
    const [path, encoding] = [target("open", written), encodingOf(options)];
    if (encoding && isUtf8(encoding)) return tree.read(path);
    return encoding ? tree.bytes(path).toString(encoding) : tree.bytes(path);
  },
  writeFile: (path: unknown, data: unknown, options?: Encoding): void => put(path, data, options, "w"),
  appendFile: (path: unknown, data: unknown, options?: Encoding): void => put(path, data, options, "a"),
  readdir(written: unknown, options?: Flags): unknown[] {
    const path = folder("scandir", written);
    return tree.list(path, Boolean(options?.recursive)).map((inner) => {
      const name = path ? inner.slice(path.length + 1) : inner;
      if (!options?.withFileTypes) return name;
      const parentPath = join(spelling(written), dirname(name));
      return Object.assign(new Entry(inner), { name: basename(inner), parentPath, path: parentPath });
    });
  },
  stat: (path: unknown, options?: Flags): object | undefined => stat("stat", path, options),
  lstat: (path: unknown, options?: Flags): object | undefined => stat("lstat", path, options),
  chmod(written: unknown, mode: unknown): void {
    const [path, executable] = [existing("chmod", written), isExecutable(mode)];
    if (tree.sizes.has(path) && executable !== !!tree.traits.get(path)?.executable)
      tree.copy(path, path, { executable });
  },
  symlink(to: unknown, written: unknown): void {
    const [path, spelt] = [target("symlink", written), spelling(to)];
    if (tree.has(path)) throw fsError("EEXIST", "symlink", path);
    if (!spelt) throw fsError("ENOENT", "symlink", path);
    const link = spelt.startsWith("/") ? relative(dirname(`/${path}`), spelt) || "." : spelt;
    tree.write(path, link, { link });
  },
  readlink(written: unknown): string {
    const path = existing("readlink", written);
    const link = tree.traits.get(path)?.link;
    if (link === undefined) throw fsError("EINVAL", "readlink", path);
    return link;
  },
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
    if (options?.force && !exists("rm", written)) return;
    const path = existing("rm", written);
    if (tree.folders.has(path) && !options?.recursive) throw fsError("EISDIR", "rm", path);
    tree.remove(path);
  },
  copyFile: (from: unknown, to: unknown): void => tree.copy(existing("copyfile", from), target("copyfile", to)),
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
