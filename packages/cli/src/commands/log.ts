import type { App } from "@errand/app";
import type { RunHandle } from "@errand/app/run";
import { rebuildRequest } from "@errand/app/watch/requests";
import { StepCounter } from "@errand/app/watch/steps";
import { clip, describeEvent, type Event, inert, oneLine, UsageError } from "@errand/protocol";
import { withSubject } from "../subject.ts";
import { paint, print, printJson, tell } from "../view/terminal.ts";

const LINE_MAX = 200;

/** The guard's own bookkeeping, which only `--json` shows. */
const ROUTINE: Event["type"][] = [
  "agent.queued",
  "agent.claimed",
  "agent.advised",
  "attempt.reserved",
  "candidate.examined",
  "call.requested",
  "call.reviewed",
];

interface LogFlags {
  json?: boolean;
  agent?: string;
  step?: number;
  request?: boolean;
  summary?: boolean;
}

/** `errand log`: the journal, a line an event; or one agent's, in full; or one request, exactly. */
export async function log(app: App, id: string, flags: LogFlags): Promise<number> {
  const { agent, step } = flags;
  if (((flags.request || flags.summary) && step === undefined) || (step !== undefined && agent === undefined)) {
    throw new UsageError("Name the agent and the step, as in --agent w1 --step 2.");
  }
  return withSubject(app, id, (_, run) => printLog(run, flags));
}

async function printLog(run: RunHandle, flags: LogFlags): Promise<number> {
  const { agent, step, json } = flags;
  const wantsRequest = flags.request || flags.summary;
  if (agent !== undefined && !run.state.agents.has(agent)) {
    throw new UsageError(
      `Run ${run.id} has no agent ${agent}. Its agents are: ${[...run.state.agents.keys()].join(", ")}.`,
    );
  }
  if (wantsRequest && agent && step) return await printRequest(run, agent, step, flags.summary === true);

  const kept = [];
  for await (const entry of entriesOf(run)) {
    if ((agent && entry.agent !== agent) || (step && entry.step !== step)) continue;
    if (json) kept.push({ at: new Date(entry.at).toISOString(), step: entry.step, ...entry.event });
    else printEntry(entry, run.state.startedAt, agent !== undefined);
  }
  if (json) printJson(kept);
  else if (run.state.plan.replay) tell("This was a replay: its costs are the recording's, and nothing was spent.");
  return 0;
}

interface LogEntry {
  at: number;
  event: Event;
  agent?: string;
  step?: number;
}

async function* entriesOf(run: RunHandle): AsyncGenerator<LogEntry> {
  const steps = new StepCounter();
  for await (const { commit } of run.commits()) {
    for (const event of commit.events) yield { at: commit.at, event, ...steps.place(event) };
  }
}

function printEntry({ at, event, agent = "run", step }: LogEntry, startedAt: number, inFull: boolean): void {
  if (ROUTINE.includes(event.type) || (event.type === "agent.released" && event.why !== "lost")) return;
  const lead = `${((at - startedAt) / 1000).toFixed(1).padStart(6)}s  ${agent.padEnd(6)} ${`${step ?? ""}`.padStart(3)}  `;
  const text = describeEvent(event);
  const body = inFull ? inert(text).replaceAll("\n", `\n${" ".repeat(lead.length)}`) : oneLine(clip(text, LINE_MAX));
  print(paint("dim", lead) + body);
}

async function printRequest(run: RunHandle, agent: string, step: number, ofSummary: boolean): Promise<number> {
  const { body, isExact } = await rebuildRequest(run, { agent, step, ofSummary });
  print(process.stdout.isTTY ? inert(body) : body);
  if (isExact) return 0;
  throw new Error("This is not byte for byte what was sent: another version of errand laid that request out.");
}
