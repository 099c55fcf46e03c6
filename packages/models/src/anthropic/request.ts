import { type Model, type ModelRequest, parseExactly } from "@errand/protocol";
import type { Answer, LegalTurn } from "../history.ts";
import { isBlank, type Json } from "../json.ts";
import type { Layout } from "../layout.ts";
import type { Part } from "../native.ts";

interface Message {
  role: "user" | "assistant";
  content: Json[];
}

export function anthropicRequest(model: Model, request: ModelRequest, history: LegalTurn[], layout: Layout): Json {
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: parameters,
  }));
  const system = isBlank(request.system) ? [] : [{ type: "text", text: request.system }];
  const messages = messagesOf(history, layout);
  if (!request.once) {
    // One cache marker ends the prefix that sibling agents share, and a second moves with the conversation. A cut adds
    // a third.
    markForCache(system.at(-1) ?? tools.at(-1));
    markForCache(lastUserBlock(messages));
  }
  return {
    model: model.model,
    stream: true,
    max_tokens: request.maxOutputTokens,
    ...effortFields(model.effort),
    tools: tools.length > 0 ? tools : undefined,
    system: system.length > 0 ? system : undefined,
    messages,
  };
}

function markForCache(block: Json | undefined): void {
  if (block) block.cache_control = { type: "ephemeral" };
}

const lastUserBlock = (messages: Message[]): Json | undefined =>
  messages.findLast(({ role }) => role === "user")?.content.at(-1);

function effortFields(effort: string | undefined): Json {
  if (effort === undefined) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  return { thinking: { type: "adaptive" }, output_config: { effort } };
}

function messagesOf(history: LegalTurn[], layout: Layout): Message[] {
  const messages: Message[] = [];
  const add = (role: Message["role"], block: Json): void => {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(block);
    else messages.push({ role, content: [block] });
  };
  for (const turn of history) {
    if (turn.role === "user") add("user", { type: "text", text: turn.text });
    else {
      for (const block of turn.parts.flatMap((part) => blocksOf(part, layout))) add("assistant", block);
      for (const answer of turn.answers) add("user", resultBlock(answer));
    }
    if (turn.marked) markForCache(lastUserBlock(messages));
  }
  return messages;
}

function blocksOf(part: Part, layout: Layout): Json[] {
  if ("opaque" in part) return [part.opaque];
  if ("text" in part) return isBlank(part.text) ? [] : [{ type: "text", text: part.text, ...part.extra }];
  const { id, name, arguments: input } = part.call;
  return [{ type: "tool_use", id, name, input: layout > 1 ? parseExactly(input) : JSON.parse(input) }];
}

function resultBlock({ id, text, isError, images }: Answer): Json {
  const block = { type: "tool_result", tool_use_id: id };
  if (images.length === 0) return { ...block, content: text, is_error: isError || undefined };
  const shown = images.map(({ mediaType, base64 }) => ({
    type: "image",
    source: { type: "base64", media_type: mediaType, data: base64 },
  }));
  // The API takes only text in a result that is marked as an error.
  return { ...block, content: [...shown, { type: "text", text: isError ? `The call failed. ${text}` : text }] };
}
