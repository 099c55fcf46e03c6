import { posix } from "node:path";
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
  isUnder,
  MASKED_FOLDER,
  type Mounted,
  nearest,
  RESULTS_FOLDER,
  realPath,
  SKILLS_FOLDER,
  textOf,
  workspacePath,
} from "@errand/protocol";
import pMap from "p-map";
import picomatch from "picomatch";
import { describeBinary } from "./binary.ts";
import { ToolError } from "./errors.ts";

const WRITES_AT_ONCE = 16;
const GLOB_TIMEOUT_MS = 1000;

/** An agent's files. Changes gather here until they are journalled with the result of the call that made them. */
export class Workspace {
  readonly refs: Map<string, FileRef>;
  readonly written: Set<string>;
  readonly blobs: Blobs;
  readonly mounts: Mounted[];
  /** The files that have a text apart from their bytes, by hash. */
  private readonly documents = new Map<string, FileRef>();
  changes: FileChanges = [];

  constructor(blobs: Blobs, files: FileList, written: string[], mounts: Mounted[] = []) {
    this.mounts = mounts;
    this.blobs = blobs;
    this.refs = new Map(files);
    this.written = new Set(written);
    for (const [, ref] of files) if (ref.text) this.documents.set(ref.hash, ref);
  }

  get files(): Files {
    return filesOf(this.refs, this.blobs, this.mounts);
  }

  /** The file that a model means by `written`. A link stands for its target. */
  find(written: string): { path: string; ref: FileRef } {
    const path = this.locate(written) ?? "";
    const ref = this.refs.get(path);
    if (!ref) throw this.missing(written);
    return { path, ref };
  }

  /** Where a path leads, whether or not a file is there. Undefined if it leads out of the workspace. */
  locate(written: string): string | undefined {
    const spelt = workspacePath(written);
    const path = spelt && realPath(this.refs, spelt);
    const mount = this.mounts.find((one) => isUnder(one.path, path ?? ""));
    if (mount)
      throw new ToolError(`${mount.path} is a read-only folder that only code can see. Use run_code to read it.`);
    return path;
  }

  /** A file's text. Throws for a file that has none. */
  async read(written: string, onSeeing?: string): Promise<string> {
    const { path, ref } = this.find(written);
    if (!textOf(ref)) throw new ToolError(await describeBinary(path, ref, this.blobs, onSeeing));
    return this.blobs.get(ref);
  }

  /** Some paths, with the files that the links among them need. */
  withTargets(paths: string[]): string[] {
    const all = new Set(paths);
    for (const path of all) {
      const { link } = this.refs.get(path) ?? {};
      const target = link && workspacePath(posix.join(posix.dirname(path), link));
      if (target) for (const other of this.refs.keys()) if (isUnder(target, other)) all.add(other);
    }
    return [...all];
  }

  /** The paths that a file's name, a folder's or a glob stands for, in order. */
  match(pattern: string): string[] {
    const spelt = workspacePath(pattern);
    const wanted = spelt && (this.refs.has(spelt) ? spelt : realPath(this.refs, spelt));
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
      file === null ? null : this.withText(await this.blobs.put(file)),
    ];
    this.change(await pMap(files, store, { concurrency: WRITES_AT_ONCE }));
  }

  change(changes: FileChanges): void {
    applyChanges(this.refs, changes);
    for (const [path, ref] of changes) this.written[ref ? "add" : "delete"](path);
    for (const [, ref] of changes) if (ref?.text) this.documents.set(ref.hash, ref);
    this.changes = this.changes.concat(changes);
  }

  takeChanges(): FileChanges {
    return this.changes.splice(0);
  }

  /** A copy of a document has the text of the original. */
  private withText(ref: FileRef): FileRef {
    const { text, binary } = this.documents.get(ref.hash) ?? {};
    return text && !ref.text && ref.link === undefined ? { ...ref, binary, text } : ref;
  }

  private missing(written: string): ToolError {
    const { link } = this.refs.get(workspacePath(written) ?? "") ?? {};
    if (link !== undefined) return new ToolError(`${written} is a link to ${link}, which is not one of your files.`);
    this.locate(written);
    const similar = nearest(written, this.refs.keys());
    return new ToolError(
      `There is no file ${written}.${similar ? ` The nearest is ${similar}.` : " You have no files."}`,
    );
  }
}
