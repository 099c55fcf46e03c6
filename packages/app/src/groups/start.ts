import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import {
  type Batch,
  CONCURRENCY_MAX,
  count,
  type GroupSettings,
  isRemoved,
  type Labels,
  type ModelChoice,
  toNanos,
  UsageError,
} from "@errand/protocol";
import { type GivenInputs, listEach, listPaths } from "@errand/task";
import type { App } from "../app.ts";
import { Group, type GroupDraft, groupIdOf } from "../group-state/group.ts";
import { absoluteInput } from "../run-inputs.ts";
import type { Session } from "../session.ts";
import { type ComparisonRequest, listAttempts } from "./comparison.ts";
import { Driver } from "./driver.ts";
import type { GroupKind, GroupPlan } from "./kind.ts";
import { kindOf } from "./kinds.ts";
import { listStages, type PipelineRequest } from "./pipeline.ts";
import { readItems, unstarted } from "./result.ts";
import { resumeGroup } from "./resume.ts";

const DEFAULT_CONCURRENCY: Record<Batch["work"]["kind"], number> = {
  each: 8,
  // One at a time, so that no attempt slows another.
  compare: 1,
  // A stage that waits for another counts too, so this lets every stage start as soon as it can.
  pipeline: CONCURRENCY_MAX,
};

/** A group's record must fit in one message on the bus. */
const RECIPE_BYTES_MAX = 512 * 1024;

export interface BatchRequest {
  /** `NAME=GLOB`, or an input's name with a list of files. */
  each: string | { input: string; paths: string[] };
  /** A file for the records of all accepted items. */
  merge?: string;
}

/** A request for a new group. */
export interface GroupRequest {
  /** Where relative paths start. The default is the app's working folder. */
  cwd?: string;
  task: string;
  /** A batch's task, from a program. `task` is then the folder where the definition's paths start. */
  definition?: Record<string, unknown>;
  /** Inputs from a program, which all of a batch's items share. */
  inputs?: GivenInputs["inputs"];
  work: BatchRequest | ComparisonRequest | PipelineRequest;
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
  const { set = [], input = [], labels = {}, choice = {}, key = randomUUID() } = request;
  const { cwd = app.cwd, definition, inputs } = request;
  const absolute = (path: string | undefined): string | undefined => path && resolve(cwd, path);
  const out = absolute(request.out);
  const recipe = {
    task: resolve(cwd, request.task),
    definition,
    given: inputs && { inputs, folder: cwd },
    set,
    input: input.map((pair) => absoluteInput(pair, cwd)),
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
  const { work, names, name, usd } = await listItems(app, { ...request, cwd, out }, recipe);
  const budget = request.budget ?? usd;

  const spec = {
    id: groupIdOf(key),
    recipe,
    limits: [],
    out,
    nanos: budget === undefined ? undefined : toNanos(budget),
  };
  const kind = kindOf(app, work);
  const plan = await kind.plan(spec, names);
  const draft: GroupDraft = {
    version: 1,
    ...spec,
    task: name ?? plan.templates[0]?.task.job.name ?? "",
    startedAt: Date.now(),
    work,
    gist: plan.taskHash,
    concurrency: request.concurrency ?? DEFAULT_CONCURRENCY[work.kind],
  };
  return { request: { ...request, budget }, draft, names, kind, plan };
}

async function listItems(
  app: App,
  { work: asked, cwd, out }: GroupRequest & { cwd: string },
  recipe: GroupSettings,
): Promise<{ work: Batch["work"]; names: string[]; name?: string; usd?: number }> {
  const absolute = (path: string | undefined): string | undefined => path && resolve(cwd, path);
  if ("vary" in asked) return listAttempts({ ...asked, record: absolute(asked.record) }, recipe);
  if ("stages" in asked) return listStages(recipe, absolute(asked.record));
  const { each, merge } = asked;
  const { work, names } =
    typeof each === "string"
      ? await listEach(each, [app.home.path, ...(out ? [out] : [])], app.warn, cwd)
      : listPaths(each.input, each.paths, cwd);
  return { work: { ...work, merge: absolute(merge) }, names };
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
  const merge = draft.work.kind === "each" ? draft.work.merge : undefined;
  return { driver: await resumeGroup(session, group, { budget, concurrency, out, merge }), isNew: false };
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
