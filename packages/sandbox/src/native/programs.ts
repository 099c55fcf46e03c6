import { count, messageOf } from "@errand/protocol";
import pLimit from "p-limit";
import { z } from "zod";
import { Child } from "../child.ts";
import { Exchange, type JobContext, type SandboxOutcome } from "../exchange.ts";
import { ENTRIES_MAX, PROCESSES_MAX, PROGRAMS_MAX, WRITTEN_BYTES_MAX } from "../limits.ts";
import type { CellJob, Listing, ProgramJob } from "../messages.ts";
import { type Bind, bubblewrapCommand } from "./bubblewrap.ts";
import { measure, type Usage } from "./meter.ts";
import type { Python } from "./pythons.ts";

const WATCH_MS = 50;
const SESSION_WATCH_MS = 500;
const Ending = z.object({ status: z.int(), dropped: z.array(z.string()) });

/** Without a `status`, the program was stopped, and `error` says why. */
export type ProgramOutcome = Omit<SandboxOutcome, "value"> & Partial<z.infer<typeof Ending>>;

/** Runs Python and bash, each job in a bubblewrap of its own that ends with it. */
export class Programs {
  readonly #inTurn = pLimit(PROGRAMS_MAX);
  readonly #children = new Set<Child>();

  perform(job: ProgramJob, pythons: Python[], context: JobContext & { binds: Bind[] }): Promise<ProgramOutcome> {
    return this.#inTurn(async () => {
      context.signal.throwIfAborted();
      const child = new Child(bubblewrapCommand(job.files, context.binds, pythons));
      this.#children.add(child);
      try {
        await child.ready().catch((cause: unknown) => {
          context.signal.throwIfAborted();
          throw new Error(`The sandbox could not start (${messageOf(cause)}).`, { cause });
        });
        const { value, ...outcome } = await watched(child, job, context);
        return { ...outcome, ...Ending.safeParse(value).data };
      } finally {
        child.kill();
        await child.ended;
        this.#children.delete(child);
      }
    });
  }

  /** Starts the child of a session. Its processes stand still between cells, but it is watched in case they do not. */
  async open(files: Listing, binds: Bind[], pythons: Python[], memoryMb: number): Promise<Child> {
    const child = new Child(bubblewrapCommand(files, binds, pythons, WRITTEN_BYTES_MAX));
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    await child.ready().catch((cause: unknown) => {
      throw new Error(`The sandbox could not start (${messageOf(cause)}).`, { cause });
    });
    const unwatch = watch(await pidOf(child), SESSION_WATCH_MS, (usage) => {
      if (usage.memoryMb > 2 * memoryMb) child.kill();
    });
    void child.ended.then(unwatch);
    return child;
  }

  async close(): Promise<void> {
    for (const child of this.#children) child.kill();
    await Promise.all(Array.from(this.#children, (child) => child.ended));
  }
}

const pidOf = async (child: Child): Promise<number> => Number((await child.info).match(/"child-pid": (\d+)/)?.[1]);

/** @returns the function that ends the watch */
function watch(pid: number, everyMs: number, look: (usage: Usage) => void): () => void {
  const timer = setInterval(() => {
    try {
      look(measure(pid));
    } catch {
      // The sandbox is ending, which its owner will notice.
    }
  }, everyMs).unref();
  return () => clearInterval(timer);
}

export async function watched(child: Child, job: ProgramJob | CellJob, context: JobContext): Promise<SandboxOutcome> {
  const pid = await pidOf(child);
  context.signal.throwIfAborted();
  // This throws where the sandbox cannot be watched, and then no code runs.
  measure(pid);
  const exchange = new Exchange(child, job, context);
  const unwatch = watch(pid, WATCH_MS, (usage) => {
    const limit = limitReached(usage, context);
    if (limit) exchange.stop(`Stopped at the ${limit}. No files were changed. Do less at once.`);
  });
  return exchange.perform().finally(unwatch);
}

function limitReached(usage: Usage, { files, memoryMb }: JobContext): string | undefined {
  if (usage.processes > PROCESSES_MAX) return `limit of ${PROCESSES_MAX} processes and threads`;
  if (usage.memoryMb > memoryMb) return `memory limit of ${memoryMb} MB, over all processes`;
  // The workspace's own files may each have a folder.
  if (usage.entries > ENTRIES_MAX + 2 * files.listing.length) return `limit of ${count(ENTRIES_MAX, "new file")}`;
  return undefined;
}
