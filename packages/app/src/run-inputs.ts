// An input that is written as `run:RUN` is the accepted output of that run.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type InlineFile, isUrl, stateOf, UsageError } from "@errand/protocol";
import { splitPair, type TaskFlags } from "@errand/task";
import type { App } from "./app.ts";

const PREFIX = "run:";

/** A file that really has such a name stays a file. */
const namesRun = (input: unknown, folder: string): input is string =>
  typeof input === "string" && input.startsWith(PREFIX) && !existsSync(resolve(folder, input));

export const runInput = (id: string): string => PREFIX + id;

/** Rewrites `NAME=PATH` so that it means the same from any folder. */
export function absoluteInput(pair: string, cwd: string): string {
  const [name, path] = splitPair("--input", "NAME=PATH", pair);
  return namesRun(path, cwd) || isUrl(path) ? pair : `${name}=${resolve(cwd, path)}`;
}

/** Replaces each `run:RUN` by that run's output. A caller who is kept from some of the files may not name runs. */
export async function withRunInputs(app: App, flags: TaskFlags): Promise<TaskFlags> {
  const { input = [], given = { inputs: {}, folder: app.cwd } } = flags;
  const pairs = input.map((pair) => splitPair("--input", "NAME=PATH", pair));
  const wanted = [
    ...pairs.filter(([, path]) => namesRun(path, app.cwd)),
    ...Object.entries(given.inputs).filter((entry): entry is [string, string] => namesRun(entry[1], given.folder)),
  ];
  if (wanted.length === 0 || given.withholds) return flags;
  const inputs = { ...given.inputs, ...(await readOutputs(app, wanted)) };
  const files = pairs.filter(([, path]) => !namesRun(path, app.cwd));
  return { ...flags, input: files.map((pair) => pair.join("=")), given: { ...given, inputs } };
}

async function readOutputs(app: App, wanted: [string, string][]): Promise<Record<string, InlineFile>> {
  // Most tasks name no run, and `errand check` then has no need of the bus's code.
  const [{ Session }, { findRun }] = await Promise.all([import("./session.ts"), import("./run.ts")]);
  await using session = app.hasRuns ? await Session.open(app) : undefined;
  const outputs = wanted.map(async ([name, written]) => {
    const run = session && (await findRun(session.bus, written.slice(PREFIX.length)));
    const refuse = (why: string): UsageError => new UsageError(`The input ${name} is ${written}, but ${why}`);
    if (!run) throw refuse("there is no such run. `errand runs` lists them.");
    const content = await run.outputBytes();
    if (content === undefined)
      throw refuse(`that run has no accepted output: its status is ${stateOf(run.summary())}. Name an accepted run.`);
    return [name, { base64: content.toString("base64"), executable: run.hasExecutableOutput }] as const;
  });
  return Object.fromEntries(await Promise.all(outputs));
}
