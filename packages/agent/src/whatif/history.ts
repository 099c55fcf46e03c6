import {
  agentOf,
  type Commit,
  type ContextSetting,
  contextOf,
  type Entry,
  isEntry,
  type Model,
  modelOf,
  type PublicRole,
  publicRoleOf,
  type Replied,
  type Run,
  stepLimit,
  Transcript,
  type Usage,
} from "@errand/protocol";
import { requestBytes } from "../context/view.ts";

/** What one agent said and was told, before any context policy changed it. */
export interface History {
  role: PublicRole | "judge";
  model: Model;
  /** Undefined if the agent's own model wrote its summaries. */
  summarizer: Model | undefined;
  context: ContextSetting;
  stepLimit: number;
  steps: Step[];
}

export interface Step {
  /** Everything that came since the previous reply. */
  entries: Entry[];
  reply: Replied;
  advice?: string;
  /** What the host told the agent after a cut, if there was a cut. */
  account?: string;
  summaries: { text: string; problem?: string; usage: Usage | undefined }[];
  /** The request that was really answered. `usages` includes earlier tries that were billed. */
  sent?: { bytes: number; usages: Usage[]; wasCut: boolean; overflowed: boolean };
}

type Gathering = Omit<Step, "reply" | "sent"> & Omit<NonNullable<Step["sent"]>, "bytes"> & { summaryUsage?: Usage };

const gathering = (): Gathering => ({ entries: [], summaries: [], usages: [], wasCut: false, overflowed: false });

/** The history of each agent, in the order of their first replies. */
export async function historiesOf(run: Run, commits: AsyncIterable<{ commit: Commit }>): Promise<History[]> {
  const agents = new Map<string, { transcript: Transcript; next: Gathering }>();
  const steps = new Map<string, Step[]>();
  for await (const { commit } of commits) {
    for (const event of commit.events) {
      if (!("agent" in event)) continue;
      const agent = agents.get(event.agent) ?? { transcript: new Transcript(), next: gathering() };
      agents.set(event.agent, agent);
      const { transcript, next } = agent;
      switch (event.type) {
        case "agent.prompted":
          // A later prompt comes from a policy, unless it adds `view`.
          if (!transcript.isPrompted || event.tools[transcript.tools.length]?.name === "view") next.entries.push(event);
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
    const summarizer = modelOf(agent, true);
    return {
      // A judge that has the parent's model would change with the parent's.
      role: agent.role === "judge" && agent.model === run.plan.lineup.parent ? "parent" : publicRoleOf(agent),
      model: agent.model,
      summarizer: summarizer === agent.model ? undefined : summarizer,
      context: contextOf(run, agent),
      stepLimit: stepLimit(run, agent),
      steps: own,
    };
  });
}
