import { BatchHandle, cancelBatch, summarizeBatch, survey } from "@errand/client";
import { BatchId, UsageError } from "@errand/protocol";
import { hasRuns, Session } from "../session.ts";
import { warn } from "../view/terminal.ts";
import { kindOf } from "./kind.ts";
import type { BatchFlags } from "./recipe.ts";

type Verb = "show" | "resume" | "cancel";

/** Does a command to the batch that an id or a key names. Gives undefined where it names none, and so may name a run. */
export async function toBatch(verb: Verb, id: string, flags: BatchFlags): Promise<number | undefined> {
  if (!hasRuns()) return undefined;
  await using session = await Session.open();
  const batch = await BatchHandle.find(session.bus, id);
  if (!batch) return undefined;
  const run = BatchId.safeParse(id).success ? undefined : await session.client.get(id).catch(() => undefined);
  if (run) throw new UsageError(`The key ${id} names both the run ${run.id} and ${batch.id}. Give one of those ids.`);
  if (verb === "resume") return await (await import("./resume.ts")).resumeBatch(session, batch, flags);

  const results = await (verb === "cancel" ? cancelBatch : survey)(batch);
  const summary = summarizeBatch(batch.record, results);
  if (verb === "cancel" && summary.status !== "cancelled")
    warn(`${batch.id} was already over (${summary.status}), so it stays so.`);
  (await kindOf(batch.record.work, flags.json ?? false)).show(batch.record, summary);
  return 0;
}
