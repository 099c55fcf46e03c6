import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Batch } from "./batch.js";
import type { InboxItem, Run, Summary } from "./run.js";
import type { Input, Task, TypedTask, ValueOf } from "./task.js";

export type { ContextPolicy, ContextTurn } from "../../../protocol/src/policy.js";
export type { Batch, BatchItem, BatchSummary } from "./batch.js";
export type { InboxItem, Result, Run, RunEvent, Summary } from "./run.js";
export type { Limits, Task } from "./task.js";
export { type Tool, tool } from "./tool.js";

/** Joins the home's stack, starting it if need be, or the bus that `url` names. */
export function connect(options?: ConnectOptions): Promise<Errand>;

export interface ConnectOptions {
  /** Default: ERRAND_HOME, or ./.errand */
  home?: string | undefined;
  /** Default: ERRAND_CONFIG, or ./errand.yaml */
  config?: string | undefined;
  /** The address of a remote bus. Default: ERRAND_URL */
  url?: string | undefined;
  /** The file of NATS credentials for that bus. Default: ERRAND_CREDS */
  creds?: string | undefined;
}

export interface StartOptions {
  /** The same key gives the same run, so starting twice is safe. */
  id?: string | undefined;
  labels?: Record<string, string> | undefined;
  /** Added to the task's inputs, or put in their place. `run:RUN` in place of a path is that run's accepted output. */
  inputs?: Record<string, string | Extract<Input, { content: string | Uint8Array } | { base64: string }>> | undefined;
  /** Changes keys of the task, as in `{ "limits.usd": 2 }`. Null removes a key. */
  set?: Record<string, unknown> | undefined;
  /** A name from the config, or provider/model. */
  parentModel?: string | undefined;
  workerModel?: string | undefined;
  /** The path of a recording that stands in for the models. */
  replay?: string | undefined;
}

export interface CheckOptions extends Pick<StartOptions, "inputs" | "set"> {
  /** The path of a file to check against the task. */
  output?: string | undefined;
}

/** What `errand check --json` gives. The last three fields are present only if an `output` was checked. */
interface CheckVerdict {
  ok: boolean;
  task: string;
  warnings: string[];
  /** How the task could be made stronger. */
  advice?: string;
  records?: number | null;
  problems?: string[];
  assurance?: Summary["assurance"];
}

export interface ForkOptions extends StartOptions {
  /** How many of the parent's steps to keep. */
  step: number;
  /** What the parent is told before its next step. */
  text?: string | undefined;
}

/** The options of `start` apply to every item, except that `id` names the batch. */
export interface BatchOptions extends StartOptions {
  /** One input's name, and a glob, a folder or a list of the files to give as that input. */
  each: Record<string, string | readonly string[]>;
  /** The most that all the runs may spend together, in USD. */
  budget?: number | undefined;
  /** How many items run at once. Default: 8 */
  concurrency?: number | undefined;
  /** The folder for the outputs. Default: outputs/BATCH in the home */
  out?: string | undefined;
  /** A .csv, .xlsx, .json or .jsonl file for the records of all accepted items, with a column `item`. */
  merge?: string | undefined;
}

/** `set` changes keys of the pipeline's file, and `replay` is a folder with a recording for each stage. */
export interface PipelineOptions extends Omit<BatchOptions, "each" | "merge" | "inputs"> {
  /** Paths. Each goes to every stage that has an input of that name. */
  inputs?: Record<string, string> | undefined;
}

/** A call rejects only with the `code` ERRAND_USAGE or ERRAND_CONNECTION, or with its signal's reason. */
export interface Errand {
  /** Starts a task with `rows`. Its `value` is the joined table, with the input's columns and the answer's fields. */
  start(task: Task & Required<Pick<Task, "rows">>, options?: StartOptions): Promise<Run<Record<string, unknown>[]>>;
  /** Starts a task, and resolves once the run is in the journal. A Standard Schema types its `value`. */
  start<File extends string, Schema extends StandardSchemaV1>(
    task: TypedTask<File, Schema>,
    options?: StartOptions,
  ): Promise<Run<ValueOf<File, Schema>>>;
  /** Starts a task that has no Standard Schema. A string is the path of a task.yaml or its folder. */
  start(task: string | Task, options?: StartOptions): Promise<Run>;
  /** A run by its id, or by the key that it was started with. */
  get(id: string): Promise<Run>;
  /** The runs that fit every key of the filter, newest first. */
  list(filter?: {
    status?: Summary["status"] | readonly Summary["status"][] | undefined;
    /** A task's name. */
    task?: string | undefined;
    labels?: Record<string, string> | undefined;
    /** A batch's id, or the key that it was started with. */
    batch?: string | undefined;
    /** The most runs to give. */
    limit?: number | undefined;
  }): Promise<Summary[]>;
  /** Checks a task, and any `output` against the task, with no model. Rejects if the task has a mistake. */
  check(task: string | Task | TypedTask<string, StandardSchemaV1>, options?: CheckOptions): Promise<CheckVerdict>;
  /** Deletes runs or batches by id or key, or the runs that have all of some labels. A running run stays. */
  remove(
    which: string | readonly string[] | { labels: Record<string, string> },
  ): Promise<{ removed: string[]; running: string[] }>;
  /** Starts a run for each of many files, and resolves once the stack has the batch. */
  startBatch<File extends string, Schema extends StandardSchemaV1>(
    task: TypedTask<File, Schema>,
    options: BatchOptions,
  ): Promise<Batch<ValueOf<File, Schema>>>;
  startBatch(task: string | Task, options: BatchOptions): Promise<Batch>;
  /** Starts the pipeline at a path. A pipeline is a batch whose items are its stages. */
  startPipeline(path: string, options?: PipelineOptions): Promise<Batch>;
  /** A batch by its id, or by the key that it was started with. */
  getBatch(id: string): Promise<Batch>;
  /** All that waits for a person, oldest first. */
  inbox(): Promise<InboxItem[]>;
  /** After `approve`, `deny` or `answer`, the run goes on by itself. `by` is the name that the journal records. */
  approve(item: string, options?: { by?: string | undefined }): Promise<void>;
  deny(item: string, options?: { reason?: string | undefined; by?: string | undefined }): Promise<void>;
  answer(item: string, text: string, options?: { by?: string | undefined }): Promise<void>;
  /** Closes the connection. Runs and batches go on, and calls that are still open reject. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

declare global {
  interface SymbolConstructor {
    readonly asyncDispose: unique symbol;
  }
}
