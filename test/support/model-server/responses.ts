import { imageAt, partsOf, squares } from "./images.ts";
import { halves, textOf } from "./rules.ts";

const isSystem = ({ role }) => role === "developer" || role === "system";

function entryOf(item) {
  if (item.type === "function_call") return { ...item, kind: "call", id: item.call_id };
  if (item.type === "function_call_output") {
    const images = partsOf(item.output, "input_image").map(({ image_url }) => imageAt(image_url));
    return { kind: "result", id: item.call_id, text: textOf(item.output), ...(images.length > 0 && { images }) };
  }
  return item.role
    ? { kind: item.role, text: textOf(item.content) }
    : { kind: "assistant", signature: item.encrypted_content };
}

function itemsOf({ number, text, calls, stop, signature }) {
  const refused = { type: "refusal", refusal: text || "I cannot help with that." };
  const part = stop === "refusal" ? refused : text && { type: "output_text", text, annotations: [] };
  return [
    ...(signature ? [{ type: "reasoning", id: `rs_${number}`, summary: [], encrypted_content: signature }] : []),
    ...(part ? [{ type: "message", id: `msg_${number}`, role: "assistant", content: [part] }] : []),
    ...calls.map((call, i) => ({ ...call, type: "function_call", id: `fc_${number}_${i}`, call_id: call.id })),
  ];
}

function eventsOf(item, output_index) {
  if (item.type === "reasoning") return [{ type: "response.output_item.done", output_index, item }];
  const isCall = item.type === "function_call";
  const type = `response.${isCall ? "function_call_arguments" : item.content[0].type}.delta`;
  const written = isCall ? item.arguments : (item.content[0].text ?? item.content[0].refusal);
  const opened = { ...item, ...(isCall ? { arguments: "" } : { content: [] }) };
  return [
    { type: "response.output_item.added", output_index, item: opened },
    ...halves(written).map((delta) => ({ type, output_index, item_id: item.id, delta })),
    { type: "response.output_item.done", output_index, item },
  ];
}

function usageOf({ uncachedInput, cacheRead, cacheWrite, output, reasoning }) {
  const input = uncachedInput + cacheRead + cacheWrite;
  return {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + output,
  };
}

export const responses = {
  name: "responses",
  imageTokens: (image) => Math.min(3000, Math.ceil(1.2 * squares(image, 32))),

  read: (body) => ({
    cap: body.max_output_tokens,
    system: body.instructions ?? textOf(body.input.find(isSystem)?.content),
    tools: (body.tools ?? []).map(({ name }) => name),
    entries: body.input.filter((item) => !isSystem(item)).map(entryOf),
  }),

  brokenRule({ input }) {
    const follows = (item) => item?.role === "assistant" || ["function_call", "reasoning"].includes(item?.type);
    if (input.some((item, i) => item.type === "reasoning" && !follows(input[i + 1]))) {
      return "a reasoning item lacks its following item";
    }
  },

  events(reply, { model }) {
    const output = itemsOf(reply);
    const cut = reply.stop === "length";
    const status = cut ? "incomplete" : "completed";
    const head = { id: `resp_${reply.number}`, model, service_tier: "default" };
    const incomplete_details = cut ? { reason: "max_output_tokens" } : null;
    const usage = reply.usage ? usageOf(reply.usage) : null;
    return [
      { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
      ...output.flatMap(eventsOf),
      { type: `response.${status}`, response: { ...head, status, incomplete_details, output, usage } },
    ];
  },
};
