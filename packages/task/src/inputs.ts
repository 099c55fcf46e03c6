import { existsSync } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { basename, posix, relative, resolve } from "node:path";
import {
  count,
  type FileData,
  type InlineFile,
  isUnder,
  isUrl,
  type KeyPath,
  linkTo,
  type Output,
  RESULTS_FOLDER,
  type Recording,
  type Scope,
  type Task,
  UsageError,
  workspacePath,
} from "@errand/protocol";
import pMap from "p-map";
import { decodeFile } from "./decode.ts";
import { readDocuments } from "./documents.ts";
import { findMounts, linksInside, listFolder, type Origin, type Root } from "./folders.ts";
import { splitGlob } from "./globs.ts";
import { LocalMount } from "./mounts.ts";
import { type FetchPage, readPage } from "./pages.ts";
import { splitPair } from "./pairs.ts";
import { confine, isInside, requireEntry, requireFile, shown } from "./paths.ts";
import type { Source } from "./source.ts";

const FILES_MAX = 50_000;
const BYTES_MAX = 500 * 2 ** 20;
const READS_AT_ONCE = 32;
const FETCHES_AT_ONCE = 6;

/** One item of `inputs`, or one `--input`. */
interface Entry {
  at: KeyPath;
  /** Absent in a list, where a file keeps its path. */
  name?: string;
  path: string;
  encoding?: string;
  mount?: string | string[];
  /** What the path is relative to. */
  base: string;
  /** The folder that it may not leave. */
  within: string | undefined;
  withholds?: GivenInputs["withholds"];
}

/** Inputs from a program, which are added to the task's or put in their place. */
export interface GivenInputs {
  inputs: Record<string, string | InlineFile>;
  /** Where their paths start. */
  folder: string;
  /** For a program that is not trusted with this machine: they stay inside the folder, and leave out some files. */
  withholds?(realPath: string): boolean;
}

interface Found {
  name: string;
  real: string;
  size: number;
  entry: Entry;
  root: Root;
  /** The file was reached through a link, and is a copy of what that leads to. */
  isLink: boolean;
  /** The target of a link that stays a link. */
  link?: string;
}

export interface InputOptions {
  folder: string;
  /** `--input NAME=PATH` */
  flags: string[];
  /** Where the paths in `flags` start. */
  cwd?: string;
  given: GivenInputs | undefined;
  fetchPage?: FetchPage;
  scans?: Recording["scans"];
  /** The task is a program's own, so its paths may lead out of the folder. */
  isDefinition?: boolean;
  /** Real paths of the hidden checks. A folder or glob leaves them out. */
  hidden: Set<string>;
  /** Gains the real path of each input. */
  read: Set<string>;
  /** Gains an entry for each input that is a file. */
  origins: Map<string, Origin>;
  /** Gains the folders that are mounted. */
  mounts: LocalMount[];
  /** What may change, if the task has `output.changes`. */
  scope?: Scope;
  /** Gains the name of each input that `rows.from` brings in. */
  brought?: string[];
  /** Decides which documents are read, and how strictly. */
  output: Pick<Output, "checks" | "changes"> | undefined;
  warn(warning: string): void;
}

/** Reads and decodes a task's inputs, once, so that tools, sandbox and checks all see the same text. */
export async function readInputs(task: Task, source: Source, options: InputOptions): Promise<Map<string, FileData>> {
  const { entries, texts } = await listEntries(task, source, options);
  const found = new Map<string, Found>();
  for (const entry of entries.filter(({ path }) => !isUrl(path))) {
    for (const file of await source.blame(entry.at, () => expand(entry, options))) {
      const earlier = found.get(file.name);
      if (entry.name === undefined && earlier && earlier.real !== file.real) {
        const message = `two inputs would be called ${file.name}. Name them, as in { a.txt: PATH, b.txt: PATH }.`;
        throw source.error([{ at: entry.at, message }]);
      }
      found.set(file.name, file);
      if (entry.at[0] === "rows") options.brought?.push(file.name);
    }
  }
  for (const { path } of options.mounts) {
    const clash = [...found.keys(), ...texts.map(([name]) => name)].find(
      (name) => isUnder(path, name) || isUnder(name, path),
    );
    if (clash)
      throw source.error([
        { at: ["inputs"], message: `${clash} is an input, and ${path} is a mount. Remove one of them.` },
      ]);
  }
  const bytes = found.values().reduce((sum, { size }) => sum + size, 0);
  if (found.size > FILES_MAX || bytes > BYTES_MAX) throw source.error([{ at: ["inputs"], message: tooMuch() }]);

  const taken = new Set([...found.keys(), ...texts.map(([name]) => name)]);
  const fetch = (entry: Entry): Promise<[string, FileData]> =>
    source.blame(entry.at, async () => {
      requireEncoding(entry.encoding);
      const [name, file] = await readPage(entry, task, options.fetchPage);
      if (taken.size === taken.add(inputName(name)).size)
        throw new UsageError(`two inputs would be called ${name}. Name them, as in { a.html: URL, b.html: URL }.`);
      return [inputName(name), file];
    });
  const urls = entries.filter(({ path }) => isUrl(path));
  texts.push(...(await pMap(urls, fetch, { concurrency: FETCHES_AT_ONCE })));

  const read = (file: Found): Promise<[string, FileData]> =>
    source.blame(file.entry.at, async () => [file.name, await readInput(file, options)]);
  const inputs = new Map([...texts, ...(await pMap(found.values(), read, { concurrency: READS_AT_ONCE }))]);
  const given = Array.from(inputs, ([name, file]) => {
    const { real, entry } = found.get(name) ?? {};
    return { file, path: real ? shown(real) : name, at: entry?.at ?? ["inputs", name] };
  });
  const problems = await readDocuments(given, options);
  if (problems.length > 0) throw source.error(problems);
  return inputs;
}

const tooMuch = (): string =>
  `a run takes at most ${count(FILES_MAX, "file")} and ${BYTES_MAX / 2 ** 20} MB of input. Narrow it, split it over runs, or \`mount\` a folder that only code needs.`;

async function listEntries(
  { inputs = [], rows }: Task,
  source: Source,
  { folder, flags, cwd = ".", given: more }: InputOptions,
): Promise<{ entries: Entry[]; texts: [string, FileData][] }> {
  const flagged = flags.map((flag): Entry => {
    const [name, path] = splitPair("--input", "NAME=PATH", flag);
    source.attribute(["inputs", name], `--input ${flag}`);
    return { at: ["inputs", name], name, path, base: resolve(cwd), within: undefined };
  });
  const texts: [string, FileData][] = [];
  for (const [name, input] of Object.entries(more?.inputs ?? {})) {
    const { folder: base = folder, withholds } = more ?? {};
    const at = ["inputs", name];
    source.attribute(at, "given");
    if (typeof input === "string") flagged.push({ at, name, path: input, base, within: withholds && base, withholds });
    else texts.push([await source.blame(at, () => inputName(name)), givenFile(name, input)]);
  }
  const replaced = new Set([...flagged.map(({ name = "" }) => workspacePath(name)), ...texts.map(([name]) => name)]);
  const entries: Entry[] = [];
  const named = [...replaced, ...(Array.isArray(inputs) ? [] : Object.keys(inputs).map(workspacePath))];
  if (rows && !named.some((name) => name && suppliesRows(name, rows.from, folder))) {
    const at = ["rows", "from"];
    entries.push({ at, path: rows.from, base: folder, within: source.flagAt(at) ? undefined : folder });
  }
  for (const [key, input] of Object.entries(inputs)) {
    const at = ["inputs", key];
    const given = typeof input === "string" ? { path: input } : input;
    const name = Array.isArray(inputs) ? undefined : key;
    const called = workspacePath("path" in given ? (name ?? given.path) : key);
    if (replaced.has(called)) {
      // The task's commands need the same folders of whatever takes the input's place.
      for (const other of flagged)
        if ("path" in given && workspacePath(other.name ?? "") === called) other.mount = given.mount;
    } else if ("path" in given)
      entries.push({ at, name, ...given, base: folder, within: source.flagAt(at) ? undefined : folder });
    else texts.push([await source.blame(at, () => inputName(key)), givenFile(key, given)]);
  }
  return { entries: [...entries, ...flagged], texts };
}

/** Whether an input that has been given a name takes the place of the files on disk that `rows.from` would bring in. */
function suppliesRows(name: string, from: string, folder: string): boolean {
  const base = workspacePath(splitGlob(folder, from)?.base ?? from) ?? from;
  return isUnder(name, base) || (isUnder(base, name) && !existsSync(resolve(folder, base)));
}

async function expand(entry: Entry, { folder, hidden, isDefinition, mounts, warn }: InputOptions): Promise<Found[]> {
  // A backslash is Windows' separator, unless a file really has it in its name.
  const written = existsSync(resolve(entry.base, entry.path)) ? entry.path : entry.path.replaceAll("\\", "/");
  const { base = written, glob } = splitGlob(entry.base, written) ?? {};
  const root = resolve(entry.base, base);
  const admit = (file: string): Promise<string> => (entry.within ? confine(entry.within, file) : realpath(file));
  const isHidden = ({ real }: Found): boolean => hidden.has(real) || entry.withholds?.(real) === true;
  if (entry.within) await admit(root);
  const rootName = entry.name ?? (isInside(folder, root) ? relative(folder, root) : basename(root));
  const isFolder = (await requireEntry(root)).isDirectory();
  const realRoot = await realpath(root);
  const top = entry.within ?? (isDefinition && isInside(folder, root) ? folder : undefined);
  const origin: Root = {
    name: workspacePath(rootName) ?? "",
    path: top && relative(await realpath(top), realRoot),
    real: realRoot,
    isFolder,
  };
  const describe = async (name: string, file: string): Promise<Found> => {
    const real = await admit(file);
    const isLink = real !== resolve(realRoot, relative(root, file));
    return { name: inputName(name), real, size: await requireFile(file), entry, root: origin, isLink };
  };

  if (!isFolder) {
    if (entry.mount?.length)
      throw new UsageError(`${shown(root)} is a file, so it has no folder to mount. Remove \`mount\`.`);
    const file = await describe(rootName, root);
    if (isHidden(file)) {
      const what = hidden.has(file.real) ? "a hidden check" : "withheld";
      throw new UsageError(`${shown(root)} is ${what}, so agents may not read it. Remove it here.`);
    }
    return [file];
  }

  const mounted = await findMounts(root, [entry.mount ?? []].flat());
  for (const inner of mounted) {
    const real = await admit(resolve(root, inner));
    if (entry.withholds?.(real)) throw new UsageError(`${shown(real)} is withheld, so it cannot be mounted.`);
    mounts.push(await LocalMount.read(inputName(posix.join(rootName, inner)), real, { root: realRoot, hidden }));
  }
  const contents = await listFolder(root, { glob, mounts: mounted, most: 2 * FILES_MAX }, warn);
  if (!contents) throw new UsageError(tooMuch());
  const { names } = contents;
  const files = await pMap(names, (name) => describe(posix.join(rootName, name), resolve(root, name)), {
    concurrency: READS_AT_ONCE,
  });
  const visible = new Map(files.flatMap((file, index) => (isHidden(file) ? [] : [[names[index] ?? "", file]])));
  for (const [name, link] of linksInside({ ...contents, names: [...visible.keys()] }, mounted)) {
    const file = {
      name: inputName(posix.join(rootName, name)),
      real: resolve(realRoot, name),
      size: 0,
      entry,
      root: origin,
      isLink: false,
      link,
    };
    if (!isHidden(file)) visible.set(name, file);
  }
  if (visible.size > 0 || mounted.length > 0) return [...visible.values()];
  const rule = glob ? "matches no file" : "holds no file that its .gitignore, if it has one, lets through";
  throw new UsageError(`${entry.path} ${files.length > 0 ? "has only hidden files" : rule}. Correct it, or remove it.`);
}

function givenFile(name: string, given: InlineFile): FileData {
  if ("content" in given) return given;
  return { ...decodeFile(Buffer.from(given.base64, "base64"), { name }).file, executable: given.executable };
}

function inputName(written: string): string {
  const name = workspacePath(written);
  if (name && !name.startsWith(RESULTS_FOLDER)) return name;
  throw new UsageError(
    `${JSON.stringify(written)} cannot be an input's name. Give a relative path, such as page.html.`,
  );
}

async function readInput(
  { name, real, root, isLink, link, entry: { encoding } }: Found,
  { read, origins, scope, warn }: InputOptions,
): Promise<FileData> {
  origins.set(name, { root, isPatchable: !isLink });
  if (link !== undefined) return linkTo(link);
  requireEncoding(encoding);
  const bytes = await readFile(real).catch((cause: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot read ${shown(real)} (${cause.code}). Check its permissions.`, { cause });
  });
  const { file, doubt } = decodeFile(bytes, { name, path: real, encoding });
  read.add(real);
  if (doubt) warn(doubt);
  // A file that starts with #! is executable whatever its mode, unless that mode can be part of a patch.
  const executable = ((await stat(real)).mode & 0o100) !== 0 || (scope?.allows(name) ? false : undefined);
  if (!scope) return encoding && file.text !== undefined ? { content: file.text, executable } : { ...file, executable };
  // An edit has to fit the file as it is, byte order mark and all.
  const isMarked = !file.binary && file.text !== undefined && bytes.equals(Buffer.from(`\uFEFF${file.text}`));
  return isMarked ? { content: bytes, executable } : { ...file, executable };
}

function requireEncoding(encoding: string | undefined): void {
  try {
    if (encoding) new TextDecoder(encoding);
  } catch (cause) {
    throw new UsageError(`"${encoding}" is not an encoding. Use a name such as utf-8, windows-1252 or shift_jis.`, {
      cause,
    });
  }
}
