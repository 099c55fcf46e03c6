import type { ExternalRequest, ToolCall, ToolResult, UserTool } from "@errand/protocol";
import { z } from "zod";
import type { Agent } from "../agent.ts";
import { readLoosely } from "./arguments.ts";
import { unquote } from "./numerals.ts";
import { receivePage } from "./page.ts";
import { tool } from "./tool.ts";

const QUESTION_MAX = 8000;
const OPTIONS_MAX = 20;

export const ask = tool({
  description: "Asks a person, who may take hours to answer.",
  parameters: z.object({
    question: z.string().min(1).max(QUESTION_MAX),
    options: z.array(z.string().max(QUESTION_MAX)).max(OPTIONS_MAX).optional(),
  }),
  async run({ question, options }, agent, key) {
    const request = { kind: "question", question, options: options?.length ? options : undefined } as const;
    return (await callExternal(agent, key, request))?.text ?? "";
  },
});

export async function callUserTool(
  agent: Agent,
  users: UserTool,
  call: ToolCall & { key: string },
): Promise<ToolResult> {
  const request = { kind: "tool", tool: users.name, arguments: readLoosely(users, call.arguments) } as const;
  return (await callExternal(agent, call.key, request)) ?? { text: "" };
}

/**
 * Under `--step`, a person sees each call first. Gives the result that the person supplied, or undefined if the call
 * may run.
 */
export async function overruled(agent: Agent, call: ToolCall & { key: string }): Promise<ToolResult | undefined> {
  if (!agent.assignment.plan.stepwise) return undefined;
  return callExternal(agent, `${call.key}?`, { kind: "step", tool: call.name, arguments: unquote(call.arguments) });
}

async function callExternal(agent: Agent, key: string, request: ExternalRequest): Promise<ToolResult | undefined> {
  const { file, path, text: said, isError, attachments } = await agent.ask("reach", { key, request });
  if (file && path !== undefined) return receivePage(agent, path, file);
  const text = file ? await agent.workspace.blobs.get(file) : said;
  if (text === undefined) return undefined;
  if (!attachments) return { text, isError };
  return (await import("./attachments.ts")).withAttachments(agent, key, { text, isError }, attachments);
}
