import { type Item, type LoadedTask, withJob } from "@errand/client";
import { type Comparison, messageOf, UsageError, type Variant } from "@errand/protocol";
import type { Spec, Supply } from "../batch/kind.ts";
import { configOf, gistOf } from "../batch/recipe.ts";
import { loadSoundTask, openBench } from "../commands/check.ts";
import { type Prepared, prepareRun } from "../starting.ts";
import { readRecordings } from "./recordings.ts";
import { flagsOf, nameOf, placeOf } from "./variants.ts";

/** Prepares every variant before any runs, so that a mistake in the last costs nothing. */
export async function supplyVariants({ id, recipe }: Spec, work: Comparison): Promise<Supply> {
  const loaded = await configOf(recipe);
  await using bench = openBench();
  const tasks = new Map<string, LoadedTask>();

  /** @returns one for each of its recordings, or the one that is live */
  async function prepare(variant: Variant, place: string): Promise<Prepared[]> {
    const { set, choice } = flagsOf(recipe, variant);
    const key = JSON.stringify(set);
    const task = tasks.get(key) ?? (await loadSoundTask(recipe.task, { set, input: recipe.input }, bench.judge));
    tasks.set(key, task);
    const labels = { ...recipe.labels, ...Object.fromEntries(variant), variant: nameOf(variant) };
    const setup = { loaded, labels, choice: recipe.replay ? recipe.choice : choice };
    const prepared = [];
    for (const recording of recipe.replay ? await readRecordings(recipe.replay, variant) : [undefined])
      prepared.push(await prepareRun(keptApart(task, place), { ...setup, recording }));
    return prepared;
  }

  const variants: Prepared[][] = [];
  for (const [index, variant] of work.variants.entries())
    variants.push(await prepare(variant, `${id}/${index + 1}/`).catch((error: unknown) => blameVary(error, variant)));

  function of({ index }: Item): Prepared {
    const { variant, attempt } = placeOf(work, index);
    const own = variants[variant] ?? [];
    const prepared = own[(attempt - 1) % own.length];
    if (!prepared) throw new Error(`${id} has no variant ${variant + 1}.`);
    return { ...prepared, labels: { ...prepared.labels, attempt: `${attempt}` } };
  }
  const gist = gistOf([...tasks.values()].map(({ job }) => job));
  return { prepared: variants.flat(), gist, of, complete: async (item) => of(item) };
}

/** Each variant starts with no memory and no saved script, and leaves none where another, or a real run, would look. */
function keptApart(task: LoadedTask, place: string): LoadedTask {
  const { memory, reuse } = task.job;
  return withJob(task, { ...task.job, memory: memory && place + memory, reuse: reuse && place + reuse });
}

/** A variant's values go in as other flags' do, and the user should hear of the flag that they typed. */
function blameVary(error: unknown, variant: Variant): never {
  if (!(error instanceof UsageError)) throw error;
  const retell = (message: string, [key, value]: Variant[number]): string =>
    message
      .replaceAll(`--set ${key}=`, () => `--vary ${key}=`)
      .replaceAll(`--${key}:`, () => `--vary ${key}=${value}:`);
  throw new UsageError(variant.reduce(retell, messageOf(error)), { cause: error });
}
