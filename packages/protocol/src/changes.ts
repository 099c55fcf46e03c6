import { posix } from "node:path";
import picomatch from "picomatch";
import type { Output } from "./stored/output.ts";

/** `git apply` refuses a patch that touches a `.git` folder. */
const IN_GIT = /(^|\/)\.git(\/|$)/i;

export const isUnder = (folder: string, path: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);

/** Which files an output's `changes` allow to differ, and what its patch calls them. */
export class Scope {
  readonly #included: (path: string) => boolean;
  readonly #excluded: (path: string) => boolean;
  readonly #frozen: Set<string>;
  readonly #frozenFolders: string[];
  readonly #places: [string, string][];

  constructor({ changes = [], frozen, places = [] }: Pick<Output, "changes" | "frozen" | "places">) {
    this.#included = matcher(changes.filter((glob) => !glob.startsWith("!")));
    this.#excluded = matcher(changes.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
    this.#frozen = new Set(frozen);
    this.#frozenFolders = frozen?.filter((path) => path.endsWith("/")) ?? [];
    this.#places = places;
  }

  allows(path: string): boolean {
    const isFrozen = this.#frozen.has(path) || this.#frozenFolders.some((folder) => path.startsWith(folder));
    const isBarred = this.#excluded(path) || isFrozen || IN_GIT.test(path);
    return this.#included(path) && !isBarred && this.fromPatch(this.toPatch(path)) === path;
  }

  toPatch(path: string): string {
    return move(path, this.#places);
  }

  fromPatch(path: string): string {
    return move(
      path,
      this.#places.map(([name, place]) => [place, name]),
    );
  }
}

/** A folder's name stands for all that is in it. */
function matcher(globs: string[]): (path: string) => boolean {
  const matches = picomatch(
    globs.map((glob) => glob.replaceAll(/[()+]/g, "\\$&")),
    { dot: true },
  );
  return (path) => globs.some((glob) => isUnder(glob, path)) || matches(path);
}

function move(path: string, moves: [from: string, to: string][]): string {
  const [nearest] = moves.filter(([from]) => isUnder(from, path)).sort(([a], [b]) => b.length - a.length);
  return nearest ? posix.join(nearest[1], path.slice(nearest[0].length).replace(/^\//, "")) : path;
}
