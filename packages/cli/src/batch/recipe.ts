import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type LoadedConfig, loadConfig, splitPair } from "@errand/client";
import { digest, type Job, type Recipe, UsageError } from "@errand/protocol";
import type { RunFlags } from "../commands/run.ts";

export interface BatchFlags extends RunFlags {
  budget?: number;
  concurrency?: number;
}

export const absolute = (path: string | undefined): string | undefined => path && resolve(path);

/** The flags, in a form that means the same from any folder. */
export async function recipeOf(task: string, flags: RunFlags): Promise<Recipe> {
  if (flags.id?.trim() === "") throw new UsageError("--id is blank. Give a key, or leave the flag out.");
  const inputs = (flags.input ?? []).map((pair) => splitPair("--input", "NAME=PATH", pair));
  return {
    task: resolve(task),
    set: flags.set ?? [],
    input: inputs.map(([name, path]) => `${name}=${resolve(path)}`),
    labels: Object.fromEntries((flags.label ?? []).map((pair) => splitPair("--label", "KEY=VALUE", pair))),
    choice: { parent: flags.parentModel, worker: flags.workerModel },
    config: (await loadConfig(flags.config))?.source.path,
    replay: absolute(flags.replay),
  };
}

/** The one that the batch was started with or, where that is gone, the one at hand. */
export const configOf = ({ config }: Recipe): Promise<LoadedConfig | undefined> =>
  loadConfig(config && existsSync(config) ? config : undefined);

export const gistOf = (jobs: Job[]): string => digest(JSON.stringify(jobs.map(({ limits: _, ...job }) => job)));
