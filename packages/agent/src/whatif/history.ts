import {
  type AgentRole,
  agentOf,
  type ContextSetting,
  contextOf,
  type Entry,
  isEntry,
  type Model,
  modelOf,
  type Replied,
  type Run,
  roleOf,
  type Sheet,
  stepLimit,
  Transcript,
  type Usage,
} from "@errand/protocol";
import { requestBytes } from "../context/view.ts";

/** What one agent said and was told, apart from what any policy made of that. */
export interface History {
  role: AgentRole;
  model: Model;
  /** Where it is not the agent's own model. */
  summarizer: Model | undefined;
  context: ContextSetting;
  stepLimit: number;
  steps: Step[];
}

export interface Step {
  /** All that came since the reply before. */
  entries: Entry[];
  reply: Replied;
  advice?: string;
  /** The host's word after a cut, and the summaries that were written, where there were any. */
  account?: string;
  summaries: { text: string; problem?: string; usage: Usage | undefined }[];
  /** The request that was really answered. `usages` has the tries that were billed before it too. */
  sent?: { bytes: number; usages: Usage[]; wasCut: boolean; overflowed: boolean };
}

type Gathering = Omit<Step, "reply" | "sent"> & Omit<NonNullable<Step["sent"]>, "bytes"> & { summaryUsage?: Usage };

const gathering = (): Gathering => ({ entries: [], summaries: [], usages: [], wasCut: false, overflowed: false });

/** In the order of their first replies. */
export async function historiesOf(run: Run, sheets: AsyncIterable<{ sheet: Sheet }>): Promise<History[]> {
  const agents = new Map<string, { transcript: Transcript; next: Gathering }>();
  const steps = new Map<string, Step[]>();
  for await (const { sheet } of sheets) {
    for (const event of sheet.events) {
      if (!("agent" in event)) continue;
      const agent = agents.get(event.agent) ?? { transcript: new Transcript(), next: gathering() };
      agents.set(event.agent, agent);
      const { transcript, next } = agent;
      switch (event.type) {
        case "agent.prompted":
          // A later one is a policy's doing.
          if (transcript.entries === 0) next.entries.push(event);
          break;
        case "agent.told":
        case "tool.answered":
          next.entries.push(event);
          break;
        case "agent.advised":
          next.advice = event.text;
          break;
        case "context.edited":
          next.account = event.account ?? next.account;
          next.wasCut ||= event.cut;
          break;
        case "attempt.settled":
          if (event.summary) next.summaryUsage = event.usage;
          else if (event.usage) next.usages.push(event.usage);
          break;
        case "context.summarized":
          next.summaries.push({ text: event.text, problem: event.problem, usage: next.summaryUsage });
          break;
        case "model.failed":
          next.overflowed ||= event.failure.kind === "overflow";
          break;
        case "model.replied": {
          const { usages, wasCut, overflowed, summaryUsage: _, ...step } = next;
          if (!steps.has(event.agent)) steps.set(event.agent, []);
          steps
            .get(event.agent)
            ?.push({ ...step, reply: event, sent: { bytes: requestBytes(transcript), usages, wasCut, overflowed } });
          agent.next = gathering();
          break;
        }
      }
      if (isEntry(event)) transcript.add(event);
    }
  }
  return Array.from(steps, ([id, own]) => {
    const agent = agentOf(run, id);
    const summarizer = modelOf(run, agent, true);
    return {
      role: roleOf(agent),
      model: agent.model,
      summarizer: summarizer === agent.model ? undefined : summarizer,
      context: contextOf(run, agent),
      stepLimit: stepLimit(run, agent),
      steps: own,
    };
  });
}
