// The tools with which an agent and its background workers keep in touch.
import { MESSAGE_CHARS_MAX, type RecursiveTool, type Wait, type WaitCause } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { ToolError } from "../errors.ts";
import { renderReport } from "./delegate.ts";
import { type Tool, tool } from "./tool.ts";

const CAUSES: Record<WaitCause, string | undefined> = {
  reports: undefined,
  message: "A message ended the wait.",
  deadlock:
    "Every agent was waiting for another (a deadlock), so all were woken. Send a message, or go on without one.",
};

async function waitFor(agent: Agent, key: string, wait: Wait): Promise<string> {
  const answer = await agent.ask("wait", { key, ...wait });
  if ("refused" in answer) throw new ToolError(answer.refused);
  const { cause, reports, running } = answer;
  return [
    CAUSES[cause],
    running.length > 0 && `Still at work: ${running.join(", ")}.`,
    ...reports.map((reported) => JSON.stringify(renderReport(reported))),
  ]
    .filter(Boolean)
    .join("\n");
}

const WAIT =
  "Waits, at no cost, for the reports of background workers. Their files then appear under their ids. A message to you also ends the wait.";

const wait = tool({
  description: WAIT,
  parameters: z.object({
    workers: z.array(z.string()).optional().describe("default: all whose reports you have not had"),
    any: z.boolean().optional().describe("true to wait only for the first"),
  }),
  async tailor({ isWorker, assignment }) {
    if (!isWorker) return {};
    if (assignment.tools.includes("delegate"))
      return { description: `${WAIT} With no workers, it waits for a message.` };
    return { description: "Waits, at no cost, for a message from your parent.", parameters: z.object({}) };
  },
  run: ({ workers = [], any }, agent, key) => waitFor(agent, key, { until: any ? "any" : "all", workers }),
});

const message = tool({
  description: `Sends up to ${MESSAGE_CHARS_MAX} characters, which the recipient reads at its next step.`,
  parameters: z.object({ to: z.string().describe('the id of a worker of yours, or "parent"'), text: z.string() }),
  async run({ to, text }, agent, key) {
    const answer = await agent.ask("message", { key, to, text });
    if (answer !== "done") throw new ToolError(answer.refused);
    return `Sent to ${to}.`;
  },
});

const stop = tool({
  description: "Ends a background worker now, and gives its partial report and the files that it has written.",
  parameters: z.object({ worker: z.string() }),
  run: ({ worker }, agent, key) => waitFor(agent, key, { until: "stop", workers: [worker] }),
});

export const RECURSIVE_TOOLS: Record<RecursiveTool, Tool> = { wait, message, stop };
