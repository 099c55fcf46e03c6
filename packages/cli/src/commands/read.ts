import { shown } from "@errand/client";
import { dollars, type RunSummary, summarize, UsageError } from "@errand/protocol";
import { hasRuns, Session, whereNoRunsAre } from "../session.ts";
import { renderReport } from "../view/report.ts";
import { duration, inert, oneLine, paint, print, printJson, table, tell } from "../view/terminal.ts";
import { saveOutput } from "./follow.ts";

const RUNS_SHOWN = 30;

/** `errand runs` */
export async function runs({
  json,
  limit = json ? Infinity : RUNS_SHOWN,
}: {
  json?: boolean;
  limit?: number;
}): Promise<number> {
  const summaries: RunSummary[] = [];
  if (hasRuns()) {
    await using session = await Session.open();
    for await (const summary of session.client.list()) if (summaries.push(summary) > limit) break;
  }
  const listed = summaries.slice(0, limit);
  if (json) printJson(listed);
  else if (listed.length === 0)
    print(`No runs yet${whereNoRunsAre()}. Try \`errand demo\`, or \`errand init\` for a task of your own.`);
  else {
    const [head = "", ...lines] = table(
      [["run", "task", "status", "started", "time", "cost", ""], ...listed.map(row)],
      4,
      6,
    );
    print([paint("dim", head), ...lines].join("\n"));
  }
  if (summaries.length > limit) tell(`These are the latest ${limit}. --limit N lists more.`);
  return 0;
}

function row({
  id,
  task,
  status,
  reason,
  startedAt,
  seconds,
  usd,
  unconfirmedUsd,
  replayed,
  labels,
  batch,
}: RunSummary): string[] {
  const notes = [
    ...(replayed ? ["replayed"] : []),
    ...(unconfirmedUsd > 0 ? [`+${dollars(unconfirmedUsd)} unconfirmed`] : []),
    ...(batch ? [batch] : []),
    ...Object.entries(labels).map(([key, value]) => oneLine(`${key}=${value}`)),
  ];
  const started = new Date(startedAt).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  return [
    id,
    oneLine(task),
    status === "stopped" ? `stopped (${reason})` : status,
    started,
    duration(seconds),
    dollars(usd),
    notes.join(" "),
  ];
}

/** `errand show` */
export async function show(id: string, { json }: { json?: boolean }): Promise<number> {
  await using opened = await Session.openRun(id);
  const summary = summarize(opened.run.state, Date.now());
  if (json) printJson(summary);
  else print(renderReport(opened.run.state, summary, { withContext: true }));
  return 0;
}

/** `errand result`: the accepted output, byte for byte unless it goes to a terminal. Changes are a patch. */
export async function result(
  id: string,
  { json, out, diff }: { json?: boolean; out?: string; diff?: boolean },
): Promise<number> {
  await using opened = await Session.openRun(id);
  const { run } = opened;
  const text = await run.output();
  const file = run.state.plan.output?.file;
  if (diff && !run.state.plan.output?.changes) {
    throw new UsageError(`Run ${run.id} has no patch, since its task has no \`output.changes\`. Leave out --diff.`);
  }
  if (text === undefined) {
    const { status } = summarize(run.state, Date.now());
    throw new Error(`Run ${run.id} has no accepted output: it is ${status}. \`errand show ${run.id}\` says more.`);
  }
  if (diff && text === "") tell("The patch is empty: the inputs passed as they were.");
  if (out !== undefined) {
    const path = await saveOutput(run, out);
    if (!path) throw new UsageError(`Run ${run.id} names no output file. Leave out --out to print its answer.`);
    if (json) printJson({ path });
    else print(oneLine(shown(path)));
  } else if (json) {
    print(inert(file?.toLowerCase().endsWith(".json") ? text.trim() : JSON.stringify(text)));
  } else if (process.stdout.isTTY || !file) {
    print((process.stdout.isTTY ? inert(text) : text).replace(/\n$/, ""));
  } else {
    process.stdout.write(text);
  }
  return 0;
}
