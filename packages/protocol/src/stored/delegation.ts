import { z } from "zod";
import { FileList, FileRef } from "./files.ts";
import { Nanos } from "./money.ts";
import { JsonSchema } from "./output.ts";

/** How many `llm()` calls a run may make. They do not count towards `limits.agents`. */
export const LLM_CALLS_MAX = 10_000;

/** The limits that a parent gives a worker. The limits of the run and of every ancestor still apply. */
export const Allowance = z.object({ nanos: Nanos, steps: z.int(), timeMs: z.int() }).partial();
export type Allowance = z.infer<typeof Allowance>;

export const Brief = z.object({
  task: z.string(),
  context: z.string().optional(),
  /** Paths in the delegating agent's workspace. For a new worker the default is what that agent was given. */
  files: z.array(z.string()).optional(),
  schema: JsonSchema.optional(),
  /** This worker's part of a fan-out: a file's path or a line of JSON, or several of either, each on a line of its own. */
  item: z.string().optional(),
  /** The rows to answer, in a task with `rows`. */
  rows: z.array(z.int()).optional(),
  /** The parent goes on at once, and gets the report from `wait` or `stop`. */
  background: z.boolean().optional(),
  /** Present if code delegates. It holds those of `files` that the running cell has written, which no event has yet. */
  cellFiles: FileList.optional(),
  /** The prompt of an `llm()` call. */
  prompt: FileRef.optional(),
});
export type Brief = z.infer<typeof Brief>;

export const Delegation = z.object({
  brief: Brief,
  allowance: Allowance,
  tools: z.array(z.string()).optional(),
  skills: z.array(z.string()).optional(),
  pool: z.string().optional(),
  /** A finished worker to send back to work. */
  worker: z.string().optional(),
  /** A fan-out, with one worker for each item. The items are the lines of the file `from`, or else paths. */
  each: z.object({ items: z.array(z.string()), from: z.string().optional() }).optional(),
});
export type Delegation = z.infer<typeof Delegation>;

export const Report = z.object({
  status: z.enum(["done", "partial", "blocked"]),
  /** The worker's own words, unless `byHost`. */
  summary: z.string(),
  byHost: z.boolean().optional(),
  files: z.array(z.string()),
  data: z.unknown().optional(),
  checked: z.string().optional(),
  unsure: z.string().optional(),
  /** What the host found for itself. */
  facts: z.array(z.string()),
  /** If the host ended the worker, the calls that the worker had made to the user's tools. */
  effects: z.array(z.string()).optional(),
  /** The host's facts contradict the report: a file is missing, or the result does not fit its schema. */
  refuted: z.boolean().optional(),
});
export type Report = z.infer<typeof Report>;

export const Reported = z.object({
  worker: z.string(),
  report: Report,
  steps: z.int(),
  nanos: Nanos,
  item: z.string().optional(),
  /** If code delegated, the report's files. They reach the parent among the changes of its cell. */
  files: FileList.optional(),
});
export type Reported = z.infer<typeof Reported>;

export const Refused = z.object({ refused: z.string() });

/** `started` is the id of a worker in the background. */
export const DelegationOutcome = z.union([Refused, Reported, z.object({ started: z.string() })]);
export type DelegationOutcome = z.infer<typeof DelegationOutcome>;
