import { count, messageOf } from "@errand/protocol";
import pLimit from "p-limit";
import { z } from "zod";
import { Child } from "../child.ts";
import { Exchange, type JobContext, type SandboxOutcome } from "../exchange.ts";
import { ENTRIES_MAX, PROCESSES_MAX, PROGRAMS_MAX } from "../limits.ts";
import type { ProgramJob } from "../messages.ts";
import { type Bind, bubblewrapCommand } from "./bubblewrap.ts";
import { measure, type Usage } from "./meter.ts";
import type { Python } from "./pythons.ts";

const WATCH_MS = 50;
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

  async close(): Promise<void> {
    for (const child of this.#children) child.kill();
    await Promise.all(Array.from(this.#children, (child) => child.ended));
  }
}

async function watched(child: Child, job: ProgramJob, context: JobContext): Promise<SandboxOutcome> {
  const pid = Number((await child.info).match(/"child-pid": (\d+)/)?.[1]);
  context.signal.throwIfAborted();
  // This throws where the sandbox cannot be watched, and then no code runs.
  measure(pid);
  const exchange = new Exchange(child, job, context);
  const watch = setInterval(() => {
    try {
      const limit = limitReached(measure(pid), job, context);
      if (limit) exchange.stop(`Stopped at the ${limit}. No files were changed. Do less at once.`);
    } catch {
      // The sandbox is ending, which the exchange will notice.
    }
  }, WATCH_MS);
  return exchange.perform().finally(() => clearInterval(watch));
}

function limitReached(usage: Usage, { files }: ProgramJob, { memoryMb }: JobContext): string | undefined {
  if (usage.processes > PROCESSES_MAX) return `limit of ${PROCESSES_MAX} processes and threads`;
  if (usage.memoryMb > memoryMb) return `memory limit of ${memoryMb} MB, over all processes`;
  // The workspace's own files may each have a folder.
  if (usage.entries > ENTRIES_MAX + 2 * files.length) return `limit of ${count(ENTRIES_MAX, "new file")}`;
  return undefined;
}
