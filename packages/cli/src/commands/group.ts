import { type App, Session } from "@errand/app";
import type { Group } from "@errand/app/group-state/group";
import { cancelGroup } from "@errand/app/groups/cancel";
import type { DriveResult, Driver } from "@errand/app/groups/driver";
import { groupResult } from "@errand/app/groups/result";
import { resumeGroup } from "@errand/app/groups/resume";
import { type GroupRequest, prepareGroup, startGroup } from "@errand/app/groups/start";
import { type Batch, count, dollars, inert, oneLine, toUsd, UsageError } from "@errand/protocol";
import { onInterruption } from "../signals.ts";
import { withSubject } from "../subject.ts";
import { batchView, type GroupView } from "../view/batch.ts";
import { comparisonView } from "../view/comparison.ts";
import { GroupProgress } from "../view/group-progress.ts";
import { type JsonFlag, tell, warn } from "../view/terminal.ts";
import { identityOf, type RunFlags } from "./run.ts";

interface GroupFlags extends RunFlags {
  budget?: number;
  concurrency?: number;
  merge?: string;
}

export const viewOf = (app: App, { work }: Batch, { json = false }: JsonFlag): GroupView =>
  work.kind === "compare" ? comparisonView(work, json) : batchView(app, work.kind, json);

/** `errand run --each` */
export function runEach(app: App, task: string, flags: GroupFlags & { each: string[] }): Promise<number> {
  const [each = "", second] = flags.each;
  if (second) throw new UsageError("A batch has one --each. For an input that all its runs share, use --input.");
  return start(app, task, { each, merge: flags.merge }, flags);
}

/** `errand run`, for a pipeline. */
export function runPipeline(app: App, path: string, flags: GroupFlags): Promise<number> {
  if (flags.step) throw new UsageError("--step is for one run. Give it to `errand run` with the task of a stage.");
  return start(app, path, { stages: true, record: flags.record }, flags);
}

/** `errand compare` */
export function compare(
  app: App,
  task: string,
  { step, ...flags }: Omit<GroupFlags, "step"> & { vary?: string[]; repeat?: number; step?: number },
): Promise<number> {
  const { vary = [], repeat, record } = flags;
  if (step === undefined) return start(app, task, { vary, repeat, record }, flags);
  return withSubject(app, task, (_, { id }) =>
    start(app, ".", { vary, repeat, record, from: { run: id, step } }, flags),
  );
}

async function start(app: App, task: string, work: GroupRequest["work"], flags: GroupFlags): Promise<number> {
  const { set, input, replay, out, budget, concurrency } = flags;
  const request = { task, work, set, input, replay, out, budget, concurrency, ...identityOf(flags) };
  const prepared = await prepareGroup(app, request);
  await using session = await Session.open(app);
  const { driver, isNew } = await startGroup(session, prepared);
  const { id, items, record } = driver.group;
  if (isNew) {
    const most =
      record.nanos ?? items.reduce((sum, item) => sum + prepared.plan.templateFor(item).task.job.limits.nanos, 0);
    const cost = replay ? "replayed" : `at most ${dollars(toUsd(most))}`;
    tell(
      `${viewOf(app, record, flags).noun} ${id}: ${oneLine(record.task)}, ${count(items.length, record.work.kind === "pipeline" ? "stage" : "run")}, ${cost}`,
    );
  }
  return await drive(driver, flags);
}

/** `errand resume`, for a group. It also joins a group that another process drives, and reports one that is over. */
export async function resume(session: Session, group: Group, flags: GroupFlags): Promise<number> {
  const choice = { parent: flags.parentModel, worker: flags.workerModel };
  return drive(await resumeGroup(session, group, { ...flags, choice }), flags);
}

/** `errand show`, for a group. */
export async function show({ app }: Session, group: Group, flags: JsonFlag): Promise<number> {
  viewOf(app, group.record, flags).show(group.record, await groupResult(group));
  return 0;
}

/** `errand cancel`, for a group. */
export async function cancel({ app }: Session, group: Group, flags: JsonFlag): Promise<number> {
  const { summary, obstacle } = await cancelGroup(group);
  if (obstacle) warn(obstacle);
  viewOf(app, group.record, flags).show(group.record, summary);
  return 0;
}

/** Sees a group to its end, unless it is to be detached. Ctrl-C stops the group's runs, and no others. */
async function drive(driver: Driver, flags: GroupFlags): Promise<number> {
  const { session, group, plan } = driver;
  for (const note of plan?.notes ?? []) tell(inert(note));
  if (plan && flags.detach) {
    await driver.detach();
    return show(session, group, flags);
  }
  if (plan) onInterruption((detail) => driver.stop({ reason: "interrupted", detail }));
  const view = viewOf(session.app, group.record, flags);
  return view.conclude(await runWithProgress(driver, view));
}

export async function runWithProgress(driver: Driver, view: GroupView): Promise<DriveResult> {
  using progress = new GroupProgress(driver);
  return await driver.run((result, path) => {
    const line = view.itemLine(result, path);
    if (line) progress.print(line);
  });
}
