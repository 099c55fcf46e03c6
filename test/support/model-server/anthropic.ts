import { imageOf, partsOf, squares } from "./images.ts";
import { halves, textOf } from "./rules.ts";

const STOPS = { length: "max_tokens", refusal: "refusal" };
const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));

function entryOf(role, block) {
  if (block.type === "tool_result") {
    const images = partsOf(block.content, "image").map(({ source }) => imageOf(source.media_type, source.data));
    return { kind: "result", id: block.tool_use_id, text: textOf(block.content), ...(images.length > 0 && { images }) };
  }
  if (block.type === "thinking") return { kind: role, signature: block.signature };
  if (block.type !== "tool_use") return { kind: role, text: block.text };
  return { kind: "call", id: block.id, name: block.name, arguments: JSON.stringify(block.input) };
}

export const anthropic = {
  name: "anthropic",
  imageTokens: (image) => Math.min(4784, squares(image, 28)),

  read: (body) => ({
    cap: body.max_tokens,
    system: textOf(body.system),
    tools: (body.tools ?? []).map(({ name }) => name),
    entries: body.messages.flatMap(({ role, content }) => blocksOf(content).map((block) => entryOf(role, block))),
  }),

  brokenRule({ system, tools = [], messages }) {
    const blocks = [...tools, ...blocksOf(system), ...messages.flatMap(({ content }) => blocksOf(content))];
    if (messages.some(({ content }) => content.length === 0)) return "a message is empty";
    if (blocksOf(system).some(({ text }) => !text.trim())) return "the system text is blank";
    if (blocks.filter((block) => block.cache_control).length > 4) return "there are more than 4 cache markers";
    if (blocks.some(({ is_error, content }) => is_error && partsOf(content, "image").length > 0))
      return "a result that is an error holds an image";
    const last = messages.at(-1);
    const paused = blocksOf(last.content).some(({ type }) => type === "server_tool_use");
    if (last.role === "assistant" && !paused) return "the last message is the assistant's";
  },

  events({ number, text, calls, stop, usage, signature }, { model }) {
    const blocks = [
      ...(signature ? [[{ type: "thinking", thinking: "" }, [{ type: "signature_delta", signature }]]] : []),
      ...(text ? [[{ type: "text", text: "" }, halves(text).map((text) => ({ type: "text_delta", text }))]] : []),
      ...calls.map(({ id, name, arguments: written }) => [
        { type: "tool_use", id, name, input: {} },
        halves(written).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]),
    ];
    const input = usage && {
      input_tokens: usage.uncachedInput,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: 1,
    };
    const output = usage && {
      output_tokens: usage.output,
      output_tokens_details: { thinking_tokens: usage.reasoning },
    };
    const stop_reason = STOPS[stop] ?? (calls.length > 0 ? "tool_use" : "end_turn");
    return [
      { type: "message_start", message: { id: `msg_${number}`, role: "assistant", model, content: [], usage: input } },
      ...blocks.flatMap(([content_block, deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason }, usage: output },
      { type: "message_stop" },
    ];
  },
};
