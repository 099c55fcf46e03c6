// What the library asks of its host. Each call and each reply is one line of JSON.
import type {
  BatchItem,
  BatchOptions,
  BatchSummary,
  CheckOptions,
  Errand,
  ForkOptions,
  InboxItem,
  Limits,
  PipelineOptions,
  Result,
  Run,
  RunEvent,
  StartOptions,
  Summary,
} from "./types/index.d.ts";

interface TaskArguments {
  /** A task's path, or the task itself. */
  task: string | object;
  /** Where relative paths start. */
  cwd: string;
}

export interface EventPage {
  events: RunEvent[];
  /** The `after` that gives the next page. */
  after: number;
  writers: Writers;
}

/** Each agent's process, its request in flight, and how much of that reply's text the program has. */
export type Writers = Record<string, { owner: string; attempt?: string | undefined; offset: number }>;

/** A result whose `value` the program's own schema has yet to parse. */
export interface Unparsed<Of> {
  result: Of;
  /** Whether the schema describes each record in `value`, and not the whole of `value`. */
  eachRecord: boolean;
  /** `value` is a binary file, in base64. */
  isBase64?: boolean;
}

/** What the host sends ahead of a call's answer. Only `batchItems` sends any. */
export type Part = Unparsed<BatchItem>;

export interface CallContext {
  /** Aborts when the program no longer waits for the answer. */
  signal: AbortSignal;
  send(part: Part): void;
}

/** The calls that start or find a run or a batch give its id. */
export interface Calls {
  connect(_: object): Promise<void>;
  start(_: TaskArguments & StartOptions): Promise<string>;
  continue(_: { run: string; cwd: string; text: string } & StartOptions): Promise<string>;
  fork(_: { run: string; cwd: string } & ForkOptions): Promise<string>;
  check(_: TaskArguments & CheckOptions): ReturnType<Errand["check"]>;
  remove(_: object): ReturnType<Errand["remove"]>;
  diff(_: { run: string }): Promise<string>;
  get(_: { run: string }): Promise<string>;
  list(filter: object): Promise<Summary[]>;
  show(_: { run: string }): Promise<Summary>;
  partial(_: { run: string }): ReturnType<Run["partial"]>;
  disagreements(_: { run: string }): ReturnType<Run["disagreements"]>;
  sources(_: { run: string }): ReturnType<Run["sources"]>;
  /** In base64. */
  output(_: { run: string; format?: string | undefined }): Promise<string>;
  result(_: { run: string }): Promise<Unparsed<Result>>;
  /** If nothing new has happened, it gives null or, with `wait`, waits until something does. */
  events(_: { run: string; after: number; wait: boolean; writers: Writers }): Promise<EventPage | null>;
  message(_: { run: string; text: string }): Promise<void>;
  reanchor(_: { run: string }): Promise<void>;
  cancel(_: { run: string }): Promise<Summary>;
  resume(_: { run: string; limits?: Limits; parentModel?: string; workerModel?: string }): Promise<void>;
  inbox(_: object): Promise<InboxItem[]>;
  respond(_: { item: string; verb: "approve" | "deny" | "answer"; text?: string; by?: string }): Promise<void>;

  startBatch(_: TaskArguments & BatchOptions): Promise<string>;
  startPipeline(_: TaskArguments & PipelineOptions): Promise<string>;
  getBatch(_: { batch: string }): Promise<string>;
  showBatch(_: { batch: string }): Promise<BatchSummary>;
  batchResult(
    _: { batch: string },
    context: CallContext,
  ): Promise<Omit<BatchSummary, "runs"> & { runs: Unparsed<BatchItem>[] }>;
  batchItems(_: { batch: string }, context: CallContext): Promise<void>;
  cancelBatch(_: { batch: string }): Promise<BatchSummary>;
  resumeBatch(_: {
    batch: string;
    budget?: number;
    concurrency?: number;
    limits?: Limits;
    parentModel?: string;
    workerModel?: string;
  }): Promise<void>;
}

export interface Call {
  id: number;
  name: keyof Calls;
  args: unknown;
}

export type Request = Call | { abandon: Call["id"] };

export type Reply = { id: number } & (
  | { part: Part }
  | { value: unknown }
  | { error: { message: string; isUsage: boolean } }
);
