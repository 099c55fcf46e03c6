import type { Model } from "@errand/protocol";
import { type Answer, dataUrl, type LegalTurn } from "../history.ts";
import { isBlank, type Json } from "../json.ts";
import type { Layout } from "../layout.ts";
import type { Part } from "../native.ts";

/** From Gemini 3 on, a reply's first call is refused without a signature. */
const SIGNS_CALLS = /^(models\/|google\/)?gemini-(?![12]\b)/;
/** What Google takes in place of a signature, for a call that its model did not make. */
const NO_SIGNATURE = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };
/** These models take images in a user message only if a reply stands between the results and that message. */
const MISTRAL = /[sx]tral/i;

/** A history as the messages of Chat Completions. */
export function messagesOf(model: Model, history: LegalTurn[], layout: Layout): Json[] {
  // Many chat templates refuse two user messages in a row, and Mistral's refuses one after a result.
  const joinedTo = layout > 1 ? ["user", "tool"] : ["user"];
  const signs = layout > 1 && SIGNS_CALLS.test(model.model);
  let reasons = isDeepSeek(model);
  const messages: Json[] = [];
  for (const turn of history) {
    const last = messages.at(-1);
    if (turn.role === "assistant") {
      const message = assistantMessage(turn.parts, {
        reasons: reasons && (layout > 1 || turn.answers.length > 0),
        signs,
      });
      // The same models are served under many names, so any model that has sent its reasoning is assumed to want it
      // back.
      reasons ||= layout > 1 && message.reasoning_content !== undefined;
      messages.push(message);
      for (const { id, text } of turn.answers) messages.push({ role: "tool", tool_call_id: id, content: text });
      const shown = turn.answers.flatMap(imageParts);
      if (shown.length > 0 && MISTRAL.test(model.model)) messages.push({ role: "assistant", content: "I will look." });
      if (shown.length > 0) messages.push({ role: "user", content: shown });
    } else if (Array.isArray(last?.content)) last.content.push({ type: "text", text: turn.text });
    else if (last && joinedTo.some((role) => role === last.role)) last.content += `\n\n${turn.text}`;
    else messages.push({ role: "user", content: turn.text });
  }
  return messages;
}

/** A tool's message holds only text, so its images follow the results in a user message. */
function imageParts({ images }: Answer, index: number): Json[] {
  return images.flatMap((image) => [
    { type: "text", text: `[An image from the result of call ${index + 1} above]` },
    { type: "image_url", image_url: { url: dataUrl(image) } },
  ]);
}

/** A server that `reasons` or `signs` wants its field back even where a reply had none, or a cut has dropped it. */
function assistantMessage(parts: Part[], { reasons, signs }: { reasons: boolean; signs: boolean }): Json {
  const said = parts.find((part) => "text" in part);
  const lacksSignature = signs && !said?.extra?.reasoning_details;
  const calls = parts
    .filter((part) => "call" in part)
    .map(({ call, extra }, index) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: call.arguments },
      ...(lacksSignature && index === 0 && NO_SIGNATURE),
      ...extra,
    }));
  return {
    role: "assistant",
    content: said && !isBlank(said.text) ? said.text : null,
    reasoning_content: reasons ? "" : undefined,
    ...said?.extra,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

function isDeepSeek({ model, baseUrl = "" }: Model): boolean {
  return model.startsWith("deepseek-") || baseUrl.startsWith("https://api.deepseek.com");
}
