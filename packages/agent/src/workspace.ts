import { runInNewContext } from "node:vm";
import type { Blobs } from "@errand/bus";
import {
  applyChanges,
  type Content,
  clip,
  type FileChanges,
  type FileData,
  type FileList,
  type FileRef,
  type Files,
  filesOf,
  MASKED_FOLDER,
  nearest,
  RESULTS_FOLDER,
  SKILLS_FOLDER,
  workspacePath,
} from "@errand/protocol";
import pMap from "p-map";
import picomatch from "picomatch";
import { ToolError } from "./errors.ts";

const WRITES_AT_ONCE = 16;
const GLOB_TIMEOUT_MS = 1000;

/** An agent's files. Changes gather here until they are journalled with the result of the call that made them. */
export class Workspace {
  readonly refs: Map<string, FileRef>;
  readonly written: Set<string>;
  readonly blobs: Blobs;
  changes: FileChanges = [];

  constructor(blobs: Blobs, files: FileList, written: string[]) {
    this.blobs = blobs;
    this.refs = new Map(files);
    this.written = new Set(written);
  }

  get files(): Files {
    return filesOf(this.refs, this.blobs);
  }

  /** The file that a model means by `written`. */
  find(written: string): { path: string; ref: FileRef } {
    const path = workspacePath(written) ?? "";
    const ref = this.refs.get(path);
    if (!ref) throw this.missing(written);
    return { path, ref };
  }

  read(written: string): Promise<string> {
    return this.blobs.get(this.find(written).ref);
  }

  /** The paths that a file's name, a folder's or a glob stands for, in order. */
  match(pattern: string): string[] {
    const wanted = workspacePath(pattern);
    if (wanted === undefined) return [];
    if (this.refs.has(wanted)) return [wanted];
    // Masked results and skills' files can number thousands, and would crowd out the files that matter.
    const aside = [MASKED_FOLDER, SKILLS_FOLDER].filter((folder) => !wanted.startsWith(folder.split("/")[0] ?? ""));
    const paths = [...this.refs.keys()].filter((path) => !aside.some((folder) => path.startsWith(folder))).sort();
    if (wanted === "") return paths;
    const select = (): string[] => {
      const matches = picomatch(wanted.replaceAll(/[()+]/g, "\\$&"), { dot: true });
      return paths.filter((path) => path.startsWith(`${wanted}/`) || matches(path));
    };
    try {
      // A glob becomes a regular expression, which can backtrack without end. `vm` is used only for its timeout.
      return runInNewContext("select()", { select }, { timeout: GLOB_TIMEOUT_MS });
    } catch {
      throw new ToolError(`The glob ${clip(pattern, 80)} is too slow or too tangled to match. Use a simpler one.`);
    }
  }

  /** Like `match`, but throws if no file matches. */
  require(pattern: string): string[] {
    const paths = this.match(pattern);
    if (paths.length === 0) throw this.missing(pattern);
    return paths;
  }

  /** The files that the agent wrote, without the long results that the host saved for it. */
  products(): string[] {
    return [...this.written].filter((path) => !path.startsWith(RESULTS_FOLDER));
  }

  /** A file of null deletes. */
  async write(files: Iterable<[string, Content | FileData | null]>): Promise<void> {
    const store = async ([path, file]: [string, Content | FileData | null]): Promise<FileChanges[number]> => [
      path,
      file === null ? null : await this.blobs.put(file),
    ];
    this.change(await pMap(files, store, { concurrency: WRITES_AT_ONCE }));
  }

  change(changes: FileChanges): void {
    applyChanges(this.refs, changes);
    for (const [path, ref] of changes) this.written[ref ? "add" : "delete"](path);
    this.changes = this.changes.concat(changes);
  }

  takeChanges(): FileChanges {
    return this.changes.splice(0);
  }

  private missing(written: string): ToolError {
    const similar = nearest(written, this.refs.keys());
    return new ToolError(
      `There is no file ${written}.${similar ? ` The nearest is ${similar}.` : " You have no files."}`,
    );
  }
}
