import { count, messageOf } from "@errand/protocol";
import pLimit from "p-limit";
import { z } from "zod";
import { Child } from "../child.ts";
import { Exchange, type Outcome, type Terms } from "../exchange.ts";
import { ENTRIES_MAX, PROCESSES_MAX, PROGRAMS_MAX } from "../limits.ts";
import type { ProgramJob } from "../messages.ts";
import { cellCommand } from "./cell.ts";
import { measure, type Usage } from "./meter.ts";
import type { Python } from "./pythons.ts";

const WATCH_MS = 50;
const Ending = z.object({ status: z.int(), dropped: z.array(z.string()) });

/** Without a `status`, it was stopped, and `error` says why. */
export type ProgramOutcome = Omit<Outcome, "value"> & Partial<z.infer<typeof Ending>>;

/** Runs Python and bash, each job in a bubblewrap of its own that ends with it. */
export class Programs {
  readonly #inTurn = pLimit(PROGRAMS_MAX);
  readonly #children = new Set<Child>();

  perform(job: ProgramJob, pythons: Python[], terms: Terms): Promise<ProgramOutcome> {
    return this.#inTurn(async () => {
      terms.signal.throwIfAborted();
      const child = new Child(cellCommand(job.files, pythons));
      this.#children.add(child);
      try {
        await child.ready().catch((cause: unknown) => {
          terms.signal.throwIfAborted();
          throw new Error(`The sandbox could not start (${messageOf(cause)}).`, { cause });
        });
        const { value, ...outcome } = await watched(child, job, terms);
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

async function watched(child: Child, job: ProgramJob, terms: Terms): Promise<Outcome> {
  const pid = Number((await child.info).match(/"child-pid": (\d+)/)?.[1]);
  terms.signal.throwIfAborted();
  // This throws where the sandbox cannot be watched, and then no code runs.
  measure(pid);
  const exchange = new Exchange(child, job, terms);
  const watch = setInterval(() => {
    try {
      const limit = limitReached(measure(pid), job, terms);
      if (limit) exchange.stop(`Stopped at the ${limit}. No files were changed. Do less at once.`);
    } catch {
      // It is ending, which the exchange will hear.
    }
  }, WATCH_MS);
  return exchange.perform().finally(() => clearInterval(watch));
}

function limitReached(usage: Usage, { files }: ProgramJob, { memoryMb }: Terms): string | undefined {
  if (usage.processes > PROCESSES_MAX) return `limit of ${PROCESSES_MAX} processes and threads`;
  if (usage.memoryMb > memoryMb) return `memory limit of ${memoryMb} MB, over all processes`;
  // The workspace's own files may each have a folder.
  if (usage.entries > ENTRIES_MAX + 2 * files.length) return `limit of ${count(ENTRIES_MAX, "new file")}`;
  return undefined;
}
