import OpenAI from "openai";
import { readFile, TOOLS } from "../work.js";

/**
 * An agent on the `openai` SDK.
 * @param {string} url
 * @param {<T>(work: () => Promise<T>, name: string) => Promise<T>} step wraps each call to the model or a tool
 * @returns {(task: string) => Promise<void>}
 */
export function loop(url, step) {
  const client = new OpenAI({ baseURL: url, apiKey: "none" });
  return async (task) => {
    const messages = [{ role: "user", content: task }];
    for (;;) {
      const reply = await step(() => think(client, messages), "model");
      messages.push(reply);
      for (const call of reply.tool_calls) {
        if (call.function.name === "report") return;
        const content = await step(async () => readFile(JSON.parse(call.function.arguments)), "read_file");
        messages.push({ role: "tool", tool_call_id: call.id, content });
      }
    }
  };
}

/**
 * @param {OpenAI} client
 * @param {OpenAI.ChatCompletionMessageParam[]} messages
 * @returns {Promise<OpenAI.ChatCompletionAssistantMessageParam>}
 */
async function think(client, messages) {
  const request = { model: "scripted", messages, tools: TOOLS, stream: true, stream_options: { include_usage: true } };
  const reply = { role: "assistant", content: "", tool_calls: [] };
  for await (const { choices } of await client.chat.completions.create(request)) {
    reply.content += choices[0]?.delta.content ?? "";
    for (const { index, id, function: part } of choices[0]?.delta.tool_calls ?? []) {
      reply.tool_calls[index] ??= { id, type: "function", function: { name: part.name, arguments: "" } };
      reply.tool_calls[index].function.arguments += part.arguments;
    }
  }
  return reply;
}
