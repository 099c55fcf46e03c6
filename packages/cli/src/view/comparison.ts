import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasBrokenDown, type Item, judged, type RunHandle, shown } from "@errand/client";
import { type Batch, type BatchSummary, type Comparison, count, type ItemResult, messageOf } from "@errand/protocol";
import { type Kind, outOf, type Spec, type Supply } from "../batch/kind.ts";
import { costOf, nextSteps, paragraphs, renderItem, stateOf } from "../batch/report.ts";
import { checkDestinations } from "../commands/follow.ts";
import { inert, oneLine, paint, print, printJson, table, warn } from "../view/terminal.ts";
import { type Call, callsOf } from "./calls.ts";
import { callsCsv, runsCsv } from "./csv.ts";
import { type ComparisonSummary, isFinished, summarizeComparison } from "./figures.ts";
import { listRecordings, recordingPath, saveRecording } from "./recordings.ts";
import { supplyVariants } from "./supply.ts";
import { variantRows } from "./tables.ts";
import { placeOf } from "./variants.ts";

const REPORT = "report.html";
const EXIT_WAITING = 3;

/** `compare`: the same task under each variant, with one report on them all. */
export class CompareKind implements Kind {
  private readonly work: Comparison;
  private readonly isJson: boolean;
  private readonly calls = new Map<string, Call[]>();

  constructor(work: Comparison, isJson: boolean) {
    this.work = work;
    this.isJson = isJson;
  }

  supply(spec: Spec): Promise<Supply> {
    return supplyVariants(spec, this.work);
  }

  checkDestinations({ out }: Spec, { prepared }: Supply): void {
    const sources = new Set(prepared.flatMap(({ task }) => [...task.paths]));
    for (const file of [REPORT, "runs.csv", "calls.csv"]) checkDestinations({ out }, file, sources);
    if (prepared.some(({ task }) => !task.job.output))
      warn("The task names no output, so nothing can be accepted. Only cost and time can be compared.");

    const { record, variants, repeat } = this.work;
    if (!record) return;
    for (const variant of variants) {
      const paths = Array.from({ length: repeat }, (_, round) => recordingPath(record, variant, round + 1));
      for (const path of paths) checkDestinations({ record: path }, undefined);
      const other = listRecordings(record, variant).find((path) => !paths.includes(path));
      if (other) warn(`--record: ${shown(other)} is not of this comparison, and a replay would take it too.`);
    }
  }

  async deliver(
    _: Batch,
    { index }: Item,
    result: ItemResult,
    run: RunHandle | undefined,
  ): Promise<string | undefined> {
    if (!run) return undefined;
    this.calls.set(run.id, await callsOf(run));
    const { record, variants } = this.work;
    const { variant, attempt } = placeOf(this.work, index);
    if (record && isFinished(result)) await saveRecording(recordingPath(record, variants[variant] ?? [], attempt), run);
    return this.isJson ? undefined : renderItem(result);
  }

  /** Failed attempts are what it set out to count, so they do not fail it, unless none says anything of a variant. */
  async conclude(record: Batch, batch: BatchSummary): Promise<number> {
    const summary = summarizeComparison(this.work, batch);
    const out = outOf(record);
    await this.writeReport(summary, out);
    if (this.isJson) printJson({ ...summary, report: join(out, REPORT) });
    else print(`\n${this.render(record, batch, summary, oneLine(shown(join(out, REPORT))))}`);
    if (summary.status === "finished") return summary.runs.every(hasBrokenDown) ? 1 : 0;
    return judged(batch.runs).every((run) => isFinished(run) || run.status === "waiting") ? EXIT_WAITING : 1;
  }

  show(record: Batch, batch: BatchSummary): void {
    const summary = summarizeComparison(this.work, batch);
    if (this.isJson) printJson(summary);
    else
      print(
        this.render(record, batch, summary, summary.status === "finished" && `errand resume ${record.id} --out DIR`),
      );
  }

  private async writeReport(summary: ComparisonSummary, out: string): Promise<void> {
    const { reportFiles } = await import("./page.ts");
    const note = this.work.recordings?.notes.join(" ") ?? "";
    const files = {
      "runs.csv": runsCsv(summary, note),
      "calls.csv": callsCsv(summary, this.calls, note),
      ...reportFiles(summary, this.calls, note),
    };
    try {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(out, name)), { recursive: true });
        writeFileSync(join(out, name), text);
      }
    } catch (cause) {
      const fix = `The runs are safe: \`errand resume ${summary.id} --out DIR\` writes it again.`;
      throw new Error(`Cannot write the report in ${shown(out)} (${messageOf(cause)}). ${fix}`, { cause });
    }
  }

  private render(record: Batch, batch: BatchSummary, summary: ComparisonSummary, report: string | false): string {
    const { task, id, detail, runs, verdict, notes } = summary;
    const [head = "", ...lines] = table(variantRows(summary), 1);
    const state = summary.status === "finished" ? summary.status : stateOf(batch);
    const cost = costOf(summary);
    return paragraphs([
      [`${oneLine(task)} ${id} ${state}: ${count(runs.length, "run")}, ${cost}`, ...(detail ? [inert(detail)] : [])],
      [paint("dim", head), ...lines],
      [paint("bold", inert(verdict)), ...notes.map((note) => paint("yellow", inert(note)))],
      table([...(report ? [["Report", report]] : []), ...nextSteps(record, batch)]),
    ]);
  }
}
