import { join } from "node:path";
import {
  digest,
  type GroupSettings,
  hasPassed,
  type ItemResult,
  type Stages,
  toUsd,
  UsageError,
} from "@errand/protocol";
import {
  type FetchPage,
  type LoadedPipeline,
  readPipeline,
  readRecording,
  type Stage,
  type TaskFlags,
} from "@errand/task";
import type { App } from "../app.ts";
import { checkOutFolder, checkRecordingFile } from "../destinations.ts";
import type { GroupItem } from "../group-state/group.ts";
import { loadTask, openJudge } from "../load.ts";
import { type PreparedRun, prepareRun } from "../prepare.ts";
import { saveRecording } from "../result.ts";
import type { RunHandle } from "../run.ts";
import { runInput } from "../run-inputs.ts";
import { inStage, stageFlags } from "../stages.ts";
import { configOf, type GroupFiles, type GroupKind, type GroupPlan, type GroupSpec, pageFetcherOf } from "./kind.ts";
import { OutputFolders } from "./outputs.ts";

export interface PipelineRequest {
  stages: true;
  /** A folder for the models' replies. */
  record?: string;
}

/** Works out a new pipeline's stages, and the order among them. */
export async function listStages(
  recipe: GroupSettings,
  record: string | undefined,
): Promise<{ work: Stages; names: string[]; name: string; usd: number | undefined }> {
  const pipeline = await readPipeline(recipe.task, recipe);
  const { names, needs } = graphOf(pipeline);
  return { work: { kind: "pipeline", needs, record }, names, name: pipeline.name, usd: pipeline.usd };
}

function graphOf({ stages }: LoadedPipeline): { names: string[]; needs: number[][] } {
  const names = stages.map(({ name }) => name);
  return { names, needs: stages.map(({ needs }) => [...new Set(needs.values())].map((name) => names.indexOf(name))) };
}

const recordingOf = (folder: string, stage: string): string => join(folder, `${stage}.json`);

/** A pipeline runs a task for each stage, and gives a stage the accepted outputs of the stages that it needs. */
export class PipelineKind implements GroupKind {
  private readonly app: App;
  private fetchPage: FetchPage | undefined;
  private readonly work: Stages;
  private readonly outputs: OutputFolders;

  constructor(app: App, work: Stages) {
    this.app = app;
    this.work = work;
    this.outputs = new OutputFolders(app);
  }

  /** Prepares every stage before any runs, so that a mistake in the last costs nothing. */
  async plan(spec: GroupSpec, names: string[], known: ItemResult[] = []): Promise<GroupPlan> {
    const { app, work } = this;
    const { recipe, out } = spec;
    const pipeline = await readPipeline(recipe.task, recipe);
    const graph = JSON.stringify(graphOf(pipeline));
    if (graph !== JSON.stringify({ names, needs: work.needs })) this.onTaskEdited();

    const templates = new Map<string, PreparedRun>();
    // The files of a stage that has passed may be gone by now.
    for (const stage of pipeline.stages.filter((_, index) => !known[index] || !hasPassed(known[index]))) {
      const template = await this.prepare(spec, stage, stageFlags(stage));
      const { job, paths } = template.task;
      if (job.output) checkOutFolder(app, out, join(stage.name, job.output.file), paths);
      if (work.record) checkRecordingFile(recordingOf(work.record, stage.name));
      templates.set(stage.name, template);
    }

    function templateFor({ name }: GroupItem): PreparedRun {
      const template = templates.get(name);
      if (!template) throw new Error(`The stage ${name} of ${spec.id} was not prepared.`);
      return template;
    }
    const runFor = async (item: GroupItem, results: ItemResult[]): Promise<PreparedRun> => {
      const stage = pipeline.stages[item.index];
      if (!stage?.needs.size) return templateFor(item);
      const flags = stageFlags(stage, (name) => runInput(results[names.indexOf(name)]?.id ?? ""));
      return this.prepare(spec, stage, flags);
    };
    const notes = new Set(templates.values().flatMap(({ recording }) => (recording?.note ? [recording.note] : [])));
    return { templates: [...templates.values()], taskHash: digest(graph), notes: [...notes], templateFor, runFor };
  }

  /** A stage's own task may be mended at any time, but the stages and their order are fixed. */
  onTaskEdited(): never {
    throw new UsageError("The stages have changed since this pipeline began. Change them back, or start a new one.");
  }

  async saveItem(
    spec: GroupSpec,
    { name }: GroupItem,
    result: ItemResult,
    run: RunHandle,
  ): Promise<string | undefined> {
    const { record } = this.work;
    if (record && hasPassed(result)) await saveRecording(run, recordingOf(record, name));
    return this.outputs.save(spec, name, run);
  }

  async finish(): Promise<GroupFiles> {
    return { hasLostOutput: this.outputs.hasLostAny };
  }

  private prepare(spec: GroupSpec, stage: Stage, flags: TaskFlags): Promise<PreparedRun> {
    const { app } = this;
    const { choice, labels, replay } = spec.recipe;
    const budget = stage.hasOwnBudget || spec.nanos === undefined ? [] : [`limits.usd=${toUsd(spec.nanos)}`];
    const set = [...stage.set, ...spec.limits, ...budget];
    this.fetchPage ??= pageFetcherOf(app, spec);
    return inStage(stage, async () => {
      await using judge = openJudge();
      const recording = replay === undefined ? undefined : await readRecording(recordingOf(replay, stage.name));
      const task = await loadTask(app, stage.path, { ...flags, set, recording, fetchPage: this.fetchPage }, judge);
      const loaded = await configOf(app, spec);
      return prepareRun(app, task, { loaded, choice, labels: { stage: stage.name, ...labels }, recording });
    });
  }
}
