import type { App, Session } from "@errand/app";
import { convertOutput, readSources, saveOutput } from "@errand/app/result";
import type { RunHandle } from "@errand/app/run";
import { draftOf, inert, oneLine, type ResultFormat, UsageError } from "@errand/protocol";
import { shown } from "@errand/task";
import { withSubject } from "../subject.ts";
import { printSources } from "../view/assurance.ts";
import { renderReport } from "../view/report.ts";
import { type JsonFlag, print, printJson, tell } from "../view/terminal.ts";

/** `errand show` */
export async function show({ app }: Session, run: RunHandle, { json }: JsonFlag): Promise<number> {
  if (json) printJson(run.summary());
  else print(renderReport(app, run.state, run.summary(), { withContext: true }));
  return 0;
}

type ResultFlags = JsonFlag & {
  out?: string;
  diff?: boolean;
  sources?: boolean;
  format?: ResultFormat;
  partial?: boolean;
  disagreements?: boolean;
};

/** `errand result`: the accepted output, byte for byte unless it goes to a terminal. Changes are a patch. */
export const result = (app: App, id: string, flags: ResultFlags): Promise<number> =>
  withSubject(app, id, async (_, run) => {
    if (flags.partial) return (await import("./rows.ts")).printPartial(run, flags);
    if (flags.disagreements) return (await import("./rows.ts")).printDisagreements(run, flags);
    return printResult(run, flags);
  });

async function printDifference(run: RunHandle, { json, out }: ResultFlags): Promise<number> {
  if (out !== undefined) throw new UsageError("--diff prints the difference from the last output. Leave out --out.");
  const difference = await (await import("@errand/app/difference")).readDifference(run);
  if (difference === "") tell("The output is the same as the last.");
  if (json) printJson(difference);
  else process.stdout.write(process.stdout.isTTY ? inert(difference) : difference);
  return 0;
}

async function printResult(run: RunHandle, { json, out, diff, sources, format }: ResultFlags): Promise<number> {
  const text = await run.output();
  const bytes = await run.binaryOutput();
  const file = run.state.plan.output?.file;
  if (diff && run.state.plan.from && !run.state.plan.output?.changes) return printDifference(run, { json, out });
  if (diff && !run.state.plan.output?.changes) {
    throw new UsageError(`Run ${run.id} has no patch, since its task has no \`output.changes\`. Leave out --diff.`);
  }
  if (text === undefined) {
    const { status, rows } = run.summary();
    const partial = rows?.done ? " Add --partial for the rows that have an answer." : "";
    throw new Error(
      `Run ${run.id} has no accepted output: it is ${status}. \`errand show ${run.id}\` says more.${partial}`,
    );
  }
  if (diff && text === "") tell("The patch is empty: the inputs passed as they were.");
  if (json && format && format !== "json" && out === undefined)
    throw new UsageError(`--json and --format ${format} ask for different things. Leave out one of them.`);
  await using judge = sources || format ? (await import("@errand/app/load")).openJudge() : undefined;
  const converted = format && judge && { format, bytes: await convertOutput(run, judge, format) };
  if (sources && judge) {
    printSources(await readSources(run, judge), { json });
  } else if (out !== undefined) {
    const path = await saveOutput(run, out, converted);
    if (!path) throw new UsageError(`Run ${run.id} names no output file. Leave out --out to print its answer.`);
    if (json) printJson({ path });
    else print(oneLine(shown(path)));
  } else if (converted && (format !== "xlsx" || !process.stdout.isTTY)) {
    process.stdout.write(process.stdout.isTTY ? inert(Buffer.from(converted.bytes).toString()) : converted.bytes);
  } else if (converted) {
    throw new UsageError("A workbook cannot be shown in a terminal. Send it to a file, or add --out FOLDER.");
  } else if (bytes && json) {
    printJson({ base64: bytes.toString("base64") });
  } else if (bytes && process.stdout.isTTY) {
    throw new UsageError(
      `${file} is not text, so it cannot be shown in a terminal. Send it to a file, or add --out FOLDER.`,
    );
  } else if (json) {
    print(
      inert(
        draftOf(file ?? "")
          .toLowerCase()
          .endsWith(".json")
          ? text.trim()
          : JSON.stringify(text),
      ),
    );
  } else if (process.stdout.isTTY || !file) {
    print((process.stdout.isTTY ? inert(text) : text).replace(/\n$/, ""));
  } else {
    process.stdout.write((await run.outputBytes()) ?? text);
  }
  return 0;
}
