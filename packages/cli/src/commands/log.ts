import { requestFor } from "@errand/agent";
import type { RunHandle } from "@errand/client";
import { renderRequest } from "@errand/models";
import {
  agentOf,
  clip,
  describeEvent,
  digest,
  type Event,
  type EventOf,
  isEntry,
  modelOf,
  SummaryPrompt,
  Transcript,
  UsageError,
} from "@errand/protocol";
import { Session } from "../session.ts";
import { inert, oneLine, paint, print, printJson, tell } from "../view/terminal.ts";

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

const OPENERS: Event["type"][] = ["agent.briefed", "agent.told", "agent.advised", "context.edited", "attempt.reserved"];

interface LogFlags {
  json?: boolean;
  agent?: string;
  step?: number;
  request?: boolean;
  summary?: boolean;
}

/** `errand log`: the journal, a line an event; or one agent's, in full; or one request, exactly. */
export async function log(id: string, flags: LogFlags): Promise<number> {
  const { agent, step, json } = flags;
  const wantsRequest = flags.request || flags.summary;
  if ((wantsRequest && step === undefined) || (step !== undefined && agent === undefined)) {
    throw new UsageError("Name the agent and the step, as in --agent w1 --step 2.");
  }
  await using opened = await Session.openRun(id);
  const { run } = opened;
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

/** A step runs from its request to the results of its reply's calls. What the model is told opens the next one. */
async function* entriesOf(run: RunHandle): AsyncGenerator<LogEntry> {
  const progress = new Map<string, { replies: number; step: number }>();
  for await (const { sheet } of run.sheets()) {
    for (const event of sheet.events) {
      if (!("agent" in event)) {
        yield { at: sheet.at, event };
        continue;
      }
      const own = progress.get(event.agent) ?? { replies: 0, step: 1 };
      progress.set(event.agent, own);
      if (OPENERS.includes(event.type)) own.step = own.replies + 1;
      if (event.type === "model.replied") own.replies++;
      yield { at: sheet.at, event, agent: event.agent, step: own.step };
    }
  }
}

function printEntry({ at, event, agent = "run", step }: LogEntry, startedAt: number, inFull: boolean): void {
  if (ROUTINE.includes(event.type) || (event.type === "agent.released" && event.why !== "lost")) return;
  const lead = `${((at - startedAt) / 1000).toFixed(1).padStart(6)}s  ${agent.padEnd(6)} ${`${step ?? ""}`.padStart(3)}  `;
  const text = describeEvent(event);
  const body = inFull ? inert(text).replaceAll("\n", `\n${" ".repeat(lead.length)}`) : oneLine(clip(text, LINE_MAX));
  print(paint("dim", lead) + body);
}

/** Rebuilds the last request of a step, or for a summary before it, and checks it against the hash that was recorded. */
async function printRequest(run: RunHandle, id: string, step: number, ofSummary: boolean): Promise<number> {
  const transcript = new Transcript();
  let last: { event: EventOf<"attempt.reserved">; sent: Transcript } | undefined;
  for await (const event of run.events()) {
    if (!("agent" in event) || event.agent !== id) continue;
    if (isEntry(event)) transcript.add(event);
    if (
      event.type === "attempt.reserved" &&
      transcript.steps === step - 1 &&
      ofSummary === (event.summary !== undefined)
    )
      last = { event, sent: transcript.copy() };
  }
  if (!last) {
    throw new UsageError(
      `${id} sent no request for ${ofSummary ? "a summary before " : ""}step ${step}. It has had ${transcript.steps}.`,
    );
  }
  const { summary, cap, request: hash } = last.event;
  const model = modelOf(run.state, agentOf(run.state, id), summary);
  const request = summary
    ? requestFor(SummaryPrompt.parse(JSON.parse(await run.read(summary.prompt))), model)
    : last.sent;
  const body = renderRequest(model, { ...request, maxOutputTokens: cap }).body.toString();
  print(process.stdout.isTTY ? inert(body) : body);
  if (digest(body) === hash) return 0;
  throw new Error("This is not byte for byte what was sent: another version of errand laid that request out.");
}
