import { readValue } from "@errand/app/result";
import type { RunHandle } from "@errand/app/run";
import type { Judge } from "@errand/checks";
import { clip, describeAsking, type RunSummary } from "@errand/protocol";
import { z } from "zod";

/** A client's model reads all of it, so a long output comes in parts. */
const OUTPUT_LENGTH_MAX = 20_000;
const BYTES_MAX = (OUTPUT_LENGTH_MAX * 3) / 4;
const NOTE_LENGTH_MAX = 500;
const NOTES_MAX = 5;

/** What every tool gives. Its fields are public. */
export const RunReport = z.looseObject({
  id: z.string(),
  task: z.string(),
  status: z.string().describe('"accepted" means that the output has passed the task\'s checks.'),
  reason: z.string().nullable(),
  detail: z.string().nullable().describe("Why it is not done, and what can be done about that."),
  usd: z.number().describe("What it has cost."),
  unconfirmedUsd: z.number().describe("The most that it can have cost besides."),
  seconds: z.number(),
  output: z.object({ file: z.string(), records: z.int().nullable() }).nullable(),
  warnings: z.array(z.string()),
  value: z.unknown().optional().describe("The whole output or answer, if it is short."),
  base64: z.string().optional().describe("An output that is not text, if it is small."),
  part: z
    .object({ text: z.string(), length: z.int(), nextOffset: z.int().nullable() })
    .optional()
    .describe("A part of a longer one, which has `length` characters."),
});
export type RunReport = z.infer<typeof RunReport>;

export async function reportOf(judge: Judge, run: RunHandle, offset = 0): Promise<RunReport> {
  const summary = run.summary();
  const { id, task, status, reason, usd, unconfirmedUsd, seconds, output } = summary;
  const warnings = summary.warnings.slice(0, NOTES_MAX).map((warning) => clip(warning, NOTE_LENGTH_MAX));
  const result = {
    id,
    task,
    status,
    reason,
    detail: detailOf(summary),
    usd,
    unconfirmedUsd,
    seconds,
    output,
    warnings,
  };
  const bytes = await run.binaryOutput();
  if (bytes && bytes.length > BYTES_MAX)
    return { ...result, detail: `Save the file with: errand result ${id} --out DIR` };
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
