import { basename, dirname } from "node:path";
import { DEFAULT_LIMITS, type Limits, Task, withLimits } from "@errand/protocol";
import { resolveIn } from "./paths.ts";
import { Source } from "./source.ts";

/** What a task's file says by itself. Its inputs are not read, so they need not be there yet. */
export interface TaskOutline {
  path: string;
  name: string;
  task: Task;
  limits: Limits;
  /** The files that hold its hidden checks. */
  hidden: string[];
}

export async function outlineTask(path: string): Promise<TaskOutline> {
  const task = (await Source.read(path)).parse(Task);
  const folder = dirname(path);
  const hidden = (task.output?.checks ?? []).flatMap(({ equals, script = equals, command }) =>
    command ? path : script ? resolveIn(folder, script) : [],
  );
  return { path, name: task.name ?? basename(folder), task, limits: withLimits(DEFAULT_LIMITS, task.limits), hidden };
}
