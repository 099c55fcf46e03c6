import { type App, Session } from "@errand/app";
import { findRuns } from "@errand/app/list";
import { dollars, duration, oneLine, RunSummary, stateOf, UsageError } from "@errand/protocol";
import { labelsOf } from "@errand/task/pairs";
import { whereNoRunsAre } from "../subject.ts";
import { type JsonFlag, localTime, print, printJson, printTable, tell } from "../view/terminal.ts";

const RUNS_SHOWN = 30;

interface ListFlags extends JsonFlag {
  status?: string[];
  task?: string;
  label?: string[];
  batch?: string;
  limit?: number;
}

/** `errand runs` */
export async function runs(app: App, flags: ListFlags): Promise<number> {
  const { json, status, task, label, batch, limit = json ? Infinity : RUNS_SHOWN } = flags;
  const filter = { status: status?.map(statusOf), task, labels: label && labelsOf(label), batch };
  await using session = app.hasRuns ? await Session.open(app) : undefined;
  const summaries = session ? await findRuns(session.bus, { ...filter, limit: limit + 1 }) : [];
  const listed = summaries.slice(0, limit);
  if (json) printJson(listed);
  else if (listed.length === 0 && session && Object.values(filter).some(Boolean)) print("No run fits.");
  else if (listed.length === 0)
    print(`No runs yet${whereNoRunsAre(app)}. Try \`errand demo\`, or \`errand init\` for a task of your own.`);
  else printTable([["run", "task", "status", "started", "time", "cost", ""], ...listed.map(row)], 4, 6);
  if (summaries.length > limit) tell(`These are the latest ${limit}. --limit N lists more.`);
  return 0;
}

function statusOf(written: string): RunSummary["status"] {
  const { options } = RunSummary.shape.status;
  const status = options.find((known) => known === written);
  if (!status) throw new UsageError(`--status ${written}: give one of ${options.join(", ")}.`);
  return status;
}

function row(summary: RunSummary): string[] {
  const { id, task, startedAt, seconds, usd, unconfirmedUsd, replayed, labels, batch, from } = summary;
  const notes = [
    ...(replayed ? ["replayed"] : []),
    ...(unconfirmedUsd > 0 ? [`+${dollars(unconfirmedUsd)} unconfirmed`] : []),
    ...(batch ? [batch] : []),
    ...(from ? [`from ${from.run}`] : []),
    ...Object.entries(labels).map(([key, value]) => oneLine(`${key}=${value}`)),
  ];
  return [id, oneLine(task), stateOf(summary), localTime(startedAt), duration(seconds), dollars(usd), notes.join(" ")];
}
