import type { Model, ModelRequest } from "@errand/protocol";
import type { LegalTurn } from "../history.ts";
import { isBlank, type Json } from "../json.ts";
import type { Part } from "../native.ts";

const OPENAI_HOST = /^https:\/\/[^/]*\.openai(\.azure)?\.com(\/|$)/;
const OPENAI_REASONER = /^(gpt-[5-9]|o\d)/;
/** On this API these take tools only when told not to reason. */
const TOOLS_NEED_NO_EFFORT = /^gpt-(5[.-]6|6-sol)\b/;

export function chatRequest(model: Model, request: ModelRequest, history: LegalTurn[]): Json {
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const system = isBlank(request.system) ? [] : [{ role: "system", content: request.system }];
  const noEffort = tools.length > 0 && TOOLS_NEED_NO_EFFORT.test(model.model);
  return {
    model: model.model,
    stream: true,
    stream_options: { include_usage: true },
    [model.maxTokensField ?? capField(model)]: request.maxOutputTokens,
    reasoning_effort: model.effort ?? (noEffort ? "none" : undefined),
    tools: tools.length > 0 ? tools : undefined,
    messages: [...system, ...messagesOf(model, history)],
  };
}

/** OpenAI's reasoning models refuse the older name, and Ollama ignores the newer one. */
function capField({ model, baseUrl = "" }: Model): string {
  return OPENAI_REASONER.test(model) || OPENAI_HOST.test(baseUrl) ? "max_completion_tokens" : "max_tokens";
}

function messagesOf(model: Model, history: LegalTurn[]): Json[] {
  const messages: Json[] = [];
  for (const turn of history) {
    const last = messages.at(-1);
    if (turn.role === "assistant") {
      messages.push(assistantMessage(model, turn.parts));
      for (const { id, text } of turn.answers) messages.push({ role: "tool", tool_call_id: id, content: text });
    } else if (last?.role === "user") {
      // Many chat templates refuse two user messages in a row.
      last.content += `\n\n${turn.text}`;
    } else messages.push({ role: "user", content: turn.text });
  }
  return messages;
}

function assistantMessage(model: Model, parts: Part[]): Json {
  const said = parts.find((part) => "text" in part);
  const calls = parts
    .filter((part) => "call" in part)
    .map(({ call, extra }) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: call.arguments },
      ...extra,
    }));
  return {
    role: "assistant",
    content: said && !isBlank(said.text) ? said.text : null,
    // DeepSeek wants the field on every turn with calls, even where there was no reasoning or a cut has dropped it.
    reasoning_content: calls.length > 0 && isDeepSeek(model) ? "" : undefined,
    ...said?.extra,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

function isDeepSeek({ model, baseUrl = "" }: Model): boolean {
  return model.startsWith("deepseek-") || baseUrl.startsWith("https://api.deepseek.com");
}
