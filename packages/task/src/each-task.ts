import { readFile, realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { type Each, isUnder, LocalBlobs, messageOf, type ResolvedTask, Task, UsageError } from "@errand/protocol";
import { decodeFile } from "./decode.ts";
import { readInputs } from "./inputs.ts";
import { requireEntry, requireFile, resolveIn } from "./paths.ts";
import { LoadedTask, type TaskFlags } from "./task.ts";

type Load = (path: string, flags: TaskFlags) => Promise<LoadedTask>;

/** A task that is read and checked once, and into which each item's input is then put. */
export class EachTask {
  /** The task as the first readable item has it. */
  readonly sample: LoadedTask;
  /** Without that item. */
  readonly common: ResolvedTask;
  private readonly work: Each;
  private readonly flags: TaskFlags;
  private readonly hidden: Set<string>;
  private readonly encoding: string | undefined;

  private constructor(sample: LoadedTask, work: Each, flags: TaskFlags, hidden: Set<string>) {
    this.sample = sample;
    this.common = { ...sample.job, inputs: sample.job.inputs.filter(([name]) => !isUnder(work.input, name)) };
    this.work = work;
    this.flags = flags;
    this.hidden = hidden;
    this.encoding = encodingOf(sample.source.parse(Task), work.input);
    sample.source.attribute(["inputs", work.input], "--each");
  }

  static async load(path: string, flags: TaskFlags, work: Each, names: string[], load: Load): Promise<EachTask> {
    const sample = await load(path, await withFirstReadable(flags, work, names));
    const checks = (sample.job.output?.checks ?? []).flatMap((check) => ("path" in check ? [check.path] : []));
    const hidden = await Promise.all(checks.map((check) => realpath(resolveIn(sample.folder, check))));
    return new EachTask(sample, work, flags, new Set(hidden));
  }

  /** Gives the task with this item as its input. The task's `warnings` then concern this item alone. */
  async forItem(name: string): Promise<LoadedTask> {
    const { sample, common, work, encoding, hidden } = this;
    // What a patch may change, what a mount holds and what the rows are is worked out from the files themselves.
    const hasOwnMounts = common.mounts?.some(({ path }) => isUnder(work.input, path));
    if (common.output?.changes || common.rows || hasOwnMounts)
      return LoadedTask.load(sample.source.path, withItem(this.flags, work, name));

    const warnings: string[] = [];
    const inputs = { [work.input]: { path: resolve(work.folder, name), encoding } };
    const own = await readInputs({ goal: common.goal, inputs }, sample.source, {
      folder: work.folder,
      flags: [],
      given: undefined,
      hidden,
      read: new Set(),
      output: common.output,
      origins: new Map(),
      mounts: [],
      warn: (warning) => void warnings.push(warning),
    });
    const files = new LocalBlobs();
    for (const [, ref] of [...common.inputs, ...(common.skills ?? []).flatMap((skill) => skill.files)]) {
      for (const blob of ref.text ? [ref, ref.text] : [ref])
        files.contents.set(blob.hash, await sample.files.bytes(blob));
    }
    const job: ResolvedTask = { ...common, inputs: [...common.inputs] };
    for (const [path, file] of own) job.inputs.push([path, files.put(file)]);
    return Object.assign(withJob(sample, job), { files, warnings });
  }
}

/** A view of a task with another job. The task itself is not changed. */
export const withJob = (task: LoadedTask, job: ResolvedTask): LoadedTask => Object.assign(Object.create(task), { job });

const withItem = ({ input = [], ...flags }: TaskFlags, work: Each, name: string): TaskFlags => ({
  ...flags,
  input: [...input, `${work.input}=${resolve(work.folder, name)}`],
});

function encodingOf({ inputs = [] }: Task, name: string): string | undefined {
  const entry = Array.isArray(inputs)
    ? inputs.find((one) => typeof one === "object" && one.path === name)
    : inputs[name];
  return typeof entry === "object" && "encoding" in entry ? entry.encoding : undefined;
}

/** A file goes in as text, and a binary file as no text at all, so that whatever is wrong with that one item does not fail the task. */
async function withFirstReadable(flags: TaskFlags, work: Each, names: string[]): Promise<TaskFlags> {
  let cause: unknown;
  for (const name of names) {
    const path = resolve(work.folder, name);
    try {
      if ((await requireEntry(path)).isDirectory()) return withItem(flags, work, name);
      await requireFile(path);
      const { file } = decodeFile(await readFile(path), { name });
      const content = file.binary ? "" : (file.text ?? file.content.toString());
      return {
        ...flags,
        given: { folder: work.folder, ...flags.given, inputs: { ...flags.given?.inputs, [work.input]: { content } } },
      };
    } catch (error) {
      cause ??= error;
    }
  }
  throw new UsageError(`--each: nothing that ${work.glob} matched can be read. ${messageOf(cause)}`, { cause });
}
