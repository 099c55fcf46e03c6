// What a user is told of a task with `rows` before it runs, and what can be taken out of its run besides the output.
import type { Judge } from "@errand/checks";
import {
  auditOf,
  costOf,
  count,
  type Disagreement,
  dollars,
  filesOf,
  type Model,
  type ModelAssignments,
  type Nanos,
  noTokens,
  priceAt,
  type ResolvedTask,
  type Rows,
  rowsToExamine,
  toUsd,
  UsageError,
} from "@errand/protocol";
import type { RunHandle } from "./run.ts";

const BYTES_PER_TOKEN = 3.5;
/** What errand adds to a request: for a table, and for a file, whose worker has all the usual tools. */
const PROMPT_TOKENS = { table: 150, file: 1200 };
const ANSWER_TOKENS = { row: 6, field: 10 };
/** A short file is answered in one step, and a longer file is read first. */
const STEPS_PER_FILE = 1.5;
/**
 * Estimates an audit's sample: this number divided by the share of rows that may disagree. The estimate assumes a cheap
 * model that agrees far more often than the task demands. A small table needs a smaller sample.
 */
const AUDIT_ROWS_PER_SHARE = 10;

/** The number of rows, and what they are likely to cost if each is asked once. Without models, the number alone. */
export function describeRowsJob(job: ResolvedTask, rows: Rows, lineup?: ModelAssignments): string {
  const { output, limits } = job;
  const size = count(rows.total, "row");
  if (!lineup || rows.total === 0) return `${size}.`;
  const [cheap, strong] = [lineup.pools[0]?.model ?? lineup.parent, lineup.parent];
  const [byCheap = 0, byStrong = 0] = [cheap, strong].map((model) => costOfAll(job, rows, model));
  const audit = lineup.pools.length > 0 && auditOf(output);
  const sampled = audit ? 1 / (1 + (rows.total * (1 - audit.agree)) / AUDIT_ROWS_PER_SHARE) : 0;
  const likely = byCheap + sampled * byStrong;
  const about = (nanos: Nanos): string => dollars(Number(toUsd(nanos).toPrecision(2)));
  return [
    `${size}, at an estimated cost of ${about(likely)}.`,
    ...(audit ? [`If the audit has to give the strong model every row, about ${about(byCheap + byStrong)}.`] : []),
    ...(likely > limits.nanos ? [`That is over limits.usd, so the run may stop early.`] : []),
  ].join(" ");
}

function costOfAll({ goal, instructions, rules }: ResolvedTask, rows: Rows, model: Model): Nanos {
  const requests = rows.shared ? rows.total * STEPS_PER_FILE : Math.ceil(rows.total / rows.chunk);
  const fixed = Buffer.byteLength(JSON.stringify([goal, instructions, rules, rows.schema])) / BYTES_PER_TOKEN;
  const input = requests * (fixed + PROMPT_TOKENS[rows.shared ? "file" : "table"]) + rows.shownBytes / BYTES_PER_TOKEN;
  const output = rows.total * (ANSWER_TOKENS.row + rows.fields.length * ANSWER_TOKENS.field);
  return costOf({ ...noTokens(), uncachedInput: Math.round(input), output }, priceAt(model, Date.now()));
}

function caseOf(run: RunHandle, what: string): Parameters<Judge["rows"]>[1] {
  const { output, inputs } = run.state.plan;
  const rows = rowsToExamine(run.state);
  if (!rows || !output) throw new UsageError(`Run ${run.id} has no \`rows\`, so it has no ${what}.`);
  return { ...rows, output, inputs: filesOf(inputs, run.blobs) };
}

/** The rows that have a valid answer so far. The table is not accepted: no audit and no check of the whole has seen it. */
export const readPartial = (run: RunHandle, judge: Judge): ReturnType<typeof judge.rows<"partial">> =>
  judge.rows("partial", caseOf(run, "partial table"));

export const readDisagreements = async (run: RunHandle, judge: Judge): Promise<Disagreement[]> =>
  judge.rows("disagreements", caseOf(run, "disagreements"));
