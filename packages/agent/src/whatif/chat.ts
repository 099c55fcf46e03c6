import { type Entry, type Model, messageOf, UsageError } from "@errand/protocol";
import { z } from "zod";
import type { History, Step } from "./history.ts";

const Content = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(({ text = "" }) => text).join("\n") : (content ?? "")));

const Call = z.object({
  id: z.string().default(""),
  function: z.object({
    name: z.string(),
    arguments: z.unknown().transform((given) => (typeof given === "string" ? given : JSON.stringify(given ?? {}))),
  }),
});

const Message = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: Content,
  tool_calls: z.array(Call).nullish(),
  tool_call_id: z.string().optional(),
});
type Message = z.infer<typeof Message>;

const Definition = z.object({
  name: z.string(),
  description: z.string().default(""),
  parameters: z.record(z.string(), z.unknown()).default({}),
});

const Chat = z.object({ messages: z.array(Message), tools: z.array(z.object({ function: Definition })).nullish() });

/** A conversation in Chat Completions form: a list of messages, or an object with `messages` and perhaps `tools`. */
export function historyOfChat(text: string, model: Model, file: string): History {
  const { messages, tools } = readChat(text, file);
  const isSystem = ({ role }: Message): boolean => role === "system" || role === "developer";
  const opening = messages.splice(
    0,
    Math.max(
      0,
      messages.findIndex((message) => !isSystem(message)),
    ),
  );
  const system = opening.map(({ content }) => content).join("\n\n");

  const steps: Step[] = [];
  let entries: Entry[] = [{ type: "agent.prompted", system, tools: (tools ?? []).map((tool) => tool.function) }];
  if (messages[0]?.role === "assistant") entries.push({ type: "agent.told", text: "", briefed: true });
  for (const [index, { role, content, tool_calls }] of messages.entries()) {
    if (role === "tool") continue;
    if (role !== "assistant") {
      entries.push({ type: "agent.told", text: content, briefed: index === 0 });
      continue;
    }
    const calls = (tool_calls ?? []).map(({ id, function: call }) => ({ id, ...call }));
    steps.push({ entries, reply: { type: "model.replied", reply: { text: content, calls } }, summaries: [] });
    // Ids may repeat, so a call's result is looked for only among those that follow it.
    const end = messages.findIndex((later, at) => at > index && later.role !== "tool");
    const results = messages.slice(index + 1, end < 0 ? undefined : end);
    entries = calls.map(({ id }) => {
      const [result] = results.splice(
        Math.max(
          0,
          results.findIndex((one) => one.tool_call_id === id),
        ),
        1,
      );
      return { type: "tool.answered", result: { text: result?.content ?? "" }, changes: [], ms: 0 };
    });
  }
  if (steps.length === 0)
    throw new UsageError(`${file} has no message from the assistant, so there is nothing to price.`);
  return {
    role: "parent",
    model,
    summarizer: undefined,
    context: { policy: "full", options: {} },
    stepLimit: Infinity,
    steps,
  };
}

function readChat(text: string, file: string): z.infer<typeof Chat> {
  try {
    const json: unknown = /\.jsonl$/i.test(file)
      ? text
          .trim()
          .split(/\s*\n\s*/)
          .map((line) => JSON.parse(line))
      : JSON.parse(text);
    return Chat.parse(Array.isArray(json) ? { messages: json } : json);
  } catch (cause) {
    const issue = cause instanceof z.ZodError ? cause.issues[0] : undefined;
    const problem = issue ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : messageOf(cause);
    throw new UsageError(
      `${file} is not a transcript (${problem}). Give Chat Completions messages, as a list or under "messages".`,
      { cause },
    );
  }
}
