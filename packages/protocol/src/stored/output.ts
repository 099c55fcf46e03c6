import { z } from "zod";
import { clip } from "../text.ts";
import { FileRef } from "./files.ts";

const FIELD_LIST_MAX = 300;

export const JsonSchema = z.union([z.boolean(), z.record(z.string(), z.unknown())]);
export type JsonSchema = z.infer<typeof JsonSchema>;

/** A check as a run pins it. A check with a `file` is hidden, and only the validator can fetch that file. */
export const Check = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("count"),
    min: z.int().optional(),
    max: z.int().optional(),
    selector: z.string().optional(),
  }),
  z.object({ kind: z.literal("unique"), fields: z.array(z.string()) }),
  z.object({ kind: z.literal("grounded"), fields: z.array(z.string()) }),
  z.object({
    kind: z.literal("sourced"),
    fields: z.array(z.string()),
    selector: z.string().optional(),
    complete: z.boolean().optional(),
  }),
  z.object({ kind: z.literal("cited"), min: z.int() }),
  z.object({ kind: z.literal("equals"), path: z.string(), file: FileRef }),
  z.object({ kind: z.literal("script"), path: z.string(), file: FileRef }),
  z.object({ kind: z.literal("command"), file: FileRef, cwd: z.string(), timeMs: z.int() }),
  /** `model` is the judge's, as the task names it. The default is the parent's model. */
  z.object({ kind: z.literal("rubric"), criteria: z.array(z.string()), model: z.string().optional() }),
  z.object({ kind: z.literal("person"), question: z.string() }),
  /**
   * With `rows`, this is what `grounded` and `sourced` become: each value must be in its own row or file.
   * `compared` is set for `sourced` over files, whose answers are also compared with each other.
   */
  z.object({
    kind: z.literal("row-grounded"),
    answerFields: z.array(z.string()),
    compared: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal("audit"), answerFields: z.array(z.string()), agree: z.number(), confidence: z.number() }),
]);
export type Check = z.infer<typeof Check>;

export const isHidden = (check: Check): boolean => "file" in check;

/** The fields whose values must occur in the inputs. */
export const groundedFields = (checks: Check[]): string[] => [
  ...new Set(checks.flatMap((check) => (check.kind === "grounded" || check.kind === "sourced" ? check.fields : []))),
];

/** The fields of a row's answer whose values must occur in that row. */
export const rowGroundedFields = (checks: Check[]): string[] => [
  ...new Set(checks.flatMap((check) => (check.kind === "row-grounded" ? check.answerFields : []))),
];

/** The fields of a file's answer that should stand where the other files have them. */
export const comparedFields = (checks: Check[]): string[] =>
  rowGroundedFields(checks.filter((check) => "compared" in check));

export const auditOf = (output: Output | undefined): Extract<Check, { kind: "audit" }> | undefined =>
  output?.checks.find((check) => check.kind === "audit");

/** Whether a check looks for the output's values or quotes in the inputs and in what the user's tools returned. */
export const readsSources = ({ kind }: Check): boolean => ["grounded", "sourced", "cited"].includes(kind);

/** A check that a model or a person decides, once every other check has passed. */
export type ReviewCheck = Extract<Check, { kind: "rubric" | "person" }>;

export const isReview = (check: Check): check is ReviewCheck => check.kind === "rubric" || check.kind === "person";

/** A judge's finding on one criterion of a rubric. */
export const Grade = z.object({ pass: z.boolean(), reason: z.string() });
export type Grade = z.infer<typeof Grade>;

export const Store = z.object({
  database: z.string(),
  /** The variable that holds the database's URL. Absent for the validator's own `results.db`. */
  urlEnv: z.string().optional(),
  table: z.string(),
  key: z.array(z.string()),
});
export type Store = z.infer<typeof Store>;

/** What counts as done. */
export const Output = z.object({
  file: z.string(),
  /** Globs of the inputs that may change. `file` is then a patch. */
  changes: z.array(z.string()).optional(),
  /** What no patch could change: mounts, copies of what links lead to, and what is on disk but no input. A folder ends in a slash. */
  frozen: z.array(z.string()).optional(),
  /** An input's name and its path in the patch, where they differ. "" is the folder where the patch is applied. */
  places: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** The way from the top of a Git repository to the folder where the patch is applied, if that folder is lower. */
  gitPrefix: z.string().optional(),
  schema: JsonSchema.optional(),
  checks: z.array(Check),
  store: Store.optional(),
});
export type Output = z.infer<typeof Output>;

/** An agent writes the records of such an output, and the validator makes the file. */
export const isWorkbook = (file: string): boolean => /\.xlsx$/i.test(file);

/** What an output's records can be converted to. */
export const ResultFormat = z.enum(["json", "jsonl", "csv", "xlsx"]);
export type ResultFormat = z.infer<typeof ResultFormat>;

/** The file that an agent is asked to write for an output. */
export const draftOf = (file: string): string => (isWorkbook(file) ? file.replace(/\w+$/, "json") : file);

/** Whether a file's name promises a format that is not text. */
export const hasBinaryName = (file: string): boolean =>
  /\.(od[stp]|docx?|pptx?|pdf|zip|t?gz|parquet|sqlite|db|png|jpe?g|gif|webp|wasm)$/i.test(file);

/** The characters that a workbook's cell can hold. */
export const CELL_LENGTH_MAX = 32_767;

/** What an output that passed lacks, unless the task explicitly allows the gap. */
export const Emptiness = z.object({
  emptyOutput: z.boolean().optional(),
  /** The fields that no record has a value for. */
  emptyFields: z.array(z.string()).optional(),
});
export type Emptiness = z.infer<typeof Emptiness>;

/** How far `grounded` and `sourced` reach in an output that passed. */
export const Coverage = z.object({
  /** The records' fields that neither check names. */
  uncheckedFields: z.array(z.string()).optional(),
  /** Sourced fields that lie in no item, and so are only grounded. */
  unplacedFields: z.array(z.string()).optional(),
  /** The inputs have too little form for `sourced` to notice a missing record. */
  mayBeIncomplete: z.boolean().optional(),
  /** The inputs whose text the checks took from OCR. */
  scannedFiles: z.array(z.string()).optional(),
});
export type Coverage = z.infer<typeof Coverage>;

export const Findings = Emptiness.extend(Coverage.shape);
export type Findings = z.infer<typeof Findings>;

/** Where a value of the output stands in an input. Records count from 1, and the offsets are those of `read_file`. */
export const ValueSource = z.object({
  record: z.int(),
  field: z.string(),
  file: z.string(),
  /** Of a PDF or a scan, or the number of a slide. */
  page: z.int().optional(),
  start: z.int(),
  end: z.int(),
});
export type ValueSource = z.infer<typeof ValueSource>;

export const Verdict = z.discriminatedUnion("kind", [
  /** `records` is null for text that holds none. */
  Findings.extend({ kind: z.literal("passed"), records: z.int().nullable() }),
  /** The output is at fault. Each problem is one short line for the model. */
  z.object({ kind: z.literal("failed"), problems: z.array(z.string()) }),
  /** A check or the store is at fault. The message is for the user. */
  z.object({ kind: z.literal("broken"), message: z.string() }),
]);
export type Verdict = z.infer<typeof Verdict>;

/** Warnings for the user. */
export function describeEmptiness({ emptyOutput, emptyFields = [] }: Emptiness): string[] {
  if (emptyOutput) return ["The output is empty. If a list may be, say so with the check `count: { min: 0 }`."];
  if (emptyFields.length === 0) return [];
  const fields = clip(emptyFields.join(" or "), FIELD_LIST_MAX);
  return [`No record has a value for ${fields}. If that is expected, let the schema allow null there.`];
}

/** What a free `check` tries, by name. */
export const visibleChecks = ({ schema, checks }: Output): string[] => [
  ...new Set([
    ...(schema === undefined ? [] : ["schema"]),
    ...checks.filter((one) => !isHidden(one) && !isReview(one)).map(({ kind }) => kind),
  ]),
];

/** The reviews that a submitted output must pass, in order. A person is asked last. */
export const reviewsOf = (output: Output | undefined): ReviewCheck[] =>
  (output?.checks ?? []).filter(isReview).sort((a, b) => Number(a.kind === "person") - Number(b.kind === "person"));

/** The models that an output's rubrics name, each with the index of its check. */
export const judgeModels = (output: Output | undefined): { name: string; index: number }[] =>
  (output?.checks ?? []).flatMap((check, index) =>
    check.kind === "rubric" && check.model !== undefined ? { name: check.model, index } : [],
  );
