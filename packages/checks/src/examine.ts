import { type Emptiness, isHidden, type Output } from "@errand/protocol";
import { checkCount } from "./checks/count.ts";
import { checkUnique } from "./checks/unique.ts";
import { checkGroundable, emptinessOf } from "./emptiness.ts";
import { Problems, Unreadable } from "./problems.ts";
import { absenceProblem } from "./records/fields.ts";
import { formatOf, type TextFile } from "./records/format.ts";
import { type Guide, guideFor } from "./records/guide.ts";
import { type Content, read } from "./records/read.ts";
import { taskFaults } from "./review.ts";

interface ExamineJob {
  output: Output;
  candidate: TextFile;
  inputs: TextFile[];
  author: Author;
}

/** Only a person's file may hold what the checks cannot see, such as a title above a table's header. */
export type Author = "model" | "person";

export type Examined = Content & { emptiness: Emptiness };

/** Reads a candidate and runs the schema and the visible checks. Throws where the task is at fault. */
export async function examine({
  output,
  candidate,
  inputs,
  author,
}: ExamineJob): Promise<Examined | { problems: string[] }> {
  const guide = await guideFor(output);
  const [fault] = taskFaults(output);
  if (fault) throw new Error(fault.message);

  const problems = new Problems();
  const content = await readCandidate(candidate, output, guide, problems);
  if (!content) return { problems: problems.lines() };
  // Nothing else may be there to notice, and a schema that wants it so can say so.
  const isBlank = formatOf(output.file) === "text" && output.schema === undefined && !candidate.text.trim();
  if (isBlank && !output.checks.some(isHidden)) problems.add(`${candidate.path} is empty.`);
  const isParsedForChecks = guide.checksRecords || guide.schema || output.checks.some(({ kind }) => kind === "script");
  const skipped = isParsedForChecks ? content.skipped : [];
  for (const part of author === "model" ? skipped : []) {
    problems.add("skipped", () => `${candidate.path}: ${part}. No check can see that, so remove it.`);
  }
  guide.schema?.check(content, guide.eachRecord, problems);
  await checkRecords(content.records, output, guide, inputs, problems);
  if (!problems.empty) return { problems: problems.lines() };
  return { ...content, skipped, emptiness: emptinessOf(content, output, guide) };
}

/** Reads an output that has passed already, as it was read then. */
export async function reread({ output, candidate }: Pick<ExamineJob, "output" | "candidate">): Promise<Examined> {
  const guide = await guideFor(output);
  const content = await read(candidate.text, formatOf(output.file), guide);
  return { ...content, skipped: [], emptiness: emptinessOf(content, output, guide) };
}

async function readCandidate(
  { path, text }: TextFile,
  output: Output,
  guide: Guide,
  problems: Problems,
): Promise<Content | undefined> {
  try {
    return await read(text, formatOf(output.file), guide);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    problems.add(`${path}: ${error.message}`);
    return undefined;
  }
}

async function checkRecords(
  records: unknown[] | undefined,
  { checks, store }: Output,
  guide: Guide,
  inputs: TextFile[],
  problems: Problems,
): Promise<void> {
  if (!records) {
    const needed = store || checks.some(({ kind }) => kind === "count" || kind === "unique" || kind === "grounded");
    if (needed) problems.add("The output holds no records. Write a list of objects.");
    return;
  }
  const named = checks.flatMap((check) => ("fields" in check ? check.fields : []));
  for (const field of new Set(named)) {
    const problem = absenceProblem(records, field);
    if (problem) problems.add(problem);
  }
  const grounded = [...new Set(checks.flatMap((check) => (check.kind === "grounded" ? check.fields : [])))];
  const grounding =
    grounded.length > 0
      ? new (await import("./grounding/grounded.ts")).Grounding(records, grounded, inputs)
      : undefined;
  const identify = (value: unknown, field: string): unknown =>
    grounded.includes(field) ? grounding?.identify(value) : value;
  for (const check of checks) {
    if (check.kind === "count") await checkCount(records.length, check, inputs, problems);
    if (check.kind === "unique") checkUnique(records, check.fields, identify, problems);
  }
  if (store && !checks.some((check) => check.kind === "unique" && `${check.fields}` === `${store.key}`)) {
    checkUnique(records, store.key, identify, problems);
  }
  if (!grounding) return;
  checkGroundable(records, grounded, guide, problems);
  grounding.report(problems);
}
