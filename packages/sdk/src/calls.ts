// What errand.js asks of the process that it starts. Each call and each reply is one line of JSON.
import type { InboxItem, Limits, Result, RunEvent, StartOptions, Summary } from "./types/index.d.ts";

export interface Start extends StartOptions {
  /** A task's path, or the task itself. */
  task: string | object;
  /** Where relative paths start. */
  cwd: string;
}

export interface Page {
  events: RunEvent[];
  /** What to ask for next. */
  after: number;
}

export interface Calls {
  connect(_: object): Promise<void>;
  /** `start` and `get` give the run's id. */
  start(order: Start): Promise<string>;
  get(_: { run: string }): Promise<string>;
  show(_: { run: string }): Promise<Summary>;
  /** With `eachRecord`, the schema describes the items of `value`, and not the whole. */
  result(_: { run: string }): Promise<{ result: Result; eachRecord: boolean }>;
  /** Gives null if there is nothing more, unless it is to `wait`. */
  events(_: { run: string; after: number; wait: boolean }): Promise<Page | null>;
  cancel(_: { run: string }): Promise<Summary>;
  resume(_: { run: string; limits?: Limits }): Promise<void>;
  inbox(_: object): Promise<InboxItem[]>;
  respond(_: { item: string; verb: "approve" | "deny" | "answer"; text?: string; by?: string }): Promise<void>;
}

export interface Call {
  id: number;
  name: keyof Calls;
  args: unknown;
}

export type Reply = { id: number } & ({ value: unknown } | { error: { message: string; isUsage: boolean } });
