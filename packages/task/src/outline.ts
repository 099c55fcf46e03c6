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
  /** The models that it names for its judges and its summaries. */
  models: string[];
}

export async function outlineTask(path: string): Promise<TaskOutline> {
  const task = (await Source.read(path)).parse(Task);
  const folder = dirname(path);
  const hidden = (task.output?.checks ?? []).flatMap(({ equals, script = equals, command }) =>
    command ? path : script ? resolveIn(folder, script) : [],
  );
  const { context, output } = task;
  const users = [context, context?.parent, context?.worker, ...(output?.checks ?? []).map(({ rubric }) => rubric)];
  const models = users.flatMap((user) => (typeof user === "object" && "model" in user && user.model) || []);
  const limits = withLimits(DEFAULT_LIMITS, task.limits);
  return { path, name: task.name ?? basename(folder), task, limits, hidden, models };
}
