import type { StandardSchemaV1 } from "@standard-schema/spec";

type JsonSchema = boolean | { readonly [keyword: string]: unknown };
type OneOrMore = string | readonly string[];
type Prose = string | { file: string };
type Path = string | { path: string; encoding?: string; mount?: OneOrMore };

type Base64 = { base64: string; executable?: boolean };
export type Input = Path | { content: string | Uint8Array; executable?: boolean } | Base64;

/** The keys of a task.yaml. Paths start at the working folder. */
export interface Task {
  name?: string;
  goal: string;
  instructions?: Prose;
  rules?: Prose;
  inputs?: readonly Path[] | Readonly<Record<string, Input>>;
  /** Asks for an answer to each row of a table, or to each file of a glob. `output.schema` then describes one answer. */
  rows?: { from: string; sheet?: string; columns?: OneOrMore; chunk?: number };
  output?: Output;
  limits?: Limits;
  /** `timeout` is how long one execution of an agent's code may take, as in "5m". */
  sandbox?: { timeout?: string };
  strategy?: "delegate" | "solo" | "cascade" | "recursive";
  cascade?: Pick<Limits, "usd" | "steps" | "repairs" | "time">;
  context?: Context & { parent?: Context; worker?: Context };
  skills?: OneOrMore;
  tools?: OneOrMore;
  /** The hosts that agents may `fetch` from, such as "docs.example.com" or "*.example.org". */
  web?: OneOrMore;
  memory?: string;
  reuse?: string;
}

export interface Limits {
  usd?: number;
  steps?: number;
  repairs?: number;
  /** With its unit, as in "30m". */
  time?: string;
  agents?: number;
  depth?: number;
}

interface Output {
  file?: string;
  changes?: OneOrMore;
  /** A Standard Schema such as zod's, a JSON Schema, or the path of one. */
  schema?: StandardSchemaV1 | JsonSchema | string;
  checks?: readonly Check[];
  store?: { database?: string; table: string; key: OneOrMore };
}

/** Each check has exactly one of these keys. */
interface Check {
  count?: { min?: number; max?: number; selector?: string };
  unique?: OneOrMore;
  grounded?: OneOrMore;
  sourced?: OneOrMore | { fields: OneOrMore; selector?: string; complete?: boolean };
  cited?: { min?: number };
  equals?: string;
  script?: string;
  command?: string | { run: string; cwd?: string; timeout?: string };
  rubric?: OneOrMore | { criteria: OneOrMore; model?: string };
  person?: string;
  audit?: { fields?: OneOrMore; agree: number; confidence?: number };
}

interface Context {
  policy?: string;
  options?: Readonly<Record<string, unknown>>;
  model?: string;
}

export interface TypedTask<File extends string, Schema extends StandardSchemaV1> extends Task {
  output: Omit<Output, "file" | "schema"> & { file: File; schema: Schema };
}

/** For a file of lines or rows, a schema that is not a list describes each line or row. */
export type ValueOf<
  File,
  Schema extends StandardSchemaV1,
> = File extends `${string}.${"jsonl" | "ndjson" | "csv" | "tsv" | "xlsx"}`
  ? [StandardSchemaV1.InferInput<Schema>] extends [readonly unknown[]]
    ? StandardSchemaV1.InferOutput<Schema>
    : StandardSchemaV1.InferOutput<Schema>[]
  : StandardSchemaV1.InferOutput<Schema>;
