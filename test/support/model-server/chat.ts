import { imageAt, partsOf, squares } from "./images.ts";
import { halves, textOf } from "./rules.ts";

const STOPS = { length: "length", refusal: "content_filter" };

function entriesOf({ role, content, tool_calls = [], tool_call_id }) {
  if (role === "system") return [];
  if (role === "tool") return [{ kind: "result", id: tool_call_id, text: textOf(content) }];
  const images = partsOf(content, "image_url").map(({ image_url }) => imageAt(image_url.url));
  if (images.length > 0) return [{ kind: role, text: textOf(content), images }];
  const calls = tool_calls.map((call) => ({ kind: "call", id: call.id, ...call.function }));
  return content === null && calls.length > 0 ? calls : [{ kind: role, text: textOf(content) }, ...calls];
}

function usageOf({ uncachedInput, cacheRead, cacheWrite, output, reasoning }) {
  const input = uncachedInput + cacheRead + cacheWrite;
  return {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    completion_tokens: output,
    completion_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + output,
  };
}

export const chat = {
  name: "chat",
  imageTokens: (image) => squares(image, 16),

  read: (body) => ({
    cap: body.max_tokens ?? body.max_completion_tokens,
    system: textOf(body.messages.find(({ role }) => role === "system")?.content),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    entries: body.messages.flatMap(entriesOf),
  }),

  brokenRule({ model, max_tokens, messages }) {
    if (messages.some(({ tool_calls }) => tool_calls?.length === 0)) return "tool_calls is empty";
    if (messages.some(({ role, content }) => role !== "user" && partsOf(content, "image_url").length > 0))
      return "only a user message may hold an image";
    const followsResult = messages.some(({ role }, at) => role === "user" && messages[at - 1]?.role === "tool");
    if (followsResult && /mistral|pixtral/.test(model)) return "a user message follows a result";
    if (max_tokens && /^(gpt-[5-9]|o\d)/.test(model)) return "max_tokens is not supported with this model";
  },

  events({ number, text, calls, stop, usage }, { model, stream_options }) {
    const head = { id: `chatcmpl-${number}`, object: "chat.completion.chunk", model };
    const chunk = (delta, finish_reason = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    return [
      chunk({ role: "assistant", content: "" }),
      ...halves(text).map((content) => chunk({ content })),
      ...calls.flatMap(({ id, name, arguments: written }, index) => [
        chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
        ...halves(written).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({}, STOPS[stop] ?? (calls.length > 0 ? "tool_calls" : "stop")),
      ...(usage && stream_options?.include_usage ? [{ ...head, choices: [], usage: usageOf(usage) }] : []),
      "[DONE]",
    ];
  },
};
