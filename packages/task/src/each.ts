import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { count, type Each, UsageError, workspacePath } from "@errand/protocol";
import { globby } from "globby";
import { splitGlob } from "./globs.ts";
import { splitPair } from "./pairs.ts";
import { isInside, requireEntry, shown } from "./paths.ts";

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * The items of `--each NAME=GLOB`: the files that it matches or, if there are none, the folders. A folder that is
 * named outright stands for the files in it.
 * @param own folders that errand writes to. What they hold is left out, unless the glob starts within them
 */
export async function listEach(
  flag: string,
  own: string[],
  warn: (text: string) => void,
  cwd = resolve(),
): Promise<{ work: Each; names: string[] }> {
  const [written, glob] = splitPair("--each", "NAME=GLOB", flag);
  const input = workspacePath(written);
  if (!input || !glob) throw new UsageError(`--each ${flag}: write it like --each 'page.html=pages/*.html'.`);

  const { base, ...found } = await expand(cwd, glob);
  let { files, folders } = found;
  for (const folder of own.filter((one) => !isInside(one, resolve(cwd, base)))) {
    const isOutside = (path: string): boolean => !isInside(folder, resolve(cwd, path));
    const before = files.length + folders.length;
    [files, folders] = [files.filter(isOutside), folders.filter(isOutside)];
    if (files.length + folders.length < before) warn(`--each leaves out ${shown(folder)}, since errand writes there.`);
  }
  const names = (files.length > 0 ? files : folders).sort(inOrder);
  if (names.length === 0)
    throw new UsageError(`--each ${flag}: nothing matches. The glob is read from the working folder, not the task's.`);
  if (files.length > 0 && folders.length > 0 && !glob.includes("**"))
    warn(`--each takes files, so it leaves out ${count(folders.length, "folder")}, such as ${folders[0]}.`);

  return { work: { kind: "each", input, glob, folder: cwd, base: commonFolder(cwd, base, names) }, names };
}

/** The items of a batch whose files a program has listed. They keep the program's order. */
export function listPaths(written: string, paths: string[], cwd: string): { work: Each; names: string[] } {
  const input = workspacePath(written);
  if (!input)
    throw new UsageError(`each: ${written} cannot be an input's name. Give a relative path, such as page.html.`);
  const names = [...new Map(paths.map((path) => [resolve(cwd, path), path])).values()];
  const base = commonFolder(cwd, dirname(names[0] ?? ""), names);
  return { work: { kind: "each", input, glob: "the list", folder: cwd, base }, names };
}

/** The nearest folder, at or above `start`, that holds all the items. A glob's braces can lead out of its base. */
function commonFolder(cwd: string, start: string, names: string[]): string {
  let common = resolve(cwd, start);
  for (const name of names) while (!isInside(common, dirname(resolve(cwd, name)))) common = dirname(common);
  return common;
}

async function expand(cwd: string, written: string): Promise<{ files: string[]; folders: string[]; base: string }> {
  const pattern = splitGlob(cwd, written);
  if (!pattern && !(await requireEntry(resolve(cwd, written))).isDirectory())
    return { files: [written], folders: [], base: dirname(written) };

  const { base, glob } = pattern ?? { base: written, glob: "**" };
  if (!isFolder(resolve(cwd, base))) return { files: [], folders: [], base };
  const options = { cwd: resolve(cwd, base), onlyFiles: false, expandDirectories: false, followSymbolicLinks: false };
  const entries = await globby(glob.replace(/\/$/, ""), { ...options, objectMode: true });
  // A link that leads nowhere is kept, so that it is reported as a failure and not passed over.
  const { files = [], folders = [] } = Object.groupBy(entries, ({ path, dirent }) =>
    dirent.isDirectory() || (dirent.isSymbolicLink() && isFolder(resolve(cwd, base, path))) ? "folders" : "files",
  );
  const named = ({ path }: { path: string }): string => (path.startsWith("/") ? path : join(base, path));
  return { files: glob.endsWith("/") ? [] : files.map(named), folders: folders.map(named), base };
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
