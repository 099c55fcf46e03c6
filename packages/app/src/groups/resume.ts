import type { Bus } from "@errand/bus";
import { detachedGroups, removeDetached } from "@errand/bus";
import {
  type Batch,
  count,
  isRemoved,
  type ModelChoice,
  namesModel,
  type RecordedPage,
  TaskLimits,
  toNanos,
  UsageError,
} from "@errand/protocol";
import { applySetting, parseOrExplain } from "@errand/task";
import { z } from "zod";
import type { App } from "../app.ts";
import type { Group } from "../group-state/group.ts";
import { inputPagesOf } from "../pages.ts";
import { RunHandle } from "../run.ts";
import type { Session } from "../session.ts";
import { Driver } from "./driver.ts";
import { kindOf } from "./kinds.ts";
import { goesOn, readItems } from "./result.ts";

/** A batch's runs all have the same pages, and a pipeline has few stages. */
const RUNS_SEARCHED_MAX = 50;

export interface GroupChanges {
  /** `limits.KEY=VALUE`, for every item that is not finished. */
  set?: string[];
  /** In USD, counting what has been spent. */
  budget?: number;
  concurrency?: number;
  out?: string;
  /** A folder for the recordings of a comparison or a pipeline. */
  record?: string;
  /** A file for the records of all a batch's accepted items. */
  merge?: string;
  /** Other models, for every item that is not finished. */
  choice?: ModelChoice;
}

/**
 * Readies a group to go on. The group may be over, or have a driver already.
 * @returns a driver, which the caller either runs or detaches. If the group is over, the driver only saves the results
 */
export async function resumeGroup(
  session: Session,
  group: Group,
  asked: GroupChanges = {},
  isDetachedDriver = false,
): Promise<Driver> {
  const { app, bus } = session;
  const changes = changesOf(app, group.record, asked);
  const record = { ...group.record, ...changes };
  const kind = kindOf(app, record.work);
  const known = await readItems(group);
  if (record.halt?.reason === "cancelled") app.warn(`${group.id} was cancelled, so there is nothing to resume.`);
  const removed = known.filter(isRemoved).length;
  if (removed > 0) app.warn(`This leaves out ${count(removed, "run")} that \`errand rm\` removed.`);

  const names = group.items.map(({ name }) => name);
  const spec = { ...record, earlierPages: () => pagesOf(bus, known) };
  const plan = known.some((result) => goesOn(record, result)) ? await kind.plan(spec, names, known) : undefined;
  if (plan && plan.taskHash !== record.gist && known.some(({ id }) => id === null)) kind.onTaskEdited();
  if (namesModel(asked.choice) && (await group.heartbeat.isAlive()))
    app.warn(`Another process may still be driving ${group.id}. The runs that it starts keep the old models.`);
  // Whoever resumes a group that has no driver decides anew whether it goes on unattended.
  if (!isDetachedDriver && !(await group.heartbeat.isAlive()))
    await removeDetached(bus, group.id, (await detachedGroups(bus))[group.id]);
  await group.amend(() => (plan ? { ...changes, halt: undefined } : changes));
  return new Driver(session, group, kind, known, plan);
}

function changesOf(app: App, { work, recipe, limits, models }: Batch, asked: GroupChanges): Partial<Batch> {
  const { set = [], concurrency, out, record, merge, choice = {} } = asked;
  // A pipeline's `limits.usd` is for all its stages together.
  const budget = asked.budget ?? (work.kind === "pipeline" ? usdIn(set) : undefined);
  const { config } = app;
  if (work.kind === "compare" && set.length > 0)
    throw new UsageError("--set would change what is being compared. Leave it out, or start a new comparison.");
  if (work.kind === "compare" && namesModel(choice))
    throw new UsageError("Another model would change what is being compared. Leave it out, or start a new comparison.");
  const over = (old: ModelChoice = {}): ModelChoice => ({
    parent: choice.parent ?? old.parent,
    worker: choice.worker ?? old.worker,
  });
  const other = set.find((setting) => !setting.startsWith("limits."));
  if (other)
    throw new UsageError(`--set ${other}: only limits can change once a batch has started, as in --set limits.usd=2.`);
  if (record && work.kind === "each")
    throw new UsageError("--record saves one run. Give it to `errand resume RUN`, with an item's run.");
  if (merge && work.kind !== "each") throw new UsageError("--merge is for a batch, which `run --each` starts.");
  return {
    ...(set.length > 0 && { limits: [...limits, ...set] }),
    ...(budget !== undefined && { nanos: toNanos(budget) }),
    ...(concurrency !== undefined && { concurrency }),
    ...(out && { out: app.resolve(out) }),
    ...(namesModel(choice) && { models: over(models) }),
    ...((config || namesModel(choice)) && {
      recipe: { ...recipe, choice: over(recipe.choice), ...(config && { config: app.resolve(config) }) },
    }),
    ...(record && work.kind !== "each" && { work: { ...work, record: app.resolve(record) } }),
    ...(merge && work.kind === "each" && { work: { ...work, merge: app.resolve(merge) } }),
  };
}

function usdIn(settings: string[]): number | undefined {
  const written = {};
  for (const setting of settings) applySetting(written, setting);
  return parseOrExplain(z.object({ limits: TaskLimits.optional() }), written, "--set").limits?.usd;
}

async function pagesOf(bus: Bus, items: { id: string | null }[]): Promise<RecordedPage[]> {
  const pages = new Map<string | undefined, RecordedPage>();
  for (const id of items.flatMap(({ id }) => id ?? []).slice(0, RUNS_SEARCHED_MAX)) {
    const run = await RunHandle.open(bus, id);
    for (const page of run ? await inputPagesOf(run) : []) pages.set(page.urls[0], page);
  }
  return [...pages.values()];
}
