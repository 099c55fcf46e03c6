import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { InboxItem, Run } from "./run.js";
import type { Input, Task, TypedTask, ValueOf } from "./task.js";

export type { ContextPolicy, ContextTurn } from "../../../protocol/src/policy.js";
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
  /** A bus elsewhere. Default: ERRAND_URL */
  url?: string | undefined;
  /** The file of NATS credentials for it. Default: ERRAND_CREDS */
  creds?: string | undefined;
}

export interface StartOptions {
  /** The same key gives the same run, so starting twice is safe. */
  id?: string | undefined;
  labels?: Record<string, string> | undefined;
  /** Added to the task's inputs, or put in their place. */
  inputs?: Record<string, string | Extract<Input, { content: string }>> | undefined;
  /** Changes keys of the task, as in `{ "limits.usd": 2 }`. Null removes one. */
  set?: Record<string, unknown> | undefined;
  /** A name from the config, or provider/model. */
  parentModel?: string | undefined;
  workerModel?: string | undefined;
  /** The path of a recording that stands in for the models. */
  replay?: string | undefined;
}

/** A call rejects only with the `code` ERRAND_USAGE or ERRAND_CONNECTION, or with its signal's reason. */
export interface Errand {
  /** Starts a task, and resolves once the run is in the journal. A Standard Schema types its `value`. */
  start<File extends string, Schema extends StandardSchemaV1>(
    task: TypedTask<File, Schema>,
    options?: StartOptions,
  ): Promise<Run<ValueOf<File, Schema>>>;
  /** Likewise for any other task, or the path of a task.yaml or its folder. */
  start(task: string | Task, options?: StartOptions): Promise<Run>;
  /** A run by its id, or by the key that it was started with. */
  get(id: string): Promise<Run>;
  /** All that waits for a person, oldest first. */
  inbox(): Promise<InboxItem[]>;
  /** The run goes on by itself after each of these three. `by` is who the journal says it was. */
  approve(item: string, options?: { by?: string | undefined }): Promise<void>;
  deny(item: string, options?: { reason?: string | undefined; by?: string | undefined }): Promise<void>;
  answer(item: string, text: string, options?: { by?: string | undefined }): Promise<void>;
  /** Runs go on. Calls that are still open reject. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

declare global {
  interface SymbolConstructor {
    readonly asyncDispose: unique symbol;
  }
}
