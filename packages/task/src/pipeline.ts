import { basename, dirname } from "node:path";
import { isUrl, type KeyPath, nearest, Pipeline, Task, UsageError, workspacePath } from "@errand/protocol";
import { splitGlob } from "./globs.ts";
import type { GivenInputs } from "./inputs.ts";
import { splitPair } from "./pairs.ts";
import { confine, resolveIn } from "./paths.ts";
import { Source } from "./source.ts";
import type { TaskFlags } from "./task.ts";
import { findTaskFile, hasStages, readTaskSource } from "./task-file.ts";

export interface Stage {
  name: string;
  /** The stage's task file. */
  path: string;
  /** The pipeline's limits that the stage's task does not set itself, as `limits.KEY=VALUE`. */
  set: string[];
  /** Whether the stage's task sets `limits.usd`. If not, the stage may spend whatever the pipeline has left. */
  hasOwnBudget: boolean;
  /** The inputs that the pipeline gives the stage, apart from those that other stages make. */
  given: GivenInputs;
  /** For each input that another stage makes, that stage's name. */
  needs: Map<string, string>;
}

export interface LoadedPipeline {
  source: Source;
  name: string;
  usd: number | undefined;
  /** Each stage comes after the stages that it needs. */
  stages: Stage[];
}

export async function isPipeline(path: string): Promise<boolean> {
  return hasStages(await readTaskSource(path, {}));
}

/**
 * Reads a pipeline's file and finds its stages' tasks.
 * @param flags an `input`, whose path must be absolute, goes to every stage that has an input of that name
 */
export async function readPipeline(path: string, flags: TaskFlags): Promise<LoadedPipeline> {
  const source = await readTaskSource(path, flags);
  const pipeline = source.parse(Pipeline);
  const unused = new Set(flags.input);
  const stages = [];
  for (const name of inOrder(pipeline, source)) {
    const { stage, inputs } = await readStage(name, pipeline, source);
    for (const pair of flags.input ?? []) {
      const [input, file] = splitPair("--input", "NAME=PATH", pair);
      if (!inputs.has(workspacePath(input))) continue;
      stage.given.inputs[input] = file;
      unused.delete(pair);
    }
    stages.push(stage);
  }
  const [stray] = unused;
  if (stray) throw new UsageError(`--input ${stray}: no stage reads a file by that name. Name an input of a stage.`);
  return { source, name: pipeline.name ?? basename(dirname(source.path)), usd: pipeline.limits?.usd, stages };
}

const needsOf = ({ inputs = {} }: Pipeline["stages"][string]): [string, string][] =>
  Object.entries(inputs).flatMap(([name, input]) =>
    typeof input === "object" && "stage" in input ? [[name, input.stage] as [string, string]] : [],
  );

/** @returns the stage, and the names of its inputs that no other stage makes */
async function readStage(
  name: string,
  pipeline: Pipeline,
  source: Source,
): Promise<{ stage: Stage; inputs: Set<string | undefined> }> {
  const folder = dirname(source.path);
  const written = pipeline.stages[name] ?? { task: "" };
  const at = ["stages", name];
  const path = await source.blame([...at, "task"], () => findTaskFile(resolveIn(folder, written.task)));
  const taskSource = await Source.read(path);
  if (hasStages(taskSource))
    throw source.error([{ at: [...at, "task"], message: "that is a pipeline. List its stages here instead." }]);
  const task = taskSource.parse(Task);
  const needs = new Map(needsOf(written));
  const isNeeded = Object.values(pipeline.stages).some((other) => needsOf(other).some(([, stage]) => stage === name));
  if (isNeeded && !task.output) {
    const message = "another stage reads this stage's output, but its task has no `output`. Add one.";
    throw source.error([{ at: [...at, "task"], message }]);
  }

  const set = Object.entries((source.value as Pipeline).limits ?? {})
    .filter(([limit]) => !Object.hasOwn(task.limits ?? {}, limit))
    .map(([limit, value]) => `limits.${limit}=${JSON.stringify(value)}`);
  const given: GivenInputs = { inputs: {}, folder };
  for (const [input, value] of Object.entries(written.inputs ?? {})) {
    if (typeof value === "string" && !isUrl(value)) await requireInside(source, [...at, "inputs", input], value);
    if (typeof value === "string" || "content" in value) given.inputs[input] = value;
  }
  const listed = Array.isArray(task.inputs)
    ? task.inputs.map((input) => (typeof input === "string" ? input : input.path))
    : Object.keys(task.inputs ?? {});
  const inputs = [...listed, ...(task.rows ? [task.rows.from] : []), ...Object.keys(written.inputs ?? {})].filter(
    (input) => !needs.has(input),
  );
  return {
    stage: { name, path, set, hasOwnBudget: task.limits?.usd !== undefined, given, needs },
    inputs: new Set(inputs.map(workspacePath)),
  };
}

/** Like a task, a pipeline cannot name a file outside its folder. */
async function requireInside(source: Source, at: KeyPath, written: string): Promise<void> {
  if (source.flagAt(at)) return;
  const folder = dirname(source.path);
  await source.blame(at, () => confine(folder, resolveIn(folder, splitGlob(folder, written)?.base ?? written)));
}

/** The stages' names in the file's order, except that a stage comes after those that it needs. */
function inOrder({ stages }: Pipeline, source: Source): Set<string> {
  const ordered = new Set<string>();
  function visit(name: string, waiting: string[]): void {
    const stage = stages[name];
    if (!stage || ordered.has(name)) return;
    for (const [input, needed] of needsOf(stage)) {
      const refuse = (message: string): UsageError =>
        source.error([{ at: ["stages", name, "inputs", input, "stage"], message }]);
      if (!Object.hasOwn(stages, needed))
        throw refuse(`there is no stage ${needed}. The nearest is ${nearest(needed, Object.keys(stages))}.`);
      const path = [...waiting, name];
      if (path.includes(needed)) {
        const cycle = [...path.slice(path.indexOf(needed)), needed].join(" needs ");
        throw refuse(`the stages form a cycle, so none could start: ${cycle}. Remove one of those inputs.`);
      }
      visit(needed, path);
    }
    ordered.add(name);
  }
  for (const name of Object.keys(stages)) visit(name, []);
  return ordered;
}
