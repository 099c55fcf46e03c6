import { Blobs, type Bus, storedMounts } from "@errand/bus";
import { type Judge, type Judgement, workbookOf } from "@errand/checks";
import {
  type Examination,
  type FileData,
  type FileRef,
  type Files,
  filesOf,
  isWorkbook,
  type Verdict,
} from "@errand/protocol";
import type { Sandbox } from "@errand/sandbox";
import { type Databases, databaseUrl } from "./store/databases.ts";
import { storeProblems } from "./store/rows.ts";
import { saveRecords } from "./store/store.ts";

export interface ValidatorContext {
  bus: Bus;
  judge: Judge;
  sandbox: Sandbox;
  databases: Databases;
}

/** Judges and saves one run's output. A model's output and a saved script's output are held to the same checks. */
export class Validation {
  readonly context: ValidatorContext;
  readonly run: string;
  readonly subject: Examination;
  readonly files: Blobs;

  constructor(context: ValidatorContext, run: string, subject: Examination) {
    this.context = context;
    this.run = run;
    this.subject = subject;
    this.files = new Blobs(context.bus, run);
  }

  get inputs(): Files {
    return filesOf(this.subject.inputs, this.files, storedMounts(this.context.bus, this.subject.mounts));
  }

  async judge(path: string, text: string, file?: FileData): Promise<Judgement> {
    const { bus, judge, databases } = this.context;
    const { output, committing, rows } = this.subject;
    const joined = rows?.progress.records;
    const subject = {
      output,
      records: joined && (await this.files.get(joined)),
      candidate: { path, text: text.replace(/^\uFEFF/, ""), file },
      inputs: this.inputs,
      tools: { calls: this.subject.toolCalls ?? [], read: (ref: FileRef) => this.files.get(ref) },
      hidden: (ref: FileRef) => new Blobs(bus, this.subject.hiddenIn ?? this.run, "hidden").get(ref),
    };
    // A candidate that has passed once may have been saved already, so it is not judged again. It is only read, for its
    // records.
    const judgement = await (committing ? judge.reread(subject) : judge.judge(subject));
    const { store } = output;
    if (judgement.verdict.kind !== "passed" || !store) return judgement;
    const problems = storeProblems(store, judgement.records ?? [], databases.env[store.urlEnv ?? ""]);
    return problems.length > 0 ? { verdict: { kind: "failed", problems } } : judgement;
  }

  /** Stores the workbook of some records and reads it back, if the output is a workbook. */
  async makeWorkbook(records: unknown[] = []): Promise<FileRef | undefined> {
    const { output, rows } = this.subject;
    // The candidate of a task with `rows` is the workbook already.
    if (!isWorkbook(output.file) || rows) return undefined;
    const workbook = await this.files.put(await workbookOf(records, output));
    await this.files.bytes(workbook);
    return workbook;
  }

  async save({ hash }: FileRef, passed: Verdict, records: unknown[] = []): Promise<Verdict> {
    const { output } = this.subject;
    const { store } = output;
    if (!store) return passed;
    const receipt = `${this.subject.receipt}/${hash}`;
    const { databases } = this.context;
    const url = databaseUrl(store, databases);
    const saved = await saveRecords({ url, env: databases.env, store, records, output, receipt });
    return saved.kind === "passed" ? passed : saved;
  }
}
