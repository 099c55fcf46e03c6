import { isHidden, type Output } from "@errand/protocol";
import { checkCount } from "./checks/count.ts";
import { checkUnique } from "./checks/unique.ts";
import { Problems, place, Unreadable } from "./problems.ts";
import { absenceProblem, fieldOf } from "./records/fields.ts";
import { formatOf, type TextFile } from "./records/format.ts";
import { type Guide, guideFor } from "./records/guide.ts";
import { type Content, read } from "./records/read.ts";
import { taskFaults } from "./review.ts";

interface Job {
  output: Output;
  candidate: TextFile;
  inputs: TextFile[];
}

/** Reads a candidate and runs the schema and the visible checks. Throws where the task is at fault. */
export async function examine({ output, candidate, inputs }: Job): Promise<Content | { problems: string[] }> {
  const guide = await guideFor(output);
  const [fault] = taskFaults(output);
  if (fault) throw new Error(fault.message);

  const problems = new Problems();
  const content = await readCandidate(candidate, output, guide, problems);
  if (content) {
    // Nothing else may be there to notice, and a schema that wants it so can say so.
    const isBlank = formatOf(output.file) === "text" && output.schema === undefined && !candidate.text.trim();
    if (isBlank && !output.checks.some(isHidden)) problems.add(`${candidate.path} is empty.`);
    guide.schema?.check(content, guide.eachRecord, problems);
    await checkRecords(content.records, output, inputs, problems);
  }
  return content && problems.empty ? content : { problems: problems.lines() };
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
  { checks, store, schema }: Output,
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
  for (const check of checks) {
    if (check.kind === "count") await checkCount(records.length, check, inputs, problems);
    if (check.kind === "unique") checkUnique(records, check.fields, problems);
  }
  const grounded = new Set(checks.flatMap((check) => (check.kind === "grounded" ? check.fields : [])));
  if (schema === undefined) checkSubstance(records, [...grounded], problems);
  if (grounded.size > 0 && records.length > 0) {
    const { checkGrounded } = await import("./grounding/grounded.ts");
    checkGrounded(records, [...grounded], inputs, problems);
  }
}

/** With no schema to require any field, records with nothing in them to ground would do to make up a count. */
function checkSubstance(records: unknown[], fields: string[], problems: Problems): void {
  if (fields.length < 2) return;
  for (const [index, record] of records.entries()) {
    if (fields.some((field) => fieldOf(record, field) !== undefined)) continue;
    problems.add(
      "substance",
      () => `${place(index)}: it has none of ${fields.join(", ")}. Use those names, or remove it.`,
    );
  }
}
