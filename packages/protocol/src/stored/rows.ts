import { z } from "zod";
import { FileRef } from "./files.ts";
import { Name } from "./model-assignments.ts";

/** The tool that a row's worker ends with. Only a task with `rows` has it, so it is no `ToolName`. */
export const ANSWER_TOOL = "answer";

const Column = z.object({
  /** The column's key in the table's lines. */
  name: z.string(),
  /** The column's name in the user's file, which may be blank or repeated. */
  header: z.string(),
  /** The key under which a model sees the column. Absent if no model sees it. */
  shownAs: z.string().optional(),
  isDate: z.boolean().optional(),
});

/** A task's `rows`, with its table read. The task's `output` then describes the joined table. */
export const Rows = z.object({
  from: z.string(),
  /** JSONL, with a line for each row. For a glob, a line is `{ file }`. */
  table: FileRef,
  total: z.int(),
  /** The size of all that the models see of the rows. */
  shownBytes: z.int(),
  columns: z.array(Column),
  /** Present if the rows are files: the other inputs, which every worker gets. */
  shared: z.array(z.string()).optional(),
  /** The rows' files whose text is from OCR. */
  scanned: z.array(z.string()).optional(),
  chunk: z.int(),
  /** The schema of one row's answer. */
  schema: z.looseObject({ properties: z.record(z.string(), z.unknown()) }),
  /** Each field of an answer, and its column in the output. The two differ where the input has the name already. */
  fields: z.array(z.tuple([z.string(), z.string()])),
  /** Decides the audit's samples. The guard chooses it when the run starts. */
  seed: Name.optional(),
});
export type Rows = z.infer<typeof Rows>;

/**
 * Why some rows are asked. "first" is the whole table, "again" a row that failed there, and "strong" a row that failed
 * twice or in an audit, or whose answer is an outlier. "sample" and "distrusted" are an audit's random rows and its least trusted rows.
 */
export const Purpose = z.enum(["first", "again", "strong", "sample", "distrusted"]);
export type Purpose = z.infer<typeof Purpose>;

/** The work of one agent. Rows count from 1. `note` says why the row's last answer was refused. */
const Chunk = z.object({ rows: z.array(z.int()), file: z.string().optional(), note: z.string().optional() });

/** Chunks that are asked side by side. The validator plans the next round once all of them have come back. */
export const Round = z.object({
  purpose: Purpose,
  chunks: z.array(Chunk),
  sample: z.object({ among: z.int(), expected: z.number() }).optional(),
});
export type Round = z.infer<typeof Round>;

/** What an agent made of its chunk: the JSON list that its model gave, or why there is none. */
export const ChunkResult = z.union([z.object({ file: FileRef }), z.object({ problem: z.string() })]);
export type ChunkResult = z.infer<typeof ChunkResult>;

export const Disagreement = z.object({ row: z.int(), field: z.string(), cheap: z.unknown(), strong: z.unknown() });
export type Disagreement = z.infer<typeof Disagreement>;

/** How a table stands. Its fields are public, and its lists hold only the first entries. */
export const RowsSummary = z.object({
  total: z.int(),
  /** The rows that have an answer, and the rows that were asked and have no valid answer. */
  done: z.int(),
  failed: z.int(),
  failures: z.array(z.object({ row: z.int(), file: z.string().optional(), problem: z.string() })),
  byStrong: z.int(),
  audit: z
    .object({
      sampled: z.int(),
      agreed: z.int(),
      /** Null until the audit has reached the task's share. */
      lowerBound: z.number().nullable(),
      /** The rows that the two models answered differently, sampled or not. */
      disagreed: z.int(),
      disagreements: z.array(Disagreement),
    })
    .nullable(),
});
export type RowsSummary = z.infer<typeof RowsSummary>;

/** The validator's account of a round. `checked` holds the round's answers, each found valid or not. */
export const Tally = z.object({
  checked: FileRef.optional(),
  summary: RowsSummary,
  /** The joined table as a JSON list, once every row has its final answer. */
  records: FileRef.optional(),
});

/** What has been asked so far, as the validator needs it. */
export const RowsProgress = z.object({
  checked: z.array(FileRef),
  /** The round that is not checked yet, with a result for each chunk that has come back. */
  round: Round.extend({ results: z.array(ChunkResult.nullish()) }).optional(),
  records: FileRef.optional(),
});
export type RowsProgress = z.infer<typeof RowsProgress>;

/** `window` is the smallest of the models' context windows, in tokens. */
export const RowsExamination = z.object({
  plan: Rows,
  progress: RowsProgress,
  window: z.int(),
  hasCheapModel: z.boolean(),
});
export type RowsExamination = z.infer<typeof RowsExamination>;

/** A row as a model sees it, less its number. */
export const shownCells = ({ columns }: Pick<Rows, "columns">, row: Record<string, unknown>): [string, unknown][] =>
  columns.flatMap(({ name, shownAs }) =>
    shownAs !== undefined && Object.hasOwn(row, name) ? [[shownAs, row[name]] as [string, unknown]] : [],
  );

/** Splits a row's schema in two. `root` has the keywords that must stay at a schema's root, and `row` has the rest. */
export function splitSchema({ $schema, $id: _, $defs, definitions, ...row }: Rows["schema"]): {
  root: Record<string, unknown>;
  row: Rows["schema"];
} {
  const root = Object.entries({ $schema, $defs, definitions }).filter(([, value]) => value !== undefined);
  return { root: Object.fromEntries(root), row };
}

export const isForAudit = (purpose: Purpose): boolean => purpose === "sample" || purpose === "distrusted";

export const isForCheapModel = (purpose: Purpose): boolean => purpose === "first" || purpose === "again";
