// The rules of follow-ups and forks. The command, the library, MCP, the console and comparisons all come here.
import { type Bus, Catalog, followUpsOf } from "@errand/bus";
import type { Judge } from "@errand/checks";
import { checkBranch } from "@errand/host-guard";
import {
  filesOf,
  isHidden,
  type Labels,
  LocalBlobs,
  type ModelChoice,
  ResolvedTask,
  type Run,
  UsageError,
} from "@errand/protocol";
import { Amendment, LoadedTask, withJob } from "@errand/task";
import pMap from "p-map";
import type { App } from "./app.ts";
import type { LoadFlags } from "./load.ts";
import { configFor } from "./needs.ts";
import { pageFetcher, replaying } from "./pages.ts";
import { type PreparedRun, prepareRun } from "./prepare.ts";
import { findRun, getRun, idOf, RunHandle } from "./run.ts";
import { withRunInputs } from "./run-inputs.ts";
import type { Session } from "./session.ts";
import { startRun } from "./start.ts";

export { checkBranch };

const READS_AT_ONCE = 16;

export interface BranchRequest extends LoadFlags {
  /** What the user says to the parent. A follow-up needs it. */
  text?: string;
  /** Makes the new run a fork, which keeps this many of the parent's steps. */
  step?: number;
  choice?: ModelChoice;
  /** They are added to the earlier run's. */
  labels?: Labels;
}

/** The run that a follow-up goes on from. The key of a chain's first run means the chain's latest run. */
export async function latestRun(bus: Bus, idOrKey: string): Promise<RunHandle> {
  const named = await findRun(bus, idOrKey);
  if (named?.id === idOrKey) return named;
  for (const id of await newestFirst(bus, await followUpsOf(bus, idOf(idOrKey)))) {
    const run = await RunHandle.open(bus, id);
    // Once a first run has been removed, its key can start another chain.
    if (run && run.state.startedAt >= (named?.state.startedAt ?? 0)) return run;
  }
  return named ?? getRun(bus, idOrKey);
}

/** A run's journal is read only if the run has no summary yet. */
async function newestFirst(bus: Bus, ids: string[]): Promise<string[]> {
  const catalog = new Catalog(bus);
  const dated = async (id: string): Promise<{ id: string; at: number }> => {
    const summary = (await catalog.summary(id)) ?? (await RunHandle.open(bus, id))?.summary();
    return { id, at: summary ? Date.parse(summary.startedAt) : 0 };
  };
  return (await pMap(ids, dated, { concurrency: READS_AT_ONCE })).sort((a, b) => b.at - a.at).map(({ id }) => id);
}

/** The run that a key has started already. A repeated request must find it, though the session has moved on since. */
export async function findRepeat(bus: Bus, key: string | undefined): Promise<RunHandle | undefined> {
  const run = key === undefined ? undefined : await RunHandle.open(bus, idOf(key));
  if (!run || run.state.plan.from) return run;
  throw new UsageError(`The key ${key} already names a run that goes on from no other. Give the new run another key.`);
}

export async function startBranch(
  session: Session,
  idOrKey: string,
  { key, ...request }: BranchRequest & { key?: string },
  judge: Judge,
): Promise<RunHandle> {
  const { app, bus } = session;
  const repeat = await findRepeat(bus, key);
  if (repeat) return repeat;
  const run = await (request.step === undefined ? latestRun : getRun)(bus, idOrKey);
  return startRun(session, await prepareBranch(app, run, request, judge), { key });
}

/** Finds all that can be wrong with a follow-up or a fork, before anything is stored. */
export async function prepareBranch(
  app: App,
  run: RunHandle,
  request: BranchRequest,
  judge: Judge,
): Promise<PreparedRun> {
  const { step, text, choice = {}, recording } = request;
  const { plan } = run.state;
  if (text?.trim() === "" || (text === undefined && step === undefined))
    throw new UsageError("A follow-up needs a text. Say what is to be done next.");
  const task = await loadBranch(app, run, request, judge);
  const loaded = await configFor(app, plan);
  const labels = { ...plan.labels, ...request.labels };
  return prepareRun(app, task, { loaded, choice, labels, recording, earlier: plan, from: { run: run.id, step, text } });
}

/**
 * A run's task as it stood at the run's end. No script is reused or kept, since the new run may be asked for something
 * else, and a fork has no memory, since it is an experiment.
 */
function taskOf({ plan, limits, context, rules }: Run, isFork: boolean): ResolvedTask {
  const memory = isFork ? undefined : plan.memory;
  return { ...ResolvedTask.parse(plan), limits, context, rules: rules.text, memory, reuse: undefined };
}

/** The task of a follow-up or a fork. It holds the contents of only those files that the earlier run does not have. */
export async function loadBranch(app: App, run: RunHandle, request: BranchRequest, judge: Judge): Promise<LoadedTask> {
  checkBranch(run.state, request.step);
  const amendment = new Amendment(taskOf(run.state, request.step !== undefined), request);
  const fetchPage = replaying(request.recording, request.fetchPage ?? pageFetcher(app));
  const { cwd = app.cwd } = request;
  const flags = { ...(await withRunInputs(app, request)), cwd, fetchPage, definition: amendment.definition };
  const loaded = await LoadedTask.load(cwd, flags);
  const task = withJob(loaded, amendment.apply(loaded.job));
  for (const warning of task.warnings) app.warn(warning);

  const { output, inputs, web } = task.job;
  if (!output || !amendment.changes("output")) return task;
  // The kept hidden checks were reviewed when they were read, and cannot be read here.
  const checks = output.checks.filter((check) => !isHidden(check) || loaded.job.output?.checks.includes(check));
  const blobs = new LocalBlobs(run.blobs);
  for (const [hash, content] of loaded.files.contents) blobs.contents.set(hash, content);
  const problems = await judge.review(
    { output: { ...output, checks }, inputs: filesOf(inputs, blobs), hidden: (ref) => loaded.hidden.get(ref) },
    { elsewhere: app.remote !== undefined, fetches: web !== undefined },
  );
  if (problems.length > 0) throw task.outputError(problems);
  return task;
}
