import { type Batch, count, isRemoved, toNanos, UsageError } from "@errand/protocol";
import type { App } from "../app.ts";
import { detachedGroups, removeDetached } from "../group-state/detached.ts";
import type { Group } from "../group-state/group.ts";
import type { Session } from "../session.ts";
import { Driver } from "./driver.ts";
import { kindOf } from "./kinds.ts";
import { goesOn, readItems } from "./result.ts";

export interface GroupChanges {
  /** `limits.KEY=VALUE`, for every item that is not finished. */
  set?: string[];
  /** In USD, counting what has been spent. */
  budget?: number;
  concurrency?: number;
  out?: string;
  /** A folder for a comparison's recordings. */
  record?: string;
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
  const plan = known.some((result) => goesOn(record, result)) ? await kind.plan(record, names) : undefined;
  if (plan && plan.taskHash !== record.gist && known.some(({ id }) => id === null)) kind.onTaskEdited();
  // Whoever resumes a group that has no driver decides anew whether it goes on unattended.
  if (!isDetachedDriver && !(await group.heartbeat.isAlive()))
    await removeDetached(bus, group.id, (await detachedGroups(bus))[group.id]);
  await group.amend(() => (plan ? { ...changes, halt: undefined } : changes));
  return new Driver(session, group, kind, known, plan);
}

function changesOf(app: App, { work, recipe, limits }: Batch, asked: GroupChanges): Partial<Batch> {
  const { set = [], budget, concurrency, out, record } = asked;
  const { config } = app;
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
    ...(out && { out: app.resolve(out) }),
    ...(config && { recipe: { ...recipe, config: app.resolve(config) } }),
    ...(record && work.kind === "compare" && { work: { ...work, record: app.resolve(record) } }),
  };
}
