import { type App, Session } from "@errand/app";
import { getGroup } from "@errand/app/group-state/group";
import { findRuns } from "@errand/app/list";
import { dollars, duration, oneLine, type RunSummary, stateOf } from "@errand/protocol";
import { wantedLabelsOf } from "@errand/task/pairs";
import { whereNoRunsAre } from "../subject.ts";
import { type JsonFlag, localTime, print, printJson, printTable, tell } from "../view/terminal.ts";

const RUNS_SHOWN = 30;

interface ListFlags extends JsonFlag {
  status?: RunSummary["status"][];
  task?: string;
  label?: string[];
  batch?: string;
  limit?: number;
}

/** `errand runs` */
export async function runs(app: App, flags: ListFlags): Promise<number> {
  const { json, status, task, label, batch, limit = json ? Infinity : RUNS_SHOWN } = flags;
  const filter = { status, task, labels: label && wantedLabelsOf(label), batch };
  await using session = app.hasRuns ? await Session.open(app) : undefined;
  if (session && batch) await getGroup(session.bus, batch);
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
