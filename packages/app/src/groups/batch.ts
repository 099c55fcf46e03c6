import { extname, join, relative, resolve } from "node:path";
import type { BatchSummary, ItemResult } from "@errand/protocol";
import { type Each, type Labels, type ResolvedTask, UsageError } from "@errand/protocol";
import { EachTask, meantInput, readRecording, withJob } from "@errand/task";
import type { App } from "../app.ts";
import { checkOutFolder } from "../destinations.ts";
import type { GroupItem } from "../group-state/group.ts";
import { loadTask, openJudge } from "../load.ts";
import { replaying } from "../pages.ts";
import { prepareRun, refuseKeysIn, secretsFor } from "../prepare.ts";
import type { RunHandle } from "../run.ts";
import { withRunInputs } from "../run-inputs.ts";
import {
  configOf,
  type GroupFiles,
  type GroupKind,
  type GroupPlan,
  type GroupSpec,
  pageFetcherOf,
  taskHashOf,
} from "./kind.ts";
import { MergedTable } from "./merge.ts";
import { OutputFolders } from "./outputs.ts";

/** A batch runs the same task for each file, and gives each an output folder. */
export class BatchKind implements GroupKind {
  private readonly app: App;
  private readonly work: Each;
  private readonly outputs: OutputFolders;
  private readonly merged: MergedTable | undefined;

  constructor(app: App, work: Each) {
    this.app = app;
    this.work = work;
    this.outputs = new OutputFolders(app);
    this.merged = work.merge === undefined ? undefined : new MergedTable(app, work.merge);
  }

  async plan(spec: GroupSpec, names: string[]): Promise<GroupPlan> {
    const { app } = this;
    const { recipe, limits, out } = spec;
    const [first = ""] = names;
    const loaded = await configOf(app, spec);
    await using judge = openJudge();
    const { definition, given, input } = recipe;
    const recording = recipe.replay === undefined ? undefined : await readRecording(recipe.replay);
    const fetchPage = replaying(recording, pageFetcherOf(app, spec));
    const flags = await withRunInputs(app, { set: [...recipe.set, ...limits], input, definition, given, fetchPage });
    const task = await EachTask.load(recipe.task, flags, this.work, names, (path, withItem) =>
      loadTask(app, path, withItem, judge),
    );
    this.checkNaming(task.common);
    const labelsOf = (item: string): Labels => ({ item, ...recipe.labels });
    const setup = { loaded, choice: recipe.choice, labels: labelsOf(first), recording };
    const template = await prepareRun(app, withJob(task.sample, task.common), setup);
    const secrets = secretsFor(app, template);
    const file = task.common.output?.file;
    checkOutFolder(app, out, file && join(this.folderOf(first), file), task.sample.paths);
    this.merged?.check(
      task.sample,
      names.map((name) => resolve(this.work.folder, name)),
    );

    return {
      templates: [template],
      taskHash: taskHashOf([task.common]),
      notes: recording?.note ? [recording.note] : [],
      templateFor: () => template,
      async runFor({ name }) {
        const own = await task.forItem(name);
        refuseKeysIn(own, secrets);
        for (const warning of own.warnings) if (!task.sample.warnings.includes(warning)) app.warn(warning);
        return { ...template, task: own, labels: labelsOf(name) };
      },
    };
  }

  onTaskEdited(): void {
    this.app.warn("The task has changed since this batch began. Items that have not started get it as it is now.");
  }

  saveItem(spec: GroupSpec, item: GroupItem, _: ItemResult, run: RunHandle): Promise<string | undefined> {
    this.merged?.add(item, run);
    return this.outputs.save(spec, this.folderOf(item.name), run);
  }

  async finish(_: GroupSpec, summary: BatchSummary): Promise<GroupFiles> {
    await this.merged?.write(summary);
    return { hasLostOutput: this.outputs.hasLostAny };
  }

  /** Under a wrong name, every run would be paid to read the task's own file. */
  private checkNaming(job: ResolvedTask): void {
    const { input } = this.work;
    const meant = meantInput(job, input);
    if (!meant) return;
    const fault = `--each gives every run its file as ${input}, but the goal speaks of ${meant}, which is the same for all.`;
    if (!extname(input)) throw new UsageError(`${fault} Write --each ${meant}=GLOB.`);
    this.app.warn(fault);
  }

  private folderOf(name: string): string {
    return relative(this.work.base, resolve(this.work.folder, name));
  }
}
