import { statSync } from "node:fs";
import type { Case, Judge, Judgement } from "@errand/checks";
import {
  type Assurance,
  assuranceOf,
  describeEmptiness,
  groundedFields,
  isBuiltInPolicy,
  isReview,
  isWorkbook,
  type Output,
  type ResolvedTask,
  type Rows,
  reviewsOf,
  UsageError,
  type ValueSource,
} from "@errand/protocol";
import { type LoadedTask, readFileOrText, readPipeline, readSheets, type TaskFlags } from "@errand/task";
import { storeProblems } from "@errand/validator/store/rows";
import type { App } from "./app.ts";
import { caseOf, loadTask, openJudge, WARNINGS_MAX } from "./load.ts";
import { requireSources } from "./result.ts";
import { absoluteInput } from "./run-inputs.ts";
import { inStage, stageFlags } from "./stages.ts";

const SKIPPED = {
  rubric: "The `rubric` check was skipped: only a run pays a model to judge an output.",
  person: "The `person` check was skipped: only a run asks a person to review an output.",
};

/** A task that is sound, with its warnings, and the verdict on an output if one was named. */
export interface CheckReport {
  task: LoadedTask;
  output?: {
    passed: boolean;
    records: number | null;
    problems: string[];
    assurance?: Assurance;
    sources?: ValueSource[];
  };
  /** How the task could be made stronger. */
  advice?: string;
}

/** What `errand check --json` prints and the library's `check` gives. */
export function verdictOf({ task: { job, warnings }, output, advice }: CheckReport): CheckVerdict {
  if (!output) return { ok: true, task: job.name, warnings, advice };
  const { passed, records, problems, assurance } = output;
  return { ok: passed, task: job.name, warnings, records, problems, assurance };
}

type CheckVerdict = { ok: boolean; task: string; warnings: string[]; advice?: string } & Partial<
  Pick<NonNullable<CheckReport["output"]>, "records" | "problems" | "assurance">
>;

/** Checks a task and, if `file` is given, that file or patch against it. This needs no model, key or bus. */
export async function checkTask(
  app: App,
  path: string,
  flags: TaskFlags & { sources?: boolean },
  file?: string,
): Promise<CheckReport> {
  await using judge = openJudge();
  const task = await loadTask(app, path, flags, judge);
  const { output, rows } = task.job;
  const warn = (warning: string): void => {
    task.warnings.push(warning);
    app.warn(warning);
  };
  // Without a config at hand, the host-guard's may have the tools and policies.
  const loaded = app.remote || !namesHostCode(task.job) ? undefined : await app.loadConfig();
  if (loaded) {
    const { blame, checkHostCode } = await import("./prepare.ts");
    await blame(task, loaded, async () => checkHostCode(task.job, loaded.config));
  }
  const reviews = [...new Set(reviewsOf(output).map(({ kind }) => kind))];
  for (const kind of reviews) warn(SKIPPED[kind]);
  if (file === undefined) {
    if (output) (await idleSelectors(judge, task, output)).forEach(warn);
    if (flags.sources) throw new UsageError("--sources needs an output to trace. Name the file after the task.");
    return { task, advice: output && adviceOn(output) };
  }
  if (!output)
    throw task.source.error([
      { at: ["output"], message: `it is missing, so there is nothing to check ${file} against.` },
    ]);

  if (flags.sources) requireSources(output);
  const candidate = await readCandidate(app, file);
  const { verdict, skipped = [] } = await judgeFile(judge, { ...caseOf(task, output), candidate }, rows);
  if (verdict.kind === "broken") throw new UsageError(verdict.message);
  for (const part of skipped.slice(0, WARNINGS_MAX)) warn(`${file}: ${part}. That was skipped; a run would refuse it.`);
  if (verdict.kind !== "passed") return { task, output: { passed: false, records: null, problems: verdict.problems } };
  describeEmptiness(verdict).forEach(warn);
  const sources = flags.sources ? await judge.sources({ ...caseOf(task, output), candidate }, rows) : undefined;
  const assurance = assuranceOf(
    { ...output, checks: output.checks.filter((check) => !isReview(check)) },
    verdict,
    rows,
  );
  assurance.unproven.push(...reviews.map((kind) => `The \`${kind}\` check was skipped.`));
  return { task, output: { passed: true, records: verdict.records, problems: [], assurance, sources } };
}

/** Checks a pipeline and the task of each of its stages. */
export async function checkPipeline(
  app: App,
  path: string,
  { set, input = [] }: TaskFlags,
): Promise<{ name: string; stages: string[]; warnings: string[] }> {
  const flags = { set, input: input.map((pair) => absoluteInput(pair, app.cwd)) };
  const { name, stages } = await readPipeline(app.resolve(path), flags);
  const warnings = [];
  for (const stage of stages) {
    const { task } = await inStage(stage, () => checkTask(app, stage.path, stageFlags(stage)));
    warnings.push(...task.warnings);
  }
  return { name, stages: stages.map((stage) => stage.name), warnings };
}

async function readCandidate(app: App, path: string): Promise<Case["candidate"]> {
  const real = app.resolve(path);
  if (isWorkbook(path)) return { path, text: "", sheets: await readSheets(real) };
  const content = await readFileOrText(real);
  const executable = (statSync(real).mode & 0o100) !== 0 || undefined;
  return { path, text: typeof content === "string" ? content : "", file: { content, executable } };
}

function adviceOn({ checks }: Output): string | undefined {
  const fields = groundedFields(checks);
  if (fields.length === 0 || checks.some(({ kind }) => kind === "sourced" || kind === "equals")) return undefined;
  return (
    "`grounded` passes a value that is anywhere in the inputs, even in the wrong record. " +
    `\`sourced: [${fields.join(", ")}]\` also catches swapped, cut and missing values.`
  );
}

/** A selector that an empty list satisfies matches nothing. */
async function idleSelectors(judge: Judge, task: LoadedTask, { checks }: Output): Promise<string[]> {
  const warnings = [];
  for (const [index, check] of checks.entries()) {
    if (!("selector" in check) || check.selector === undefined) continue;
    const output: Output = { file: "none.json", checks: [{ kind: "count", selector: check.selector }] };
    const { verdict } = await judge.judge({ ...caseOf(task, output), candidate: { path: output.file, text: "[]" } });
    const message = `${check.selector} matches nothing in the inputs, so no output with a record can pass.`;
    if (verdict.kind === "passed") warnings.push(task.describeOutput({ at: ["checks", index], message }));
  }
  return warnings;
}

const namesHostCode = ({ sources, context }: ResolvedTask): boolean =>
  !!sources?.length || Object.values(context ?? {}).some(({ policy }) => !isBuiltInPolicy(policy));

async function judgeFile(judge: Judge, subject: Case, rows: Rows | undefined): Promise<Judgement> {
  const judgement = await (rows ? judge.judgeRows(subject, rows) : judge.judge({ ...subject, author: "person" }));
  const { store } = subject.output;
  const problems = judgement.verdict.kind === "passed" && store ? storeProblems(store, judgement.records ?? []) : [];
  return problems.length > 0 ? { verdict: { kind: "failed", problems } } : judgement;
}
