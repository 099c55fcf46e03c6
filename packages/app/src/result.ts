import { chmodSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Judge } from "@errand/checks";
import {
  type FileRef,
  filesOf,
  isRecognised,
  madeCalls,
  messageOf,
  type Output,
  type Recording,
  type ResultFormat,
  UsageError,
  type ValueSource,
} from "@errand/protocol";
import { recordingOf, shown } from "@errand/task";
import { recordWeb } from "./pages.ts";
import type { RunHandle } from "./run.ts";

export interface OutputValue {
  value: unknown;
  /** The schema describes the items of `value`, and not the whole. */
  eachRecord: boolean;
}

/**
 * The accepted output as the validator read it: JSON parsed, lines and rows as typed records, a binary file as bytes,
 * and all else as text.
 */
export async function readValue(run: RunHandle, judge: Judge): Promise<OutputValue | undefined> {
  const { output } = run.state.plan;
  const written = await run.output();
  if (!output || written === undefined) return undefined;
  const bytes = await run.binaryOutput();
  if (bytes) return { value: bytes, eachRecord: false };
  const text = written.replace(/^\uFEFF+/, "");
  if (/\.json$/i.test(output.file)) return { value: JSON.parse(text), eachRecord: false };
  if (!/\.(jsonl|ndjson|[ct]sv|xlsx)$/i.test(output.file)) return { value: written, eachRecord: false };

  const { guideFor } = await import("@errand/checks");
  return { value: await readRecords(run, judge), eachRecord: (await guideFor(output)).eachRecord };
}

/** The records of the accepted output, if the run has one and the output holds records. */
export async function readRecords(run: RunHandle, judge: Judge): Promise<unknown[] | undefined> {
  const { plan, ended, rows } = run.state;
  if (!plan.output || ended?.ending.status !== "accepted") return undefined;
  if (rows.records) return JSON.parse(await run.read(rows.records));
  const candidate = { path: plan.output.file, text: await run.read(ended.ending.file) };
  const { verdict, records } = await judge.reread({ output: plan.output, candidate });
  if (verdict.kind === "broken") throw new Error(`The output of run ${run.id} cannot be read here: ${verdict.message}`);
  return records;
}

/** The records of the accepted output, as a file of some format. */
export async function convertOutput(run: RunHandle, judge: Judge, format: ResultFormat): Promise<Uint8Array> {
  const { output, rows } = run.state.plan;
  if (run.state.ended?.ending.status !== "accepted" || !output)
    throw new UsageError(`Run ${run.id} has no accepted output, so it has no records.`);
  const records = await readRecords(run, judge);
  if (!records) throw new UsageError(`${output.file} holds no records, so it cannot be converted to ${format}.`);
  return (await import("@errand/checks")).writeRecords(records, format, {
    schema: output.schema,
    given: rows?.columns,
  });
}

export function requireSources(output: Output | undefined): asserts output {
  if (output?.checks.some(({ kind }) => ["grounded", "sourced", "row-grounded"].includes(kind))) return;
  throw new UsageError("The task has no `sourced` or `grounded` check, so its values have no sources. Add `sourced`.");
}

/** Where each sourced or grounded value of the accepted output stands in the run's inputs. */
export async function readSources(
  run: Pick<RunHandle, "state" | "read" | "blobs">,
  judge: Judge,
): Promise<ValueSource[]> {
  const { id, plan, ended } = run.state;
  const { output, inputs } = plan;
  requireSources(output);
  if (ended?.ending.status !== "accepted")
    throw new UsageError(`Run ${id} has no accepted output, so it has no sources.`);
  const candidate = { path: output.file, text: await run.read(ended.ending.file) };
  const tools = { calls: madeCalls(run.state), read: (ref: FileRef) => run.read(ref) };
  return judge.sources({ output, candidate, inputs: filesOf(inputs, run.blobs), tools }, plan.rows);
}

/**
 * @param converted what to write in place of the output, under the output's name with another extension
 * @returns the file's path, if there is an accepted output
 */
export async function saveOutput(
  run: RunHandle,
  folder: string,
  converted?: { format: ResultFormat; bytes: Uint8Array },
): Promise<string | undefined> {
  const name = run.state.plan.output?.file;
  const bytes = converted?.bytes ?? (await run.outputBytes());
  if (name === undefined || bytes === undefined) return undefined;
  const path = resolve(folder, converted ? name.replace(/\w+$/, converted.format) : name);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    const { mode } = statSync(path);
    // Whoever may read the file may run it.
    if (run.hasExecutableOutput) chmodSync(path, mode | ((mode & 0o444) >> 2));
  } catch (cause) {
    throw new Error(
      `Cannot write ${shown(path)} (${messageOf(cause)}). The output is safe: \`errand result ${run.id}\` prints it.`,
      { cause },
    );
  }
  return path;
}

export async function saveRecording(run: RunHandle, path: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const recording = {
    ...(await recordingOf(run.state.plan, run.events())),
    ...(await recordWeb(run)),
    scans: await scansOf(run),
  };
  writeFileSync(path, `${JSON.stringify(recording, null, 2)}\n`);
}

async function scansOf(run: RunHandle): Promise<Recording["scans"]> {
  const scans = [];
  for (const [, ref] of run.state.plan.inputs) {
    const text = ref.binary ? await run.read(ref) : "";
    if (isRecognised(text)) scans.push([ref.hash, text]);
  }
  return scans.length > 0 ? Object.fromEntries(scans) : undefined;
}
