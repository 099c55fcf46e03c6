import type { ModelCall } from "@errand/app/watch/model-calls";
import type { Moment, Trace } from "@errand/app/watch/trace";
import {
  agentOf,
  clip,
  isLongNumber,
  oneLine,
  parseExactly,
  statusOf,
  summarizeAgent,
  type ToolCall,
} from "@errand/protocol";
import { isRoutine, type Note, noteOf, type ShownImage, shown } from "./notes.ts";
import type { AgentFigures } from "./overview.ts";
import { type Asked, mapPage, type Page, pageOf } from "./paging.ts";
import { searched } from "./search.ts";

const STEPS_A_PAGE = 50;
const AGENTS_MAX = 1000;
const TASK_MAX = 60;

/** A note whose text is bare, without the words that introduce it. */
export type Passage = Note & {
  heading?: string;
  images?: ShownImage[];
  call?: { name: string; arguments: [name: string, value: string][] };
};

export interface Step {
  step: number;
  calls: ModelCall[];
  passages: Passage[];
}

export interface TranscriptView {
  agent: AgentFigures;
  parent: string | undefined;
  workers: string[];
  tools: string[];
  calls: ModelCall[];
  steps: Page<Step>;
}

/** If a `step` is asked for, this gives the page that holds that step. */
export function transcriptView(trace: Trace, asked: Asked): TranscriptView {
  const agent = agentOf(trace.state, asked.agent ?? "");
  const track = trace.track(agent.id);
  const calls = track.calls.all;
  const all = [...Map.groupBy(track.moments, ({ step = 1 }) => step)];
  const steps = searched(all, asked.search, ([, moments]) => passagesOf(moments).flatMap(wordsOf).join("\n"));
  const page = pageOf(steps, STEPS_A_PAGE, asked.step ? Math.ceil(Number(asked.step) / STEPS_A_PAGE) : asked.page);
  return {
    agent: summarizeAgent(trace.state, agent),
    parent: agent.parent?.id,
    workers: agent.children.map(({ id }) => id),
    tools: agent.tools,
    calls,
    steps: mapPage(page, ([step, moments]) => ({
      step,
      calls: calls.filter((call) => call.step === step),
      passages: passagesOf(moments),
    })),
  };
}

const wordsOf = ({ text, call }: Passage): string[] => (call ? [call.name, ...call.arguments.flat()] : [text]);

export interface AgentsView {
  /** Of the agents that answer rows or `llm()` calls, which can be thousands, only the first are listed. */
  agents: { id: string; steps: number; status: string; task: string }[];
  unlisted: number;
}

export function agentsView({ state: run }: Trace): AgentsView {
  const all = [...run.agents.values()].slice(run.plan.rows ? 1 : 0);
  const listed = all.filter(({ role }, index) => index < AGENTS_MAX || (role !== "row" && role !== "llm"));
  return {
    agents: listed.map((agent) => ({
      id: agent.id,
      steps: agent.steps,
      status: statusOf(run, agent),
      task: agent.role === "worker" ? clip(oneLine(agent.task), TASK_MAX) : "",
    })),
    unlisted: all.length - listed.length,
  };
}

/** A reply's calls are shown one at a time, each followed by what it led to: an approval, say, and then its result. */
function passagesOf(moments: Moment[]): Passage[] {
  const passages: Passage[] = [];
  let laterCalls: Passage[] = [];
  // Once a brief has been told, the telling has all of it.
  const isTold = moments.some(({ event }) => event.type === "agent.told" && event.briefed);
  for (const moment of moments) {
    if (isRoutine(moment.event) || (isTold && moment.event.type === "agent.briefed")) continue;
    const [{ event }, note] = [moment, noteOf(moment)];
    if (event.type === "agent.prompted") passages.push({ ...note, heading: "System", text: event.system });
    else if (event.type === "agent.told")
      passages.push({ ...note, heading: event.briefed ? "Brief" : "Told", text: event.text });
    else if (event.type === "model.replied") {
      const { text, calls } = event.reply;
      if (text || calls.length === 0) passages.push({ ...note, heading: "Reply", text });
      laterCalls = calls.map((call) => ({
        ...note,
        heading: "Call",
        text: "",
        call: { name: call.name, arguments: argumentsOf(call) },
      }));
      passages.push(...laterCalls.splice(0, 1));
    } else if (event.type === "tool.answered") {
      const { text, isError, images } = event.result;
      passages.push(
        { ...note, heading: isError ? "Error" : "Result", text, images: images?.map(shown) },
        ...laterCalls.splice(0, 1),
      );
    } else passages.push(note);
  }
  return [...passages, ...laterCalls];
}

/** Each by its name, with code and prose unescaped. What is not a JSON object stays as the model wrote it. */
function argumentsOf({ arguments: written }: ToolCall): [string, string][] {
  try {
    const parsed: unknown = parseExactly(written);
    if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed) || isLongNumber(parsed))
      return [["arguments", written]];
    return Object.entries(parsed).map(([name, value]) => [
      name,
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
  } catch {
    return [["arguments", written]];
  }
}
