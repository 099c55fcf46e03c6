import type { ForkOptions, StartOptions } from "./index.js";
import type { Limits } from "./task.js";

export interface Run<Value = unknown> {
  readonly id: string;
  /** Waits until the run is no longer running. The signal ends the waiting, and not the run. */
  result(options?: { signal?: AbortSignal | undefined }): Promise<Result<Value>>;
  /** The run's past events and then its new events, until the run is no longer running. */
  events(options?: { signal?: AbortSignal | undefined }): AsyncIterableIterator<RunEvent>;
  /** How the run stands now. */
  show(): Promise<Summary>;
  /** The accepted file's bytes or, with `format`, its records as a file of that format. Waits as `result` does. */
  output(options?: { format?: "json" | "jsonl" | "csv" | "xlsx" | undefined }): Promise<Uint8Array>;
  /** For a task with `rows`: the rows that have a valid answer so far. These are not an accepted output. */
  partial(): Promise<Record<string, unknown>[]>;
  /** For a task with `audit`: every field of a row that the two models answered differently. */
  disagreements(): Promise<Disagreement[]>;
  /** Where each sourced or grounded value of the accepted output stands in the inputs. Records count from 1. */
  sources(): Promise<{ record: number; field: string; file: string; page?: number; start: number; end: number }[]>;
  /** Goes on with a stopped or rejected run. A limit that is not given here stays as it was. */
  resume(options?: { limits?: Limits | undefined }): Promise<void>;
  /** Likewise, with other models. Each is a name from the config, or provider/model. */
  resume(options: {
    limits?: Limits | undefined;
    parentModel?: string | undefined;
    workerModel?: string | undefined;
  }): Promise<void>;
  /** Starts a new run that goes on from this finished run, or from its latest follow-up if `get` was given its key. */
  continue(text: string, options?: StartOptions): Promise<Run<Value>>;
  /** Starts a new run that keeps the first steps of this run's parent. */
  fork(options: ForkOptions): Promise<Run<Value>>;
  /** For a follow-up or a fork: how its output differs from the last, as a unified diff. Waits as `result` does. */
  diff(): Promise<string>;
  /** Sends the run's parent a message, which it reads at its next step. Rejects if the run is over. */
  message(text: string): Promise<void>;
  /** Reads the task's rules file again, and restates the rules to every agent. Rejects if the run is over. */
  reanchor(): Promise<void>;
  /** Ends the run for good. A run that is already over stays as it is. */
  cancel(): Promise<Summary>;
}

export type Result<Value = unknown> = Summary &
  ({ status: "accepted"; value: Value } | { status: Exclude<Status, "accepted" | "running">; value?: undefined });

type Status = "running" | "waiting" | "accepted" | "unchecked" | "rejected" | "stopped" | "failed" | "cancelled";

/** What `errand show --json` gives. Fields, statuses and reasons may be added. */
export interface Summary {
  id: string;
  task: string;
  labels: Record<string, string>;
  batch: string | null;
  /** Present only in a follow-up or a fork. `step` is how many steps were kept. */
  from?: { run: string; step: number };
  /** Present only if the run was started over HTTP: the name of the token. */
  caller?: string;
  status: Status;
  reason: string | null;
  /** The reason, as a sentence. */
  detail: string | null;
  startedAt: string;
  /** The running time, which leaves out time spent waiting or stopped. */
  seconds: number;
  repairs: number;
  /** The cost, from the usage that the providers reported. */
  usd: number;
  /** The most that the calls with no reported usage can have cost. */
  unconfirmedUsd: number;
  replayed: boolean;
  reused: boolean;
  output: { file: string; records: number | null } | null;
  /** The parent's final reply, if the task names no output. */
  answer: string | null;
  /** Present only if the task has `rows`. */
  rows?: Rows;
  warnings: string[];
  /** What the checks have shown of an accepted output, and what they have not. */
  assurance: { proven: string[]; unproven: string[] };
  /** The approvals and questions that the run waits for. */
  inbox: InboxItem[];
  agents: Agent[];
}

/** `failures` and `disagreements` hold the first 100. */
interface Rows {
  total: number;
  done: number;
  failed: number;
  failures: { row: number; file?: string; problem: string }[];
  byStrong: number;
  audit: {
    sampled: number;
    agreed: number;
    lowerBound: number | null;
    disagreed: number;
    disagreements: Disagreement[];
  } | null;
}

interface Disagreement {
  row: number;
  field: string;
  cheap: unknown;
  strong: unknown;
}

interface Agent {
  id: string;
  role: "parent" | "worker" | "judge";
  /** Present in the one entry that sums all the `llm()` calls of an agent. */
  calls?: number;
  pool: string | null;
  /** The agent's latest model, which may be a fallback. */
  model: string;
  status: string;
  steps: number;
  usd: number;
  unconfirmedUsd: number;
  /** `output` includes `reasoning`. */
  tokens: { uncachedInput: number; cacheRead: number; cacheWrite: number; output: number; reasoning: number };
  /** The bill by model. Present only if the agent changed models and called more than one. */
  models?: Pick<Agent, "model" | "steps" | "usd" | "unconfirmedUsd" | "tokens">[];
  context: {
    policy: string;
    cuts: number;
    summaries: number;
    keptShare: number;
    rulesInLastRequest: boolean | null;
    cacheHitRate: number | null;
    cacheBreaks: { step: number; cause: "cut" | "expiry" | "unknown"; tokens: number; usd: number }[];
  };
}

export interface InboxItem {
  id: string;
  run: string;
  agent: string;
  kind: "approval" | "question" | "step" | "review";
  question?: string;
  options?: string[];
  tool?: string;
  /** A number that a double would round is given as a string of its digits. */
  arguments?: unknown;
  /** What a review is of. `size` is in bytes, and only `inbox()` gives the `text`. */
  output?: { file: string; hash: string; size: number; text?: string };
  askedAt: string;
}

/** `message` is one line for people, and its wording may change. Types and fields may be added. */
export type RunEvent = { at: string; message: string } & (
  | { type: "started" | "resumed" }
  | { type: "ended"; status: Exclude<Status, "running">; reason: string | null }
  | { type: "delegated"; agent: string; task: string }
  /** A piece of a reply that is being written, at `offset` in its text. Pieces are not stored, so only a live run has any. */
  | { type: "text"; agent: string; text: string; offset: number }
  | { type: "replied"; agent: string; text: string; calls: { name: string; arguments: string }[] }
  | { type: "charged"; agent: string; usd: number }
  | { type: "switched"; agent: string; from: string; to: string }
  | { type: "reported"; agent: string; status: "done" | "partial" | "blocked"; summary: string }
  | { type: "judged"; agent: string; passed: boolean; problems: string[] }
  | { type: "asked"; agent: string; item: InboxItem }
);
