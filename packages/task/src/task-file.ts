import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "@errand/protocol";
import { requireEntry, shown } from "./paths.ts";
import { applySetting } from "./settings.ts";
import { Source } from "./source.ts";

const TASK_FILES = ["task.yaml", "task.yml"];

export interface SourceFlags {
  /** `KEY=VALUE` */
  set?: string[];
  /** Where the task's path and the paths in `input` start. The default is the process's working folder. */
  cwd?: string;
  /** The task itself, from a program. The path is then the folder where its own paths start. */
  definition?: object;
}

/** @param path a task file, or the folder that holds `task.yaml` */
export async function findTaskFile(path: string): Promise<string> {
  if (!(await requireEntry(path)).isDirectory()) return path;
  const file = TASK_FILES.map((name) => join(path, name)).find(existsSync);
  if (file) return file;
  throw new UsageError(
    `There is no task.yaml in ${shown(path)}. Name a task's file or folder, or make one with \`errand init\`.`,
  );
}

/** What a task's or a pipeline's file says, once `--set` has changed it. */
export async function readTaskSource(path: string, { cwd = "", definition, set = [] }: SourceFlags): Promise<Source> {
  const place = resolve(cwd, path);
  const source = definition
    ? Source.of(structuredClone(definition), place, "task")
    : await Source.read(await findTaskFile(place));
  source.value ??= {};
  for (const setting of typeof source.value === "object" ? set : [])
    source.attribute(applySetting(source.value as Record<string, unknown>, setting), `--set ${setting}`);
  return source;
}

export const hasStages = ({ value }: Source): boolean => Object.hasOwn(Object(value), "stages");
