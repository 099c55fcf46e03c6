import { resolve } from "node:path";
import { type Case, Judge, type Judgement, unknownKeywords } from "@errand/checks";
import { LoadedTask, loadConfig, readText, type TaskFlags } from "@errand/client";
import {
  AGENT_ROLES,
  type Check,
  count,
  describeEmptiness,
  type FileRef,
  filesOf,
  isBuiltInPolicy,
  isHidden,
  type Job,
  JsonSchema,
  type Output,
  Task,
  UsageError,
} from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { storeProblems } from "@errand/validator";
import { remoteAddress } from "../session.ts";
import { blame, checkHostCode } from "../starting.ts";
import { inert, oneLine, paint, print, printJson, warn } from "../view/terminal.ts";

const WARNINGS_MAX = 10;

/** `errand check`: the task and, if one is named, a file or a patch against it. No model, key or bus. */
export async function check(
  path: string,
  file: string | undefined,
  flags: TaskFlags & { json?: boolean; config?: string },
): Promise<number> {
  await using bench = openBench();
  const task = await loadSoundTask(path, flags, bench.judge);
  const { name, inputs, output } = task.job;
  // Without a config at hand, the host-guard's may have them.
  const loaded = remoteAddress() || !namesHostCode(task.job) ? undefined : await loadConfig(flags.config);
  if (loaded) await blame(task, loaded, async () => checkHostCode(task.job, loaded.config));
  if (file === undefined) {
    for (const warning of output ? await idleSelectors(bench.judge, task, output) : []) {
      task.warnings.push(warning);
      warn(warning);
    }
    const facts = [count(inputs.length, "input"), output ? count(output.checks.length, "check") : "no output to check"];
    if (flags.json) printJson({ ok: true, task: name, warnings: task.warnings });
    else print(`The task ${oneLine(name)} is ${paint("green", "sound")}: ${facts.join(", ")}.`);
    return 0;
  }
  if (!output)
    throw task.source.error([
      { at: ["output"], message: `it is missing, so there is nothing to check ${file} against.` },
    ]);

  const { verdict, skipped = [] } = await judgeFile(bench.judge, caseOf(task, output), file);
  if (verdict.kind === "broken") throw new UsageError(verdict.message);
  const [records, problems] = verdict.kind === "passed" ? [verdict.records, []] : [null, verdict.problems];
  const ok = verdict.kind === "passed";
  const unchecked = skipped
    .slice(0, WARNINGS_MAX)
    .map((part) => `${file}: ${part}. That was skipped; a run would refuse it.`);
  for (const warning of [...unchecked, ...(ok ? describeEmptiness(verdict) : [])]) {
    task.warnings.push(warning);
    warn(warning);
  }
  if (flags.json) printJson({ ok, task: name, warnings: task.warnings, records, problems });
  else if (ok)
    print(
      `${oneLine(file)} ${paint("green", "passes")}${records === null ? "" : `, with ${count(records, "record")}`}.`,
    );
  else
    print(
      [`${oneLine(file)} ${paint("red", "fails")}:`, ...problems.map((problem) => `  ${inert(problem)}`)].join("\n"),
    );
  return ok ? 0 : 1;
}

/** A selector that an empty list satisfies matches nothing. */
async function idleSelectors(judge: Judge, task: LoadedTask, { checks }: Output): Promise<string[]> {
  const warnings = [];
  for (const [index, check] of checks.entries()) {
    if (check.kind !== "count" || check.selector === undefined) continue;
    const output: Output = { file: "none.json", checks: [{ kind: "count", selector: check.selector }] };
    const { verdict } = await judge.judge({ ...caseOf(task, output), candidate: { path: output.file, text: "[]" } });
    const message = `${check.selector} matches nothing in the inputs, so no output with a record can pass.`;
    if (verdict.kind === "passed") warnings.push(task.describeOutput({ at: ["checks", index], message }));
  }
  return warnings;
}

const namesHostCode = ({ sources, context }: Job): boolean =>
  !!sources?.length || Object.values(context ?? {}).some(({ policy }) => !isBuiltInPolicy(policy));

export function openBench(): { judge: Judge } & AsyncDisposable {
  const sandbox = new Sandbox({ lazy: true });
  const judge = new Judge(sandbox);
  return { judge, [Symbol.asyncDispose]: async () => void (await Promise.all([judge.close(), sandbox.close()])) };
}

/** Loads a task, and refuses one whose schema or checks could never judge an output. */
export async function loadSoundTask(path: string, flags: TaskFlags, judge: Judge): Promise<LoadedTask> {
  const task = await LoadedTask.load(path, flags);
  for (const problem of unknownKeywords(task.job.output?.schema, ["schema"]).take(WARNINGS_MAX))
    task.warnings.push(task.describeOutput(problem));
  const weakness = task.job.reuse !== undefined && weaknessOf(task.job.output?.checks);
  if (weakness) task.warnings.push(task.source.describe({ at: ["reuse"], message: weakness }));
  for (const warning of task.warnings) warn(warning);
  const elsewhere = remoteAddress() !== undefined;
  const problems = task.job.output ? await judge.review(caseOf(task, task.job.output), { elsewhere }) : [];
  if (problems.length > 0) throw task.outputError(problems);
  await checkStateSchemas(task, judge);
  return task;
}

/** Any built-in policy's, since a run can be resumed under `state`. */
async function checkStateSchemas(task: LoadedTask, judge: Judge): Promise<void> {
  for (const role of AGENT_ROLES) {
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
  if (checks.some(isHidden)) return undefined;
  const gaps = [
    !checks.some(
      (check) => check.kind === "count" && (check.selector !== undefined || (check.min ?? 0) === check.max),
    ) && ["misses records", "`count` with a `selector`"],
    !checks.some(({ kind }) => kind === "grounded") && ["gives values that are not in the input", "`grounded`"],
  ].filter((gap) => gap !== false);
  if (gaps.length === 0) return undefined;
  return (
    `the checks are too weak to notice a saved script that has gone stale and ${gaps.map(([fault]) => fault).join(" or ")}. ` +
    `Add ${gaps.map(([, fix]) => fix).join(" and ")}, or a \`script\` check.`
  );
}

function caseOf({ job, files, hidden }: LoadedTask, output: Output): Omit<Case, "candidate"> {
  const from =
    (texts: Map<string, string>) =>
    async ({ hash }: FileRef): Promise<string> =>
      texts.get(hash) ?? "";
  return { output, inputs: filesOf(job.inputs, from(files)), hidden: from(hidden) };
}

async function judgeFile(judge: Judge, subject: Omit<Case, "candidate">, path: string): Promise<Judgement> {
  const candidate = { path, text: await readText(resolve(path)) };
  const judgement = await judge.judge({ ...subject, candidate, author: "person" });
  const { store } = subject.output;
  const problems = judgement.verdict.kind === "passed" && store ? storeProblems(store, judgement.records ?? []) : [];
  return problems.length > 0 ? { verdict: { kind: "failed", problems } } : judgement;
}
