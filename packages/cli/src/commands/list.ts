import { type App, Session } from "@errand/app";
import { listRuns } from "@errand/app/list";
import { dollars, duration, oneLine, type RunSummary, stateOf } from "@errand/protocol";
import { whereNoRunsAre } from "../subject.ts";
import { type JsonFlag, localTime, print, printJson, printTable, tell } from "../view/terminal.ts";

const RUNS_SHOWN = 30;

/** `errand runs` */
export async function runs(app: App, flags: JsonFlag & { limit?: number }): Promise<number> {
  const { json, limit = json ? Infinity : RUNS_SHOWN } = flags;
  const summaries: RunSummary[] = [];
  if (app.hasRuns) {
    await using session = await Session.open(app);
    for await (const summary of listRuns(session.bus)) if (summaries.push(summary) > limit) break;
  }
  const listed = summaries.slice(0, limit);
  if (json) printJson(listed);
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
