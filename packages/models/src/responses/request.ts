import { createHash } from "node:crypto";
import type { Model, ModelRequest } from "@errand/protocol";
import { type Answer, dataUrl, type LegalTurn } from "../history.ts";
import { isBlank, type Json } from "../json.ts";
import type { Part } from "../native.ts";

/** From GPT-5.6 on, a prefix is cached only where a breakpoint ends it. Earlier models know no breakpoints. */
const TAKES_BREAKPOINTS = /^gpt-(5[.-][6-9]\b|[6-9])/;

export function responsesRequest(model: Model, request: ModelRequest, history: LegalTurn[]): Json {
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    parameters,
    strict: false,
  }));
  const system = isBlank(request.system) ? undefined : request.system;
  const marked = system !== undefined && TAKES_BREAKPOINTS.test(model.model);
  const shared = JSON.stringify([tools, system]);
  return {
    model: model.model,
    stream: true,
    store: false,
    // Without this field, the account's own setting could pick a tier that costs more than was reserved.
    service_tier: "default",
    max_output_tokens: request.maxOutputTokens,
    reasoning: model.effort && { effort: model.effort },
    prompt_cache_key: createHash("sha256").update(shared).digest("hex").slice(0, 32),
    tools: tools.length > 0 ? tools : undefined,
    instructions: marked ? undefined : system,
    input: [...(marked ? [markedSystem(system)] : []), ...history.flatMap(itemsOf)],
  };
}

function markedSystem(text: string): Json {
  return { role: "developer", content: [{ type: "input_text", text, prompt_cache_breakpoint: { mode: "explicit" } }] };
}

function itemsOf(turn: LegalTurn): Json[] {
  if (turn.role === "user") return [{ role: "user", content: turn.text }];
  return [...replyItems(turn.parts), ...turn.answers.map(outputItem)];
}

function outputItem({ id, text, images }: Answer): Json {
  const shown = images.map((image) => ({ type: "input_image", image_url: dataUrl(image), detail: "high" }));
  const output = shown.length > 0 ? [...shown, { type: "input_text", text }] : text;
  return { type: "function_call_output", call_id: id, output };
}

function replyItems(parts: Part[]): Json[] {
  const items = parts.filter((part) => !("text" in part && isBlank(part.text))).map(itemOf);
  const kept = items.filter((item) => item.type !== "reasoning" || isReadable(item));
  while (kept.at(-1)?.type === "reasoning") kept.pop();
  // Ids tie reasoning to the item after it, and the API refuses half of such a pair. So if any item was dropped, the
  // ids go too.
  return kept.length === parts.length ? kept : kept.map((item) => ({ ...item, id: undefined }));
}

/** Nothing is stored at the provider, so an id alone refers to nothing. */
function isReadable({ encrypted_content, content }: Json): boolean {
  return Boolean(encrypted_content) || (Array.isArray(content) && content.length > 0);
}

function itemOf(part: Part): Json {
  if ("opaque" in part) return part.opaque;
  if ("call" in part) {
    const { id, name, arguments: text } = part.call;
    return { type: "function_call", ...part.extra, call_id: id, name, arguments: text };
  }
  const content = [{ type: "output_text", text: part.text, annotations: [] }];
  return { type: "message", role: "assistant", status: "completed", ...part.extra, content };
}
