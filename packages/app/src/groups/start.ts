import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { BatchHandle, batchIdOf, isRemoved, listEach, survey, unstarted } from "@errand/client";
import { type Batch, count, dollars, type Recipe, toNanos, toUsd, UsageError } from "@errand/protocol";
import { Session } from "../session.ts";
import { Home } from "../stack/home.ts";
import { oneLine, tell, warn } from "../view/terminal.ts";
import { detach, drive } from "./drive.ts";
import { kindOf } from "./kind.ts";
import { absolute, type BatchFlags, recipeOf } from "./recipe.ts";
import { resumeBatch } from "./resume.ts";

const DEFAULT_CONCURRENCY = 8;

/** `errand run --each` */
export async function runEach(path: string, flags: BatchFlags & { each: string[] }): Promise<number> {
  const [each = "", second] = flags.each;
  if (second) throw new UsageError("A batch has one --each. For an input that all its runs share, use --input.");
  const recipe = await recipeOf(path, flags);
  const own = [new Home().path, ...(flags.out ? [resolve(flags.out)] : [])];
  const { work, names } = await listEach(each, own, warn);
  return startBatch(recipe, work, names, { concurrency: DEFAULT_CONCURRENCY }, flags);
}

/** Nothing is stored, and the stack is not touched, until all that can be known is known to be sound. */
export async function startBatch(
  recipe: Recipe,
  work: Batch["work"],
  names: string[],
  defaults: { concurrency: number },
  flags: BatchFlags,
): Promise<number> {
  const spec = { id: batchIdOf(flags.id ?? randomUUID()), recipe, limits: [], out: absolute(flags.out) };
  const kind = await kindOf(work, flags.json ?? false);
  const supply = await kind.supply(spec, names);
  kind.checkDestinations(spec, supply, names);
  const jobs = supply.prepared.map(({ task }) => task.job);
  const draft = {
    version: 1 as const,
    ...spec,
    task: jobs[0]?.name ?? "",
    startedAt: Date.now(),
    work,
    gist: supply.gist,
    concurrency: flags.concurrency ?? defaults.concurrency,
    nanos: flags.budget === undefined ? undefined : toNanos(flags.budget),
  };

  await using session = await Session.open();
  const batch = await BatchHandle.create(session.bus, draft, names);
  if (batch.record.startedAt !== draft.startedAt) {
    const stored = batch.items.map(({ name }) => name);
    if (JSON.stringify([stored, batch.record.gist]) !== JSON.stringify([names, draft.gist]))
      warn(`--id ${flags.id} already names this batch, which has other items or another task. It keeps its own.`);
    await restoreRemoved(batch);
    return await resumeBatch(session, batch, { ...flags, set: undefined, record: undefined });
  }

  const most = draft.nanos ?? batch.items.reduce((sum, item) => sum + supply.of(item).task.job.limits.nanos, 0);
  const cost = recipe.replay ? "replayed" : `at most ${dollars(toUsd(most))}`;
  const noun = work.kind === "each" ? "Batch" : "Comparison";
  tell(`${noun} ${batch.id}: ${oneLine(draft.task)}, ${count(names.length, "run")}, ${cost}`);
  return await (flags.detach ? detach : drive)({ session, batch, kind, supply, known: unstarted(batch) });
}

/** As with a single run, a key starts afresh what was removed. A resume does not. */
async function restoreRemoved(batch: BatchHandle): Promise<void> {
  if (batch.record.halt?.reason === "cancelled" || (await batch.removals()).size === 0) return;
  const removed = (await survey(batch)).filter(isRemoved).length;
  if (removed > 0)
    warn(
      `This pays again for ${count(removed, "run")} that \`errand rm\` removed. \`errand resume ${batch.id}\` would not.`,
    );
  await batch.amendRemovals(() => []);
}
