import { type FileRef, type Files, isSameFile, refOf } from "@errand/protocol";
import { z } from "zod";
import { keepable, type Ran } from "./changes.ts";
import { type Child, keepingAlive } from "./child.ts";
import type { JobContext, SandboxOutcome } from "./exchange.ts";
import { JobFiles } from "./job-files.ts";
import type { CellJob } from "./messages.ts";

const CodeCall = z.object({ name: z.enum(["llm", "delegate"]), argument: z.unknown() });
export type CodeCall = z.infer<typeof CodeCall>;

/** With no `calls`, the cell has ended. If threads made the calls, their order is chance. */
const Pause = z.object({
  calls: z.array(CodeCall),
  isThreaded: z.boolean().optional(),
  dropped: z.array(z.string()).optional(),
});

export type Stretch = Ran & z.infer<typeof Pause>;

type Perform = (job: CellJob, context: Omit<JobContext, "memoryMb">) => Promise<SandboxOutcome>;

/** An interpreter in a child of its own, whose variables last from one cell to the next. A limit ends the child. */
export class Session {
  readonly #child: Child;
  readonly #perform: Perform;
  /** JavaScript reads a mount through its owner, and Python has the mount on its disk. */
  readonly #listsMounts: boolean;
  /** The files that the child has. A path with no ref is of a file that the workspace did not keep. */
  #known: Map<string, FileRef | undefined> | undefined;

  constructor(child: Child, perform: Perform, listsMounts: boolean) {
    this.#child = child;
    this.#perform = perform;
    this.#listsMounts = listsMounts;
  }

  get alive(): boolean {
    return this.#child.alive;
  }

  /** Starts a cell or answers its calls, and runs it until it ends or waits again. */
  async advance(
    input: Pick<CellJob, "code" | "answers" | "folders">,
    { files, timeMs, signal }: { files: Files; timeMs: number; signal: AbortSignal },
  ): Promise<Stretch> {
    const seen = new JobFiles(files);
    if (this.#listsMounts) for (const mount of files.mounts) await seen.include(mount);
    const [before, after] = [this.#known, new Map<string, FileRef | undefined>(files.refs)];
    const isNew = (path: string): boolean => !before || !isSameFile(before.get(path), files.refs.get(path));
    const job: CellJob = {
      ...input,
      kind: "cell",
      files: seen.listing.filter(([path]) => isNew(seen.sourceOf(path))),
      gone: [...(before?.keys() ?? [])].filter((path) => !files.refs.has(path)),
      folders: input.folders.filter((folder) => !files.sizes.has(folder)),
      mounts: files.mounts.map(({ path }) => path),
    };
    const { value, ...outcome } = await keepingAlive(this.#perform(job, { files: seen, timeMs, signal }));
    const { data: pause } = Pause.safeParse(value);
    if (!pause) {
      this.close();
      return { output: outcome.output, error: outcome.error ?? "The session ended.", changes: new Map(), calls: [] };
    }
    const ran = keepable({ ...outcome, dropped: pause.dropped }, files);
    for (const [path, file] of outcome.changes) {
      if (file === null) after.delete(path);
      else after.set(path, ran.changes.has(path) ? refOf(file) : undefined);
    }
    this.#known = after;
    return { ...pause, ...ran };
  }

  close(): void {
    this.#child.kill();
  }
}
