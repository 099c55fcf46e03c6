import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Call, callsOf } from "@errand/analysis/compare/calls";
import { callsCsv, runsCsv } from "@errand/analysis/compare/csv";
import { isFinished, summarizeComparison } from "@errand/analysis/compare/figures";
import { attemptNames, flagsOf, nameOf, placeOf, readVariants } from "@errand/analysis/compare/variants";
import {
  type BatchSummary,
  type Comparison,
  type GroupSettings,
  type ItemResult,
  messageOf,
  UsageError,
  type Variant,
} from "@errand/protocol";
import { type LoadedTask, shown, withJob } from "@errand/task";
import type { App } from "../app.ts";
import { loadBranch } from "../branch.ts";
import { checkOutFolder, checkRecordingFile } from "../destinations.ts";
import type { GroupItem } from "../group-state/group.ts";
import { loadTask, openJudge } from "../load.ts";
import { type PreparedRun, prepareRun } from "../prepare.ts";
import { saveRecording } from "../result.ts";
import { getRun, type RunHandle } from "../run.ts";
import { Session } from "../session.ts";
import {
  configOf,
  type GroupFiles,
  type GroupKind,
  type GroupPlan,
  type GroupSpec,
  outFolderOf,
  pageFetcherOf,
  taskHashOf,
} from "./kind.ts";
import { listRecordings, readRecordings, recordingPath } from "./recordings.ts";

const DEFAULT_REPEAT = 5;
const REPORT = "report.html";

export interface ComparisonRequest {
  /** `KEY=A,B` */
  vary: string[];
  repeat?: number;
  /** A folder for the models' replies. */
  record?: string;
  from?: Comparison["from"];
}

/** Works out a new comparison's variants, and the names of its attempts. */
export async function listAttempts(
  { vary, repeat, record, from }: ComparisonRequest,
  { choice, replay }: GroupSettings,
): Promise<{ work: Comparison; names: string[] }> {
  const variants = readVariants(vary, choice);
  const all =
    replay === undefined ? undefined : await Promise.all(variants.map((variant) => readRecordings(replay, variant)));
  const recordings = all && {
    counts: all.map(({ length }) => length),
    notes: [...new Set(all.flat().flatMap(({ note }) => note ?? []))],
  };
  const rounds = repeat ?? (recordings ? Math.min(...recordings.counts) : DEFAULT_REPEAT);
  const work: Comparison = { kind: "compare", variants, repeat: rounds, record, from, recordings };
  return { work, names: attemptNames(work) };
}

/** A comparison runs the same task under each variant, and writes one report on them all. */
export class ComparisonKind implements GroupKind {
  private readonly app: App;
  private readonly work: Comparison;
  private readonly calls = new Map<string, Call[]>();

  constructor(app: App, work: Comparison) {
    this.app = app;
    this.work = work;
  }

  /** Prepares every variant before any runs, so that a mistake in the last costs nothing. */
  async plan(spec: GroupSpec): Promise<GroupPlan> {
    const { app, work } = this;
    const { id, recipe } = spec;
    const loaded = await configOf(app, spec);
    await using judge = openJudge();
    const tasks = new Map<string, LoadedTask>();
    const fetchPage = pageFetcherOf(app, spec);
    await using session = work.from && (await Session.open(app));
    const earlier = session && work.from && (await getRun(session.bus, work.from.run));

    /** @returns a prepared run for each of the variant's recordings, or a single live run */
    async function prepare(variant: Variant, place: string): Promise<PreparedRun[]> {
      const { set, choice } = flagsOf(recipe, variant);
      const key = JSON.stringify(set);
      const recordings = recipe.replay ? await readRecordings(recipe.replay, variant) : [undefined];
      const flags = { set, input: recipe.input, recording: recordings[0], fetchPage };
      const load = (): Promise<LoadedTask> =>
        earlier
          ? loadBranch(app, earlier, { ...flags, cwd: recipe.task, step: work.from?.step }, judge)
          : loadTask(app, recipe.task, flags, judge);
      const task = tasks.get(key) ?? (await load());
      tasks.set(key, task);
      const labels = { ...recipe.labels, ...Object.fromEntries(variant), variant: nameOf(variant) };
      const setup = {
        loaded,
        labels,
        choice: recipe.replay ? recipe.choice : choice,
        from: work.from,
        earlier: earlier?.state.plan,
      };
      const prepared = [];
      for (const recording of recordings)
        prepared.push(await prepareRun(app, keptApart(task, place), { ...setup, recording }));
      return prepared;
    }

    const variants: PreparedRun[][] = [];
    for (const [index, variant] of work.variants.entries())
      variants.push(await prepare(variant, `${id}/${index + 1}/`).catch((error: unknown) => blameVary(error, variant)));

    function templateFor({ index }: GroupItem): PreparedRun {
      const { variant, attempt } = placeOf(work, index);
      const own = variants[variant] ?? [];
      const prepared = own[(attempt - 1) % own.length];
      if (!prepared) throw new Error(`${id} has no variant ${variant + 1}.`);
      return { ...prepared, labels: { ...prepared.labels, attempt: `${attempt}` } };
    }
    const templates = variants.flat();
    this.checkDestinations(spec, templates);
    const taskHash = taskHashOf([...tasks.values()].map(({ job }) => job));
    return { templates, taskHash, notes: [], templateFor, runFor: async (item) => templateFor(item) };
  }

  onTaskEdited(): void {
    throw new UsageError("The task has changed since this comparison began. Change it back, or start a new one.");
  }

  async saveItem(_: GroupSpec, { index }: GroupItem, result: ItemResult, run: RunHandle): Promise<undefined> {
    this.calls.set(run.id, await callsOf(run.state, run.commits()));
    const { record, variants } = this.work;
    const { variant, attempt } = placeOf(this.work, index);
    if (record && isFinished(result)) await saveRecording(run, recordingPath(record, variants[variant] ?? [], attempt));
  }

  async finish(spec: GroupSpec, batch: BatchSummary): Promise<GroupFiles> {
    const summary = summarizeComparison(this.work, batch);
    const out = outFolderOf(this.app, spec);
    const { reportFiles } = await import("@errand/analysis/compare/page");
    const note = this.work.recordings?.notes.join(" ") ?? "";
    const files = {
      "runs.csv": runsCsv(summary, note),
      "calls.csv": callsCsv(summary, this.calls, note),
      ...reportFiles(summary, this.calls, note),
    };
    try {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(out, name)), { recursive: true });
        writeFileSync(join(out, name), text);
      }
    } catch (cause) {
      const fix = `The runs are safe: \`errand resume ${summary.id} --out DIR\` writes it again.`;
      throw new Error(`Cannot write the report in ${shown(out)} (${messageOf(cause)}). ${fix}`, { cause });
    }
    return { report: join(out, REPORT) };
  }

  private checkDestinations({ out }: GroupSpec, templates: PreparedRun[]): void {
    const sources = new Set(templates.flatMap(({ task }) => [...task.paths]));
    for (const file of [REPORT, "runs.csv", "calls.csv"]) checkOutFolder(this.app, out, file, sources);
    if (templates.some(({ task }) => !task.job.output))
      this.app.warn("The task names no output, so nothing can be accepted. Only cost and time can be compared.");

    const { record, variants, repeat } = this.work;
    if (!record) return;
    for (const variant of variants) {
      const paths = Array.from({ length: repeat }, (_, round) => recordingPath(record, variant, round + 1));
      for (const path of paths) checkRecordingFile(path);
      const other = listRecordings(record, variant).find((path) => !paths.includes(path));
      if (other) this.app.warn(`--record: ${shown(other)} is not of this comparison, and a replay would take it too.`);
    }
  }
}

/** Each variant starts with no memory and no saved script, and leaves none where another, or a real run, would look. */
function keptApart(task: LoadedTask, place: string): LoadedTask {
  const { memory, reuse } = task.job;
  return withJob(task, { ...task.job, memory: memory && place + memory, reuse: reuse && place + reuse });
}

/**
 * A variant's values are applied as `--set` or a model's flag, but an error should name the `--vary` that the user
 * typed.
 */
function blameVary(error: unknown, variant: Variant): never {
  if (!(error instanceof UsageError)) throw error;
  const retell = (message: string, [key, value]: Variant[number]): string =>
    message
      .replaceAll(`--set ${key}=`, () => `--vary ${key}=`)
      .replaceAll(`--${key}:`, () => `--vary ${key}=${value}:`);
  throw new UsageError(variant.reduce(retell, messageOf(error)), { cause: error });
}
