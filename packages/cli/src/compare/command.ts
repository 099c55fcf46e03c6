import type { Comparison, Variant } from "@errand/protocol";
import { absolute, type BatchFlags, recipeOf } from "../batch/recipe.ts";
import { startBatch } from "../batch/start.ts";
import { readRecordings } from "./recordings.ts";
import { attemptNames, readVariants } from "./variants.ts";

const DEFAULT_REPEAT = 5;

/** `errand compare`. Its attempts run one at a time unless told otherwise, so that none slows another. */
export async function compare(path: string, flags: BatchFlags & { vary?: string[]; repeat?: number }): Promise<number> {
  const recipe = await recipeOf(path, flags);
  const variants = readVariants(flags.vary ?? [], recipe.choice);
  const recordings = recipe.replay === undefined ? undefined : await describeRecordings(recipe.replay, variants);
  const repeat = flags.repeat ?? (recordings ? Math.min(...recordings.counts) : DEFAULT_REPEAT);
  const work: Comparison = { kind: "compare", variants, repeat, record: absolute(flags.record), recordings };
  return startBatch(recipe, work, attemptNames(work), { concurrency: 1 }, flags);
}

async function describeRecordings(folder: string, variants: Variant[]): Promise<Comparison["recordings"]> {
  const all = await Promise.all(variants.map((variant) => readRecordings(folder, variant)));
  return { counts: all.map(({ length }) => length), notes: [...new Set(all.flat().flatMap(({ note }) => note ?? []))] };
}
