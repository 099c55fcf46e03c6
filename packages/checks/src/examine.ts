import {
  type Findings,
  groundedFields,
  isHidden,
  isRecognised,
  isWorkbook,
  type Output,
  type Rows,
  readsSources,
  type ValueSource,
} from "@errand/protocol";
import { checkCount } from "./checks/count.ts";
import { checkUnique } from "./checks/unique.ts";
import { checkGroundable, emptinessOf } from "./emptiness.ts";
import type { Evidence } from "./evidence.ts";
import { FIELDS_LISTED_MAX } from "./limits.ts";
import { Problems, Unreadable } from "./problems.ts";
import { absenceProblem, fieldNames } from "./records/fields.ts";
import { type RecordFile, recordFormatOf, type TextFile } from "./records/format.ts";
import { type Guide, guideFor } from "./records/guide.ts";
import { type Content, readFile } from "./records/read.ts";
import { sheetProblems } from "./records/write.ts";
import { taskFaults } from "./review.ts";
import { type SourceTexts, sourceFiles, type ToolUse, withPages } from "./tool-results.ts";

interface ExamineJob {
  output: Output;
  candidate: RecordFile;
  /** Absent if no check needs them. */
  inputs?: TextFile[];
  toolUses: ToolUse[];
  author: Author;
}

/** Only a person's file may hold what the checks cannot see, such as a title above a table's header. */
export type Author = "model" | "person";

export type Examined = Content & { findings: Findings };

/** Reads a candidate and runs the schema and the visible checks. Throws where the task is at fault. */
export async function examine({
  output,
  candidate,
  inputs = [],
  toolUses,
  author,
}: ExamineJob): Promise<Examined | { problems: string[] }> {
  const guide = await guideFor(output);
  const [fault] = taskFaults(output);
  if (fault) throw new Error(fault.message);

  const problems = new Problems();
  const content = await readCandidate(candidate, output, guide, problems);
  if (!content) return { problems: problems.lines() };
  // Nothing else may be there to notice, and a schema that wants it so can say so.
  const isBlank = recordFormatOf(output.file) === "text" && output.schema === undefined && !candidate.text.trim();
  if (isBlank && !output.checks.some(isHidden)) problems.add(`${candidate.path} is empty.`);
  const isParsedForChecks =
    isWorkbook(output.file) ||
    guide.checksRecords ||
    guide.schema ||
    output.checks.some(({ kind }) => kind === "script");
  const skipped = isParsedForChecks ? content.skipped : [];
  for (const part of author === "model" ? skipped : []) {
    problems.add("skipped", () => `${candidate.path}: ${part}. No check can see that, so remove it.`);
  }
  for (const problem of isWorkbook(output.file) ? sheetProblems(content.records ?? []) : [])
    problems.add("sheet", () => problem);
  guide.schema?.check(content, guide.eachRecord, problems);
  const evidence = await gatherEvidence(content, output, { inputs, toolUses });
  await checkRecords(evidence, content.records, output, guide, withPages({ inputs, toolUses }), problems);
  for (const check of output.checks) {
    if (check.kind !== "cited") continue;
    (await import("./citations/cited.ts")).checkCited(candidate.text, check, { inputs, toolUses }, problems);
  }
  if (!problems.empty) return { problems: problems.lines() };
  return {
    ...content,
    skipped,
    findings: findingsOf(content, output, guide, evidence, withPages({ inputs, toolUses })),
  };
}

/** Reads an output that has passed already, as it was read then. Without `inputs`, its findings leave out what those show. */
export async function reread({
  output,
  candidate,
  inputs,
  toolUses = [],
}: Pick<ExamineJob, "output" | "candidate"> & Partial<ExamineJob>): Promise<Examined> {
  const guide = await guideFor(output);
  const content = await readFile(candidate, recordFormatOf(output.file), guide);
  const evidence = inputs && (await gatherEvidence(content, output, { inputs, toolUses }));
  return {
    ...content,
    skipped: [],
    findings: findingsOf(content, output, guide, evidence, withPages({ inputs: inputs ?? [], toolUses })),
  };
}

/** Where each value of the grounded and sourced fields stands in the inputs. */
export async function sources({
  output,
  candidate,
  rows,
  ...texts
}: Omit<Required<ExamineJob>, "author"> & { rows?: Rows }): Promise<ValueSource[]> {
  const { records = [] } = await reread({ output, candidate });
  if (rows) return (await import("./rows/sources.ts")).findRowSources(records, output, rows, texts.inputs);
  const sourced = output.checks.filter((check) => check.kind === "sourced");
  const fields = groundedFields(output.checks).filter((field) => !groundedFields(sourced).includes(field));
  const checks = fields.length > 0 ? [...sourced, { kind: "sourced" as const, fields }] : sourced;
  return (await import("./sourcing/sources.ts")).findSources(records, checks, sourceFiles(texts));
}

async function gatherEvidence(
  { records }: Content,
  { checks }: Output,
  texts: SourceTexts,
): Promise<Evidence | undefined> {
  const fields = groundedFields(checks);
  if (!records || fields.length === 0) return undefined;
  return (await import("./evidence.ts")).Evidence.gather(records, fields, checks, texts);
}

function findingsOf(
  content: Content,
  output: Output,
  guide: Guide,
  evidence: Evidence | undefined,
  inputs: TextFile[] = [],
): Findings {
  const scannedFiles = inputs.flatMap(({ path, text, isDocument }) => (isDocument && isRecognised(text) ? [path] : []));
  const grounded = groundedFields(output.checks);
  const isCovered = (name: string): boolean => grounded.some((field) => field === name || field.startsWith(`${name}.`));
  const uncheckedFields = [...fieldNames(content.records ?? [])]
    .filter((name) => !isCovered(name))
    .slice(0, FIELDS_LISTED_MAX);
  return {
    ...emptinessOf(content, output, guide),
    ...evidence?.coverage,
    ...(scannedFiles.length > 0 && output.checks.some(readsSources) && { scannedFiles }),
    ...(evidence && uncheckedFields.length > 0 && { uncheckedFields }),
  };
}

async function readCandidate(
  candidate: RecordFile,
  output: Output,
  guide: Guide,
  problems: Problems,
): Promise<Content | undefined> {
  try {
    return await readFile(candidate, recordFormatOf(output.file), guide);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    problems.add(`${candidate.path}: ${error.message}`);
    return undefined;
  }
}

async function checkRecords(
  evidence: Evidence | undefined,
  records: unknown[] | undefined,
  { checks, store }: Output,
  guide: Guide,
  inputs: TextFile[],
  problems: Problems,
): Promise<void> {
  if (!records) {
    const needed = store || checks.some(({ kind }) => ["count", "unique", "grounded", "sourced"].includes(kind));
    if (needed) problems.add("The output holds no records. Write a list of objects.");
    return;
  }
  const named = checks.flatMap((check) => ("fields" in check ? check.fields : []));
  for (const field of new Set(named)) {
    const problem = absenceProblem(records, field);
    if (problem) problems.add(problem);
  }
  const grounded = groundedFields(checks);
  const identify = (value: unknown, field: string): unknown =>
    grounded.includes(field) ? evidence?.grounding.identify(value) : value;
  for (const check of checks) {
    if (check.kind === "count") await checkCount(records.length, check, inputs, problems);
    if (check.kind === "unique") checkUnique(records, check.fields, identify, problems);
  }
  if (store && !checks.some((check) => check.kind === "unique" && `${check.fields}` === `${store.key}`)) {
    checkUnique(records, store.key, identify, problems);
  }
  if (!evidence) return;
  const kinds = checks.map(({ kind }) => kind);
  if (records.length === 0 && kinds.includes("sourced") && !kinds.includes("count")) {
    problems.add("The output has no records, and the task has no `count` that allows that.");
  }
  checkGroundable(records, grounded, guide, problems);
  evidence.report(problems);
}
