import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { type Batch, count, isRemoved, type Labels, type ModelChoice, toNanos, UsageError } from "@errand/protocol";
import { type GivenInputs, listEach, listPaths, splitPair } from "@errand/task";
import type { App } from "../app.ts";
import { Group, type GroupDraft, groupIdOf } from "../group-state/group.ts";
import type { Session } from "../session.ts";
import { type ComparisonRequest, listAttempts } from "./comparison.ts";
import { Driver } from "./driver.ts";
import type { GroupKind, GroupPlan } from "./kind.ts";
import { kindOf } from "./kinds.ts";
import { readItems, unstarted } from "./result.ts";
import { resumeGroup } from "./resume.ts";

const DEFAULT_CONCURRENCY: Record<Batch["work"]["kind"], number> = {
  each: 8,
  // One at a time, so that no attempt slows another.
  compare: 1,
};

/** A group's record must fit in one message on the bus. */
const RECIPE_BYTES_MAX = 512 * 1024;

/** A request for a new group. */
export interface GroupRequest {
  /** Where relative paths start. The default is the app's working folder. */
  cwd?: string;
  task: string;
  /** A batch's task, from a program. `task` is then the folder where the definition's paths start. */
  definition?: Record<string, unknown>;
  /** Inputs from a program, which all of a batch's items share. */
  inputs?: GivenInputs["inputs"];
  /** `each` is `NAME=GLOB`, or an input's name with a list of files. */
  work: { each: string | { input: string; paths: string[] } } | ComparisonRequest;
  /** `KEY=VALUE` */
  set?: string[];
  /** `NAME=PATH` */
  input?: string[];
  labels?: Labels;
  choice?: ModelChoice;
  replay?: string;
  /** The same key gives the same group. */
  key?: string;
  out?: string;
  /** In USD, for all the runs together. */
  budget?: number;
  concurrency?: number;
}

/** A group that has passed every check, and is not stored yet. */
export interface PreparedGroup {
  request: GroupRequest;
  draft: GroupDraft;
  names: string[];
  kind: GroupKind;
  plan: GroupPlan;
}

/** Finds all that can be wrong with a group, before the stack is touched. */
export async function prepareGroup(app: App, request: GroupRequest): Promise<PreparedGroup> {
  const { set = [], input = [], labels = {}, choice = {}, key = randomUUID(), budget } = request;
  const { cwd = app.cwd, definition, inputs } = request;
  const absolute = (path: string | undefined): string | undefined => path && resolve(cwd, path);
  const out = absolute(request.out);
  const recipe = {
    task: resolve(cwd, request.task),
    definition,
    given: inputs && { inputs, folder: cwd },
    set,
    input: input
      .map((pair) => splitPair("--input", "NAME=PATH", pair))
      .map(([name, path]) => `${name}=${resolve(cwd, path)}`),
    labels,
    choice,
    config: (await app.loadConfig())?.source.path,
    replay: absolute(request.replay),
  };
  if (Buffer.byteLength(JSON.stringify(recipe)) > RECIPE_BYTES_MAX) {
    throw new UsageError(
      `A batch stores its task and its shared inputs, which may take ${RECIPE_BYTES_MAX / 1024} KB. Put long text in a file, and give the file's path.`,
    );
  }
  const listItems = (each: string | { input: string; paths: string[] }) =>
    typeof each === "string"
      ? listEach(each, [app.home.path, ...(out ? [out] : [])], app.warn, cwd)
      : listPaths(each.input, each.paths, cwd);
  const { work, names } = await ("each" in request.work
    ? listItems(request.work.each)
    : listAttempts({ ...request.work, record: absolute(request.work.record) }, recipe));

  const spec = { id: groupIdOf(key), recipe, limits: [], out };
  const kind = kindOf(app, work);
  const plan = await kind.plan(spec, names);
  const draft: GroupDraft = {
    version: 1,
    ...spec,
    task: plan.templates[0]?.task.job.name ?? "",
    startedAt: Date.now(),
    work,
    gist: plan.taskHash,
    concurrency: request.concurrency ?? DEFAULT_CONCURRENCY[work.kind],
    nanos: budget === undefined ? undefined : toNanos(budget),
  };
  return { request, draft, names, kind, plan };
}

/**
 * Stores a group or, if its key names a stored group, resumes that.
 * @returns a driver, which the caller either runs or detaches
 */
export async function startGroup(
  session: Session,
  prepared: PreparedGroup,
): Promise<{ driver: Driver; isNew: boolean }> {
  const { request, draft, names, kind, plan } = prepared;
  const { app } = session;
  const group = await Group.create(session.bus, draft, names);
  if (group.record.startedAt === draft.startedAt)
    return { driver: new Driver(session, group, kind, unstarted(group), plan), isNew: true };

  const stored = group.items.map(({ name }) => name);
  if (JSON.stringify([stored, group.record.gist]) !== JSON.stringify([names, draft.gist]))
    app.warn(`--id ${request.key} already names this batch, which has other items or another task. It keeps its own.`);
  await restoreRemoved(app, group);
  const { budget, concurrency, out } = request;
  return { driver: await resumeGroup(session, group, { budget, concurrency, out }), isNew: false };
}

/** As with a single run, a key starts afresh what was removed. A resume does not. */
async function restoreRemoved(app: App, group: Group): Promise<void> {
  if (group.record.halt?.reason === "cancelled" || (await group.removals()).size === 0) return;
  const removed = (await readItems(group)).filter(isRemoved).length;
  if (removed > 0)
    app.warn(
      `This pays again for ${count(removed, "run")} that \`errand rm\` removed. \`errand resume ${group.id}\` would not.`,
    );
  await group.amendRemovals(() => []);
}
