import { askGuard, BusError } from "@errand/bus";
import {
  type Candidate,
  type Command,
  type FileRef,
  fetchFile,
  isWorkbook,
  messageOf,
  plainText,
  type QueuedCandidate,
  REUSE_KEY,
  type Verdict,
} from "@errand/protocol";
import { findScript, keepScript } from "./reuse.ts";
import { tallyRound } from "./rounds.ts";
import { Validation, type ValidatorContext } from "./validation.ts";

type Ruling = Pick<Command<"rule">, "verdict" | "script" | "workbook">;

/** Takes a candidate to its verdict, if it still needs one. Every part can be repeated after a crash. */
export async function validate(context: ValidatorContext, item: QueuedCandidate): Promise<Verdict | undefined> {
  const { run, ...call } = item;
  const ruling = await findRuling(context, item).catch((error: unknown): Ruling => {
    if (error instanceof BusError) throw error;
    return { verdict: { kind: "broken", message: messageOf(error) } };
  });
  if (ruling) await askGuard(context.bus, run, "rule", { ...call, ...ruling });
  return ruling?.verdict;
}

/**
 * Judges the candidate, has the guard record that it is being saved, and then saves it and reads it back. A cancel
 * after that record is too late.
 */
async function findRuling(context: ValidatorContext, { run, ...call }: QueuedCandidate): Promise<Ruling | undefined> {
  const subject = await askGuard(context.bus, run, "examine", call);
  if (subject === "halt") return undefined;
  const validation = new Validation(context, run, subject);
  const { candidate, committing, output, rows } = subject;
  if (!candidate) return rows ? tallyRound(validation, rows, call.key) : reuse(validation, call);
  if (committing && output.changes) return { verdict: { kind: "passed", records: null } };

  // A workbook that the validator has joined is judged by its text, which is its records.
  const draft: FileRef = (rows && candidate.file.text) || candidate.file;
  if (draft.binary && isWorkbook(output.file)) {
    const problem = `${candidate.path} is not text. Write the records as a JSON list, and the host makes the workbook.`;
    return { verdict: { kind: "failed", problems: [problem] } };
  }

  // Fetching a blob checks its hash, so this is the read-back of the output file itself.
  const file = await fetchFile(validation.files, draft);
  const text = plainText(file.content) ?? "";
  const { verdict, records } = await validation.judge(candidate.path, text, file);
  if (verdict.kind !== "passed" || candidate.mode === "check") return { verdict };
  const workbook = await validation.makeWorkbook(records);
  if ((await askGuard(context.bus, run, "commit", call)) === "halt") return undefined;
  const saved = await validation.save(candidate.file, verdict, records);
  const keeps = saved.kind === "passed" && subject.reuse && call.key !== REUSE_KEY;
  return {
    verdict: saved,
    workbook,
    script: keeps ? { problem: await keepScript(validation, candidate, text, records) } : undefined,
  };
}

async function reuse(validation: Validation, call: Command<"examine">): Promise<Ruling | undefined> {
  const { context, run, files, subject } = validation;
  const finding = await findScript(validation);
  if ("tried" in finding) {
    await askGuard(context.bus, run, "miss", finding);
    return undefined;
  }
  const { script, text, verdict, records, blanks } = finding;
  if (verdict.kind !== "passed") return { verdict };
  const candidate: Candidate = { mode: "submit", path: subject.output.file, file: await files.put(text) };
  // The read-back.
  await files.get(candidate.file);
  const workbook = await validation.makeWorkbook(records);
  if ((await askGuard(context.bus, run, "commit", { ...call, found: { script, candidate, blanks } })) === "halt")
    return undefined;
  return { verdict: await validation.save(candidate.file, verdict, records), workbook };
}
