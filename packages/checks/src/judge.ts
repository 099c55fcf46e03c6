import {
  digest,
  type FileData,
  type FileRef,
  type Files,
  groundedFields,
  hasBinaryName,
  isHidden,
  isWorkbook,
  type Output,
  type PageLayout,
  plainText,
  type Rows,
  readsSources,
  type ValueSource,
  type Verdict,
} from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import { Admission } from "./admission.ts";
import { applyChanges, type Changed, changesFaults, forScript, withChanges } from "./changes.ts";
import { cwdProblem, runCommand, startProblem } from "./checks/command.ts";
import { loadProblem, runScript } from "./checks/script.ts";
import type { Author, Examined } from "./examine.ts";
import { readAll, readPacked, readToolUses, sizeOf, type ToolCalls } from "./inputs.ts";
import { DEADLINE_MS, DEADLINE_MS_PER_MB, DEADLINE_MS_PER_ROW, FILE_BYTES_MAX, INPUT_BYTES_MAX, MB } from "./limits.ts";
import { type Fault, Problems } from "./problems.ts";
import { hasHtmlName, type RecordFile, recordFormatOf, type TextFile } from "./records/format.ts";
import { writeRecords } from "./records/write.ts";
import type { TableJob } from "./rows/jobs.ts";
import { type RowsCase, readRoundsJob, readTableJob } from "./rows/reading.ts";
import type { Jobs } from "./thread.ts";
import { type Done, type Job, Threads } from "./threads.ts";

export interface Case {
  /** The checks to run. The caller removes the hidden ones for a free `check`. */
  output: Output;
  /**
   * `text` is already decoded. Its format is that of `output.file`; with `output.changes` it is a patch. `file` is the
   * output as it would be saved, which by default is that text.
   */
  candidate: RecordFile & { file?: FileData };
  /** For a table that the host joined: its records as JSON, which the checks take in place of reading them back. */
  records?: string;
  /** The original inputs, read only if a check needs them. */
  inputs: Files;
  /** The calls that the run has made to the user's tools, whose results are sources beside the inputs. */
  tools?: ToolCalls;
  /** The text of an `equals` or `script` file, or of a `command`. */
  hidden(ref: FileRef): Promise<string>;
  /** The default is "model". */
  author?: Author;
}

export interface Judgement {
  verdict: Verdict;
  records?: unknown[];
  /** Describes each part of a person's file that no check saw. */
  skipped?: string[];
  /** A `script` check broke, and it may have been this output that broke it. */
  byOutput?: boolean;
}

const TOO_LARGE = `is larger than ${FILE_BYTES_MAX / MB} MB, the most that is checked. Split the task.`;
const INPUTS_TOO_LARGE = `The inputs are larger than ${INPUT_BYTES_MAX / MB} MB, the most that a check reads. Split the task.`;

export class Judge {
  readonly #sandbox: Pick<Sandbox, "call" | "command">;
  readonly #deadlineMs: number;
  readonly #threads = new Threads();
  readonly #admission = new Admission();

  /** `deadlineMs` is the time allowed for small files; it grows with their size. */
  constructor(sandbox: Pick<Sandbox, "call" | "command">, { deadlineMs = DEADLINE_MS } = {}) {
    this.#sandbox = sandbox;
    this.#deadlineMs = deadlineMs;
  }

  /** `records`, typed as the schema says, come with a pass. Rejects only if `inputs.read` or `hidden` does. */
  async judge(subject: Case): Promise<Judgement> {
    const { output, author = "model" } = subject;
    const { file = { content: subject.candidate.text }, ...candidate } = subject.candidate;
    if (Buffer.byteLength(file.content) > FILE_BYTES_MAX) return failed([`The output ${TOO_LARGE}`]);
    if (output.checks.some(readsInputs) && tooLarge(subject.inputs, subject.tools)) return broken(INPUTS_TOO_LARGE);
    if (output.changes) return this.#judgeChanges(subject, file);
    if (plainText(file.content) === undefined) return this.#judgeBytes(subject, file);
    if (hasBinaryName(output.file))
      return failed([`${candidate.path} is text, which ${output.file} cannot be. Make the file itself, with code.`]);

    const needed = output.checks.some((check) => readsInputs(check) && !isHidden(check));
    const job = { ...recordsIn(subject), author };
    const examined = await this.#runOver("examine", job, needed ? subject.inputs : undefined, subject.tools);
    if ("error" in examined) return broken(examined.error);
    if ("problems" in examined.value) return failed(examined.value.problems);

    const { value, records = [] } = examined.value;
    const isRun = output.checks.some(({ kind }) => kind === "command");
    const saved =
      isRun && (isWorkbook(output.file) || candidate.sheets) ? { content: await fileOf(records, output) } : file;
    const objection =
      (await this.#runHidden(subject, value)) ?? (await this.#runCommands(subject, new Map([[output.file, saved]])));
    return objection ?? passed(examined.value);
  }

  /** The judgement of an output that has passed before. No check runs again, so later and stricter rules cannot refuse it. */
  async reread(subject: Pick<Case, "output" | "candidate"> & Partial<Case>): Promise<Judgement> {
    const inputs = groundedFields(subject.output.checks).length > 0 ? subject.inputs : undefined;
    const content = await this.#runOver("reread", recordsIn(subject), inputs, subject.tools);
    return "error" in content ? broken(content.error) : passed(content.value);
  }

  /** Where each grounded or sourced value of an output that has passed stands in the inputs. */
  async sources({ output, candidate, inputs, tools }: Omit<Case, "hidden">, rows?: Rows): Promise<ValueSource[]> {
    const found = await this.#runOver("sources", { output, candidate, rows }, inputs, tools);
    if ("error" in found) throw new Error(found.error);
    return found.value;
  }

  /** Works on the rounds of a task with `rows`. See rows/jobs.ts for each job. */
  async rows<Name extends "tally" | "partial" | "disagreements">(
    name: Name,
    subject: RowsCase,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const job = await readRoundsJob(subject, name === "tally");
    const done = await this.#runRows(name, job);
    if ("error" in done) throw new Error(done.error);
    return done.value;
  }

  /** Judges a person's table for a task with `rows`. */
  async judgeRows(subject: Case, plan: Rows): Promise<Judgement> {
    const { output, inputs, candidate } = subject;
    const job = await readTableJob(output, plan, inputs, plan.shared ? [...inputs.refs.keys()] : []);
    const verified = await this.#runRows("verify", { ...job, candidate });
    if ("error" in verified) return broken(verified.error);
    const { value } = verified;
    return "problems" in value ? failed(value.problems) : this.judge({ ...subject, records: value.records });
  }

  /** The layout of the page that some records came from, unless the page is too large to tell. */
  async layoutOf(records: unknown[], files: Files): Promise<PageLayout | undefined> {
    if (tooLarge(files)) return undefined;
    const found = await this.#runOver("layout", { records }, files);
    return "error" in found ? undefined : found.value;
  }

  /** How a saved script's records show that their page has another layout than the script's own, if they do. */
  async driftFrom(layout: PageLayout, records: unknown[], files: Files): Promise<string | undefined> {
    if (tooLarge(files)) return undefined;
    const found = await this.#runOver("drift", { layout, records }, files);
    return "error" in found ? found.error : found.value;
  }

  /**
   * Faults in the task itself, found before any spend.
   * @param elsewhere whether another machine will judge it, so that what this one can run says nothing
   * @param fetches whether agents can fetch pages, so that a selector needs no HTML among the inputs
   */
  async review(
    { output, inputs, hidden }: Omit<Case, "candidate">,
    { elsewhere = false, fetches = false } = {},
  ): Promise<Fault[]> {
    const faults = output.changes ? changesFaults(output) : [];
    const answers = new Map<number, TextFile>();
    for (const [index, check] of output.checks.entries()) {
      const fault = (message: string | undefined): unknown =>
        message && faults.push({ at: ["checks", index], message });
      if (readsInputs(check) && tooLarge(inputs)) fault(INPUTS_TOO_LARGE);
      if (check.kind === "script") fault(await loadProblem(this.#sandbox, check.path, await hidden(check.file)));
      if (check.kind === "command") {
        fault(cwdProblem(check, pathsOf(output, inputs)));
        if (!elsewhere) fault(await startProblem(this.#sandbox, await hidden(check.file)));
      }
      if (check.kind !== "equals") continue;
      if (check.file.size > FILE_BYTES_MAX) fault(`${check.path} ${TOO_LARGE}`);
      else if (check.file.binary)
        fault(needsText(output) ? `${check.path} is binary, and the output is text.` : undefined);
      else answers.set(index, { path: check.path, text: await hidden(check.file) });
    }
    if (output.changes) return faults;
    // With no file to read and no selector to try, the review takes less time than starting a thread would.
    if (answers.size === 0 && !output.checks.some(hasSelector))
      return [...(await (await import("./review.ts")).review({ output, answers, pages: [], fetches })), ...faults];
    const pages = !fetches && output.checks.some(hasSelector) ? await possiblePages(inputs) : [];
    const size = lengthOf([...answers.values(), ...pages]);
    const reviewed = await this.#run("review", { output, answers, pages, fetches }, size);
    return [...("error" in reviewed ? [{ at: [], message: reviewed.error }] : reviewed.value), ...faults];
  }

  close(): Promise<void> {
    return this.#threads.close();
  }

  /** Only the hidden checks and the reviews can judge a file that is not text. */
  async #judgeBytes(subject: Case, file: FileData): Promise<Judgement> {
    const { output, candidate } = subject;
    if (needsText(output)) return failed([`${candidate.path} is not UTF-8 text. Write it as that.`]);
    const objection =
      (await this.#runHidden(subject, forScript(file))) ??
      (await this.#runCommands(subject, new Map([[output.file, file]])));
    return objection ?? { verdict: { kind: "passed", records: null } };
  }

  async #judgeChanges(subject: Case, patch: FileData): Promise<{ verdict: Verdict }> {
    const { output, inputs } = subject;
    const [fault] = changesFaults(output);
    if (fault) return broken(fault.message);
    const applied = await applyChanges(output, patch.content, inputs);
    if ("problems" in applied) return failed(applied.problems);
    const { changed } = applied;
    // A hidden check can tell whether there was nothing to do.
    if (changed.size === 0 && !output.checks.some(isHidden)) return failed(["Nothing that may change has changed."]);
    const value = Object.fromEntries(Array.from(changed, ([path, file]) => [path, file && forScript(file)]));
    const objection = (await this.#runHidden(subject, value)) ?? (await this.#runCommands(subject, changed));
    return (
      objection ?? { verdict: { kind: "passed", records: null, ...(changed.size === 0 && { emptyOutput: true }) } }
    );
  }

  /** They come last and end at the first failure, being the slowest checks. Each gets fresh files. */
  async #runCommands({ output, inputs, hidden }: Case, changed: Changed): Promise<{ verdict: Verdict } | undefined> {
    for (const check of output.checks) {
      if (check.kind !== "command") continue;
      const fault = cwdProblem(check, pathsOf(output, inputs));
      if (fault) return broken(fault);
      const outcome = await runCommand(this.#sandbox, check, await hidden(check.file), withChanges(inputs, changed));
      if ("error" in outcome) return broken(outcome.error);
      if (outcome.value.length > 0) return failed(outcome.value);
    }
    return undefined;
  }

  async #runHidden(subject: Case, value: unknown): Promise<Judgement | undefined> {
    const { output } = subject;
    const { file: { content } = { content: subject.candidate.text }, ...candidate } = subject.candidate;
    const problems = new Problems();
    for (const check of output.checks) {
      if (check.kind !== "equals" && check.kind !== "script") continue;
      if (check.file.size > FILE_BYTES_MAX) return broken(`${check.path} ${TOO_LARGE}`);
      if (check.kind === "equals" && (check.file.binary || plainText(content) === undefined)) {
        if (digest(content) !== check.file.hash) problems.add(`${candidate.path} does not have the expected bytes.`);
        continue;
      }
      const file = { path: check.path, text: await subject.hidden(check.file) };
      const outcome =
        check.kind === "script"
          ? await this.#admission.run(sizeOf(subject.inputs) + candidate.text.length, async () =>
              runScript(this.#sandbox, file, value, await readAll(subject.inputs)),
            )
          : await this.#run("compare", { output, candidate, answers: file }, lengthOf([candidate, file]));
      if ("error" in outcome) return { ...broken(outcome.error), ...(check.kind === "script" && { byOutput: true }) };
      for (const line of outcome.value) problems.add(line.replace(/\d+/g, "0"), () => line);
    }
    return problems.empty ? undefined : failed(problems.lines());
  }

  /** Runs a job on the inputs and the tools' results, which are read only once the job has been admitted. */
  #runOver<Name extends "examine" | "reread" | "sources" | "layout" | "drift">(
    name: Name,
    job: Omit<Job<Name>, "inputs" | "toolUses"> & { candidate?: RecordFile },
    files: Files | undefined,
    tools?: ToolCalls,
  ): Done<Name> {
    const size = lengthOf(job.candidate ? [job.candidate] : []) + sizeOf(files, tools);
    return this.#admission.run(size, async () => {
      const texts = { inputs: files && (await readPacked(files)), toolUses: await readToolUses(tools) };
      return this.#threads.run(name, { ...job, ...texts } as Job<Name>, size, this.#deadline(size));
    });
  }

  #runRows<Name extends keyof Jobs>(name: Name, job: Job<Name> & TableJob): Done<Name> {
    const size = job.table.length + lengthOf([...job.files.values()]);
    return this.#run(name, job, size, job.plan.total * DEADLINE_MS_PER_ROW);
  }

  #run<Name extends keyof Jobs>(name: Name, job: Job<Name>, size: number, extraMs = 0): Done<Name> {
    return this.#admission.run(size, () => this.#threads.run(name, job, size, this.#deadline(size) + extraMs));
  }

  #deadline(size: number): number {
    return this.#deadlineMs + Math.round((size / MB) * DEADLINE_MS_PER_MB);
  }
}

type Check = Output["checks"][number];

const passed = ({ records, skipped, findings }: Examined): Judgement => ({
  verdict: { kind: "passed", records: records?.length ?? null, ...findings },
  ...(records && { records }),
  ...(skipped.length > 0 && { skipped }),
});
const recordsIn = ({
  output,
  candidate,
  records,
}: Pick<Case, "output" | "candidate" | "records">): Pick<Case, "output" | "candidate"> =>
  records === undefined
    ? { output, candidate }
    : { output: { ...output, file: "records.json" }, candidate: { path: candidate.path, text: records } };
const failed = (problems: string[]): { verdict: Verdict } => ({ verdict: { kind: "failed", problems } });
const broken = (message: string): { verdict: Verdict } => ({ verdict: { kind: "broken", message } });

/** The output's file as a `command` check finds it, where the candidate is not that file already. */
function fileOf(records: unknown[], { file, schema }: Output): Promise<Uint8Array> {
  const format = recordFormatOf(file);
  return writeRecords(records, format === "text" ? "json" : format, { schema });
}

const needsText = ({ file, schema, checks }: Output): boolean =>
  recordFormatOf(file) !== "text" || schema !== undefined || checks.some(({ kind }) => kind === "cited");
const pathsOf = ({ file }: Output, inputs: Files): string[] => [...inputs.sizes.keys(), file];
const hasSelector = (check: Check): boolean => "selector" in check && check.selector !== undefined;
const readsInputs = (check: Check): boolean => readsSources(check) || check.kind === "script" || hasSelector(check);
const tooLarge = (inputs: Files, tools?: ToolCalls): boolean => sizeOf(inputs, tools) > INPUT_BYTES_MAX;
const lengthOf = (files: RecordFile[]): number =>
  files.reduce((sum, { text, sheets }) => sum + (sheets ? JSON.stringify(sheets) : text).length, 0);

/** Enough to tell whether any input is HTML. A name that says so saves reading them. */
async function possiblePages(inputs: Files): Promise<TextFile[]> {
  const path = inputs.sizes.keys().find(hasHtmlName);
  if (path !== undefined) return [{ path, text: "" }];
  return tooLarge(inputs) ? [] : readAll(inputs);
}
