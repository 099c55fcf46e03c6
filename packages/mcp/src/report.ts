import { readValue } from "@errand/app/result";
import { RESULT_VIEWS, type ResultView } from "@errand/app/result-views";
import type { RunHandle } from "@errand/app/run";
import type { Judge } from "@errand/checks";
import { clip, describeAsking, Labels, RunSummary } from "@errand/protocol";
import { z } from "zod";

/** A client's model reads all of it, so a long output comes in parts. */
const OUTPUT_LENGTH_MAX = 20_000;
const BYTES_MAX = (OUTPUT_LENGTH_MAX * 3) / 4;
const NOTE_LENGTH_MAX = 500;
const NOTES_MAX = 5;

/** What a tool gives of a run. Its fields are public. */
export const RunReport = z.looseObject({
  id: z.string(),
  task: z.string(),
  status: z.string().describe('"accepted" means that the output has passed the task\'s checks.'),
  reason: z.string().nullable(),
  detail: z.string().nullable().describe("Why it is not done, and what can be done about that."),
  usd: z.number().describe("What it has cost."),
  unconfirmedUsd: z.number().describe("The most that it can have cost besides."),
  replayed: z.boolean().describe("The replies came from a recording, so nothing was spent."),
  seconds: z.number(),
  output: z.object({ file: z.string(), records: z.int().nullable() }).nullable(),
  warnings: z.array(z.string()),
  assurance: RunSummary.shape.assurance.describe("What the checks have shown of the output, and what they have not."),
  rows: z.object({ total: z.int(), done: z.int(), failed: z.int() }).optional(),
  from: RunSummary.shape.from,
  value: z.unknown().optional().describe("The whole output or answer, if it is short."),
  base64: z.string().optional().describe("An output that is not text, if it is small."),
  part: z
    .object({ text: z.string(), length: z.int(), nextOffset: z.int().nullable() })
    .optional()
    .describe("A part of a longer one, which has `length` characters."),
});
export type RunReport = z.infer<typeof RunReport>;

export const RunList = z.looseObject({
  runs: z.array(
    z.looseObject({
      ...RunReport.pick({ id: true, task: true, status: true, reason: true, usd: true }).shape,
      startedAt: z.string(),
      labels: Labels,
    }),
  ),
});
export type RunList = z.infer<typeof RunList>;

export const listOf = (runs: RunSummary[]): RunList => ({
  runs: runs.map(({ id, task, status, reason, usd, startedAt, labels }) => ({
    id,
    task,
    status,
    reason,
    usd,
    startedAt,
    labels,
  })),
});

function reportWithoutOutput(summary: RunSummary): RunReport {
  const { id, task, status, reason, usd, unconfirmedUsd, replayed, seconds, output, assurance, from, rows } = summary;
  const warnings = summary.warnings.slice(0, NOTES_MAX).map((warning) => clip(warning, NOTE_LENGTH_MAX));
  const figures = { usd, unconfirmedUsd, replayed, seconds };
  const counted = rows && { rows: { total: rows.total, done: rows.done, failed: rows.failed } };
  const detail = detailOf(summary);
  return {
    id,
    task,
    status,
    reason,
    detail,
    ...figures,
    output,
    warnings,
    assurance,
    ...counted,
    ...(from && { from }),
  };
}

export async function reportOf(
  judge: Judge,
  run: RunHandle,
  { view = "output", offset = 0 }: { view?: ResultView | "output"; offset?: number } = {},
): Promise<RunReport> {
  const result = reportWithoutOutput(run.summary());
  if (view !== "output") {
    if (result.status === "running" && view !== "partial") return result;
    const value = await RESULT_VIEWS[view](run, judge);
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return {
      ...result,
      ...(offset > 0 || text.length > OUTPUT_LENGTH_MAX ? { part: partOf(text, offset) } : { value }),
    };
  }
  const bytes = await run.binaryOutput();
  if (bytes && bytes.length > BYTES_MAX)
    return { ...result, detail: `Save the file with: errand result ${run.id} --out DIR` };
  if (bytes) return { ...result, base64: bytes.toString("base64") };
  const text = await run.output();
  if (text === undefined) return result;
  if (offset > 0 || text.length > OUTPUT_LENGTH_MAX) return { ...result, part: partOf(text, offset) };
  const { value } = (await readValue(run, judge)) ?? { value: text };
  // A table's records repeat its heading, so they can be many times as long as it is.
  return JSON.stringify(value).length > 2 * OUTPUT_LENGTH_MAX
    ? { ...result, part: partOf(text, 0) }
    : { ...result, value };
}

function partOf(whole: string, offset: number): RunReport["part"] {
  const text = whole.slice(offset, offset + OUTPUT_LENGTH_MAX).replace(/[\ud800-\udbff]$/, "");
  const end = offset + text.length;
  return { text, length: whole.length, nextOffset: end < whole.length ? end : null };
}

function detailOf({ id, status, detail, inbox }: RunSummary): string | null {
  const asks = inbox.slice(0, NOTES_MAX).map((item) => `${item.id} ${clip(describeAsking(item), NOTE_LENGTH_MAX)}`);
  const why = detail && clip(detail, NOTES_MAX * NOTE_LENGTH_MAX);
  if (status === "running") return "Call get_run with this id to wait for its end.";
  if (status === "waiting")
    return ["Only a person can respond, with `errand inbox`. Then call get_run.", ...asks].join("\n");
  return status === "stopped" || status === "rejected" ? `${why} Only a person can go on: errand resume ${id}` : why;
}
