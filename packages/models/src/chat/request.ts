import type { Model, ModelRequest } from "@errand/protocol";
import type { LegalTurn } from "../history.ts";
import { asObjects, isBlank, type Json } from "../json.ts";
import type { Layout } from "../layout.ts";
import { messagesOf } from "./turns.ts";

const OPENAI_HOST = /^https:\/\/[^/]*\.openai(\.azure)?\.com(\/|$)/;
const OPENAI_REASONER = /^(gpt-[5-9]|o\d)/;
/** On Chat Completions, these models take tools only when they are told not to reason. */
const TOOLS_NEED_NO_EFFORT = /^gpt-(5[.-]6|6-sol)\b/;

export function chatRequest(model: Model, request: ModelRequest, history: LegalTurn[], layout: Layout): Json {
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const system = isBlank(request.system) ? [] : [{ role: "system", content: request.system }];
  const noEffort = tools.length > 0 && TOOLS_NEED_NO_EFFORT.test(model.model);
  const messages: Json[] = [...system, ...messagesOf(model, history, layout)];
  // One marker ends the prefix that sibling agents share, and a second moves with the conversation.
  if (model.cacheMarkers && !request.once)
    new Set([...system, messages.findLast(({ role }) => role !== "assistant")]).forEach(markForCache);
  return {
    model: model.model,
    stream: true,
    stream_options: { include_usage: true },
    [model.maxTokensField ?? capField(model)]: request.maxOutputTokens,
    reasoning_effort: model.effort ?? (noEffort ? "none" : undefined),
    tools: tools.length > 0 ? tools : undefined,
    messages,
  };
}

function markForCache(message: Json | undefined): void {
  if (!message) return;
  const parts =
    typeof message.content === "string" ? [{ type: "text", text: message.content }] : asObjects(message.content);
  const last = parts.findLast(({ type }) => type === "text");
  message.content = parts.map((part) => (part === last ? { ...part, cache_control: { type: "ephemeral" } } : part));
}

/** OpenAI's reasoning models refuse `max_tokens`, and Ollama ignores `max_completion_tokens`. */
function capField({ model, baseUrl = "" }: Model): string {
  return OPENAI_REASONER.test(model) || OPENAI_HOST.test(baseUrl) ? "max_completion_tokens" : "max_tokens";
}
