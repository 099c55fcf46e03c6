import { type Case, Judge, misspeltFields, unknownKeywords } from "@errand/checks";
import {
  type Check,
  filesOf,
  groundedFields,
  isBuiltInPolicy,
  isHidden,
  JsonSchema,
  type Output,
  PUBLIC_ROLES,
  type Recording,
  Task,
} from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { LoadedTask, type TaskFlags } from "@errand/task";
import type { App } from "./app.ts";
import { pageFetcher, replaying } from "./pages.ts";
import { withRunInputs } from "./run-inputs.ts";

export const WARNINGS_MAX = 10;

/** A judge in this process, for tasks and outputs that no validator sees. It starts its threads on first use. */
export function openJudge(): Judge & AsyncDisposable {
  const sandbox = new Sandbox({ lazy: true });
  const judge = new Judge(sandbox);
  return Object.assign(judge, {
    [Symbol.asyncDispose]: async () => void (await Promise.all([judge.close(), sandbox.close()])),
  });
}

/** A `recording` stands in for the web and for OCR, where it has an input's page or text. */
export type LoadFlags = TaskFlags & { recording?: Recording };

/** Loads a task, and refuses one whose schema or checks could never judge an output. */
export async function loadTask(app: App, path: string, flags: LoadFlags, judge: Judge): Promise<LoadedTask> {
  const fetchPage = replaying(flags.recording, flags.fetchPage ?? pageFetcher(app));
  const task = await LoadedTask.load(path, {
    ...(await withRunInputs(app, flags)),
    cwd: app.cwd,
    fetchPage,
    scans: flags.recording?.scans,
  });
  for (const problem of unknownKeywords(task.job.output?.schema, ["schema"]).take(WARNINGS_MAX))
    task.warnings.push(task.describeOutput(problem));
  for (const problem of task.job.output ? misspeltFields(task.job.output).take(WARNINGS_MAX) : [])
    task.warnings.push(task.describeOutput(problem));
  const weakness = task.job.reuse !== undefined && weaknessOf(task.job.output?.checks);
  if (weakness) task.warnings.push(task.source.describe({ at: ["reuse"], message: weakness }));
  for (const warning of task.warnings) app.warn(warning);
  const setting = { elsewhere: app.remote !== undefined, fetches: task.job.web !== undefined };
  const problems = task.job.output ? await judge.review(caseOf(task, task.job.output), setting) : [];
  if (problems.length > 0) throw task.outputError(problems);
  await checkStateSchemas(task, judge);
  return task;
}

/** Checks the state's schema under any built-in policy, since a run can be resumed under `state`. */
async function checkStateSchemas(task: LoadedTask, judge: Judge): Promise<void> {
  for (const role of PUBLIC_ROLES) {
    const setting = task.job.context?.[role];
    const { data: schema } = JsonSchema.safeParse(setting?.options.schema);
    if (!setting || !isBuiltInPolicy(setting.policy) || schema === undefined) continue;
    const faults = await judge.review(caseOf(task, { file: "state.json", schema, checks: [] }));
    if (faults.length === 0) continue;
    const at = ["context", ...(task.source.parse(Task).context?.[role]?.options ? [role] : []), "options", "schema"];
    throw task.source.error(faults.map(({ message }) => ({ at, message })));
  }
}

/** What a saved script could get wrong on a changed page, and still pass. */
function weaknessOf(checks: Check[] = []): string | undefined {
  if (checks.some((check) => isHidden(check) || (check.kind === "sourced" && check.complete !== false)))
    return undefined;
  const gaps = [
    !checks.some(
      (check) => check.kind === "count" && (check.selector !== undefined || (check.min ?? 0) === check.max),
    ) && ["misses records", "`count` with a `selector`"],
    groundedFields(checks).length === 0 && ["gives values that are not in the input", "`grounded`"],
  ].filter((gap) => gap !== false);
  if (gaps.length === 0) return undefined;
  return (
    `the checks are too weak to notice a saved script that has gone stale and ${gaps.map(([fault]) => fault).join(" or ")}. ` +
    `Add ${gaps.map(([, fix]) => fix).join(" and ")}, or use \`sourced\`, which does both.`
  );
}

export function caseOf({ job, files, mounts, hidden }: LoadedTask, output: Output): Omit<Case, "candidate"> {
  return { output, inputs: filesOf(job.inputs, files, mounts), hidden: (ref) => hidden.get(ref) };
}
