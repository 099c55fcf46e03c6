// What a folder among the inputs holds: its files, its links, its mounts and what is left out.
import { existsSync, readdirSync } from "node:fs";
import { readlink, stat } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { clip, followLinks, isUnder, UsageError, workspacePath } from "@errand/protocol";
import { convertPathToPattern, globby, isGitIgnoredSync } from "globby";
import { splitGlob } from "./globs.ts";
import { requireEntry, shown } from "./paths.ts";

const NEVER_INPUTS = ["**/.git/**", "**/.errand/**"];

/** Where an input's file is. */
export interface Origin {
  /** The file or folder that brought it in: its name, and its path from the task's folder. */
  root: Root;
  /** Whether agents get the file as it is on disk, so that a patch can change it. */
  isPatchable: boolean;
}

/** A file or folder that is named as an input. `path` is undefined if a flag named it. */
export interface Root {
  name: string;
  path: string | undefined;
  real: string;
  isFolder: boolean;
}

interface Contents {
  /** Files, and links that lead to files. */
  names: string[];
  /** The target of each link. */
  links: Map<string, string>;
}

/** Links to folders are not followed, since they may form a loop. Gives undefined past `most` entries. */
export async function listFolder(
  cwd: string,
  { glob, mounts, most }: { glob: string | undefined; mounts: string[]; most: number },
  warn: (warning: string) => void,
): Promise<Contents | undefined> {
  const ignore = [...NEVER_INPUTS, ...mounts.map((mount) => `${convertPathToPattern(mount)}/**`)];
  const options = { cwd, dot: !glob, gitignore: !glob, ignore, followSymbolicLinks: false };
  const listing = { ...options, onlyFiles: false, objectMode: true, expandDirectories: false } as const;
  const entries = await globby(glob ?? "**", listing);
  if (entries.length > most) return undefined;
  const { names, links }: Contents = { names: [], links: new Map() };
  const dangling = [];
  for (const { path, dirent } of entries) {
    if (mounts.some((mount) => isUnder(mount, path))) continue;
    const target = dirent.isSymbolicLink() ? await stat(resolve(cwd, path)).catch(() => undefined) : dirent;
    if (!target) dangling.push(shown(resolve(cwd, path)));
    else if (dirent.isSymbolicLink()) links.set(path, await readlink(resolve(cwd, path)));
    if (target?.isFile()) names.push(path);
  }
  if (dangling.length > 0) warn(`Links that lead nowhere are left out: ${clip(dangling.sort().join(", "), 200)}.`);
  return { names: names.sort(), links };
}

/** The links that lead to one of the given files, to a folder of those, or into a mount. */
export function linksInside({ names, links }: Contents, mounts: string[]): Map<string, string> {
  if (links.size === 0) return links;
  const places = new Set(["", ...names]);
  for (const name of names) for (const { index } of name.matchAll(/\//g)) places.add(name.slice(0, index));
  const staysInside = ([name]: [string, string]): boolean => {
    const path = followLinks(name, (step) => links.get(step));
    return path !== undefined && (places.has(path) || mounts.some((mount) => isUnder(mount, path)));
  };
  return new Map([...links].filter(staysInside));
}

/** The folders that an input's `mount` names, as paths inside the input. */
export async function findMounts(root: string, patterns: string[]): Promise<string[]> {
  const found = new Set<string>();
  for (const written of patterns) {
    const path = workspacePath(written.replaceAll("\\", "/"));
    if (!path || written.startsWith("/"))
      throw new UsageError(`${written} is not inside ${shown(root)}. Name a folder in there, such as node_modules.`);
    if (splitGlob(root, path)) {
      const options = { cwd: root, onlyDirectories: true, expandDirectories: false, followSymbolicLinks: false };
      const matches = await globby(path, { ...options, ignore: [`${path}/*/**`] });
      if (matches.length === 0) throw new UsageError(`${written} matches no folder in ${shown(root)}. Correct it.`);
      for (const match of matches) found.add(match);
    } else if (!existsSync(join(root, path))) {
      throw new UsageError(`There is no ${shown(join(root, path))} to mount. Install or build it first.`);
    } else if ((await requireEntry(join(root, path))).isDirectory()) found.add(path);
    else
      throw new UsageError(`${shown(join(root, path))} is not a folder, so it cannot be mounted. List it as an input.`);
  }
  const all = [...found].sort();
  return all.filter((path) => !all.some((outer) => outer !== path && isUnder(outer, path)));
}

/** What lies beside the inputs and is none, such as a build's output. An ignored folder ends in a slash. */
export function leftOut(root: Root, origins: ReadonlyMap<string, Origin>): string[] {
  const folders = new Set(["."]);
  for (const [name, origin] of origins) {
    if (origin.root !== root) continue;
    for (let path = posix.relative(root.name, name); path !== "."; folders.add(path)) path = posix.dirname(path);
  }
  const isIgnored = isGitIgnoredSync({ cwd: root.real });
  // An input's name is not always spelt as its path is.
  return [...folders]
    .filter((folder) => existsSync(join(root.real, folder)))
    .flatMap((folder) =>
      readdirSync(join(root.real, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = posix.join(folder, entry.name);
        const name = posix.join(root.name, path);
        if (origins.has(name) || folders.has(path)) return [];
        if (!entry.isDirectory()) return name;
        return isIgnored(`${path}/file`) ? `${name}/` : [];
      }),
    );
}
