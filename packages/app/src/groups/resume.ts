import { resolve } from "node:path";
import { type BatchHandle, goesOn, isRemoved, survey } from "@errand/client";
import { type Batch, count, toNanos, UsageError } from "@errand/protocol";
import type { Session } from "../session.ts";
import { warn } from "../view/terminal.ts";
import { detach, drive } from "./drive.ts";
import { kindOf } from "./kind.ts";
import type { BatchFlags } from "./recipe.ts";

/** `errand resume BATCH`. It also joins one that another process is driving, and reports one that is over. */
export async function resumeBatch(session: Session, batch: BatchHandle, flags: BatchFlags): Promise<number> {
  const isCancelled = batch.record.halt?.reason === "cancelled";
  const changes = changesOf(batch.record, flags);
  const record = { ...batch.record, ...changes };
  const kind = await kindOf(record.work, flags.json ?? false);
  const known = await survey(batch);
  const names = batch.items.map(({ name }) => name);
  const hasWork = known.some((result) => goesOn(record, result));
  if (isCancelled) warn(`${batch.id} was cancelled, so there is nothing to resume.`);
  const removed = known.filter(isRemoved).length;
  if (removed > 0) warn(`This leaves out ${count(removed, "run")} that \`errand rm\` removed.`);

  const supply = hasWork ? await kind.supply(record, names) : undefined;
  if (supply) kind.checkDestinations(record, supply, names);
  if (supply && supply.gist !== record.gist && known.some(({ id }) => id === null)) {
    if (record.work.kind === "compare")
      throw new UsageError("The task has changed since this comparison began. Change it back, or start a new one.");
    warn("The task has changed since this batch began. Items that have not started get it as it is now.");
  }
  await batch.amend(() => (hasWork ? { ...changes, halt: undefined } : changes));
  return (flags.detach && hasWork ? detach : drive)({ session, batch, kind, known, supply });
}

function changesOf({ work, recipe, limits }: Batch, flags: BatchFlags): Partial<Batch> {
  const { set = [], budget, concurrency, out, config, record } = flags;
  if (work.kind === "compare" && set.length > 0)
    throw new UsageError("--set would change what is being compared. Leave it out, or start a new comparison.");
  const other = set.find((setting) => !setting.startsWith("limits."));
  if (other)
    throw new UsageError(`--set ${other}: only limits can change once a batch has started, as in --set limits.usd=2.`);
  if (record && work.kind === "each")
    throw new UsageError("--record saves one run. Give it to `errand resume RUN`, with an item's run.");
  return {
    ...(set.length > 0 && { limits: [...limits, ...set] }),
    ...(budget !== undefined && { nanos: toNanos(budget) }),
    ...(concurrency !== undefined && { concurrency }),
    ...(out && { out: resolve(out) }),
    ...(config && { recipe: { ...recipe, config: resolve(config) } }),
    ...(record && work.kind === "compare" && { work: { ...work, record: resolve(record) } }),
  };
}
