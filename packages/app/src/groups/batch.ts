import { extname, join, relative, resolve } from "node:path";
import { EachTask, hasPassed, type Item, judged, type RunHandle, readRecording, withJob } from "@errand/client";
import {
  type Batch,
  type BatchSummary,
  type Each,
  type ItemResult,
  type Job,
  messageOf,
  UsageError,
} from "@errand/protocol";
import { loadSoundTask, openBench } from "../commands/check.ts";
import { checkDestinations, saveOutput } from "../commands/follow.ts";
import { meantInput } from "../misnaming.ts";
import { type Prepared, prepareRun, refuseKeysIn, secretsFor } from "../starting.ts";
import { inert, print, tell, warn } from "../view/terminal.ts";
import { type Kind, outOf, type Spec, type Supply } from "./kind.ts";
import { configOf, gistOf } from "./recipe.ts";
import { renderBatch, renderItem } from "./report.ts";

const EXIT_WAITING = 3;

/** `run --each`: the same task for each file, with a line and an output folder for each. */
export class EachKind implements Kind {
  private readonly work: Each;
  private readonly isJson: boolean;
  private hasLostOutput = false;

  constructor(work: Each, isJson: boolean) {
    this.work = work;
    this.isJson = isJson;
  }

  async supply({ recipe, limits }: Spec, names: string[]): Promise<Supply> {
    const loaded = await configOf(recipe);
    await using bench = openBench();
    const flags = { set: [...recipe.set, ...limits], input: recipe.input };
    const task = await EachTask.load(recipe.task, flags, this.work, names, (path, withItem) =>
      loadSoundTask(path, withItem, bench.judge),
    );
    this.checkNaming(task.common);
    const recording = recipe.replay === undefined ? undefined : await readRecording(recipe.replay);
    if (recording?.note) tell(inert(recording.note));
    const labelsOf = (item = ""): Prepared["labels"] => ({ item, ...recipe.labels });
    const prepared = await prepareRun(withJob(task.sample, task.common), {
      loaded,
      choice: recipe.choice,
      labels: labelsOf(names[0]),
      recording,
    });
    const secrets = secretsFor(prepared);

    async function complete({ name }: Item): Promise<Prepared> {
      const own = await task.forItem(name);
      refuseKeysIn(own, secrets);
      for (const warning of own.warnings) if (!task.sample.warnings.includes(warning)) warn(warning);
      return { ...prepared, task: own, labels: labelsOf(name) };
    }
    return { prepared: [prepared], gist: gistOf([task.common]), of: () => prepared, complete };
  }

  checkDestinations({ out }: Spec, { prepared }: Supply, [first = ""]: string[]): void {
    for (const { task } of prepared) {
      const file = task.job.output?.file;
      checkDestinations({ out }, file && join(this.folderOf(first), file), task.paths);
    }
  }

  async deliver(
    record: Batch,
    item: Item,
    result: ItemResult,
    run: RunHandle | undefined,
  ): Promise<string | undefined> {
    const folder = join(outOf(record), this.folderOf(item.name));
    const path = run && (await saveOutput(run, folder).catch((error: unknown) => this.lose(error)));
    if (this.isJson) return inert(JSON.stringify({ ...result, path: path ?? null }));
    return result.id || result.status === "failed" ? renderItem(result) : undefined;
  }

  async conclude(record: Batch, summary: BatchSummary): Promise<number> {
    const report = renderBatch(record, summary, outOf(record));
    if (this.isJson) tell(report);
    else print(`\n${report}`);
    const others = judged(summary.runs).filter((run) => !hasPassed(run));
    if (this.hasLostOutput || others.some(({ status }) => status !== "waiting")) return 1;
    return others.length > 0 ? EXIT_WAITING : 0;
  }

  show(record: Batch, summary: BatchSummary): void {
    print(this.isJson ? inert(JSON.stringify(summary)) : renderBatch(record, summary, outOf(record)));
  }

  /** Under a wrong name, every run would be paid to read the task's own file. */
  private checkNaming(job: Job): void {
    const { input } = this.work;
    const meant = meantInput(job, input);
    if (!meant) return;
    const fault = `--each gives every run its file as ${input}, but the goal speaks of ${meant}, which is the same for all.`;
    if (!extname(input)) throw new UsageError(`${fault} Write --each ${meant}=GLOB.`);
    warn(fault);
  }

  private folderOf(name: string): string {
    return relative(this.work.base, resolve(this.work.folder, name));
  }

  private lose(error: unknown): undefined {
    this.hasLostOutput = true;
    warn(messageOf(error));
  }
}
