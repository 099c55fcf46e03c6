import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { publicData } from "../../../test/support/data.ts";
import { modelOf, outcomeOf, requestOf } from "../../../test/support/model-server/client.ts";
import { renderRequest } from "./index.ts";

const folder = publicData("wire");
const PROVIDER = { anthropic: "anthropic", responses: "openai", chat: "openai-compatible" };

const used = (uncachedInput, output, more = {}) => ({
  uncachedInput,
  cacheRead: 0,
  cacheWrite: 0,
  output,
  reasoning: 0,
  ...more,
});
const says = (length, charge, ...calls) => ({ length, calls, charge });
const fails = (kind, charge, message) => ({ kind, charge, message });

const BERLIN = ["weather", { latitude: "52.5200", longitude: "13.4050" }];
const LANGUAGE = ["best_language_to_learn", {}];
const SAN_FRANCISCO = ["weather", { location: "San Francisco" }];
const FAMILY = ["Alice", "Bob", "Charlie", "Daisy"].map((name) => ["retrieve_entity_info", { name }]);

/** A reply is the length of its text, its usage and its calls. */
const EXPECTED = {
  "anthropic-400-context-too-long": fails("overflow", "none", "prompt is too long"),
  "anthropic-400-unsupported-effort": fails("fatal", "none", "Supported levels"),
  "anthropic-401": fails("fatal", "none", "Set TEST_KEY"),
  "anthropic-cache-read-and-write": says(164, used(3, 33, { cacheRead: 1111, cacheWrite: 418 })),
  "anthropic-empty-content": says(0, used(633, 9)),
  "anthropic-pause-turn": says(425, used(401468, 792)),
  "anthropic-refusal-handmade": fails("refusal", used(18, 5, { priceFactor: 0 }), "This request triggered"),
  "anthropic-seq-parallel-tools-1": says(156, used(423, 202), ...FAMILY),
  "anthropic-seq-parallel-tools-2": says(340, used(771, 77)),
  "anthropic-seq-stream-tool-1": says(0, used(633, 75), BERLIN),
  "anthropic-seq-stream-tool-2": says(158, used(748, 49)),
  "anthropic-seq-thinking-tool-1": says(103, used(398, 155), ["get_user_country", {}]),
  "anthropic-seq-thinking-tool-2": says(604, used(566, 126)),
  "anthropic-stream-max-tokens-inside-tool-json": fails("truncated", used(450, 124), "output cap"),
  "anthropic-stream-redacted-thinking": says(359, used(92, 189)),
  "anthropic-stream-refusal-midway-handmade": fails("refusal", used(28, 106, { reasoning: 67 }), "declined"),
  "anthropic-stream-thinking-signature": says(1021, used(43, 282)),
  "anthropic-stream-tool-no-args": says(35, used(565, 48), ["updateIssueList", {}]),
  "anthropic-thinking-signature-opus-5": says(9, used(13, 44, { reasoning: 33 })),
  "chat-alibaba-stream-tool-empty-id-deltas": says(0, used(295, 22), SAN_FRANCISCO),
  "chat-azure-stream-empty-first-chunk": says(19, used(15, 78, { reasoning: 64 })),
  "chat-deepseek-400-context-too-long": fails("overflow", "none", "maximum context length"),
  "chat-deepseek-seq-reasoning-tools-1": says(40, used(51, 116, { cacheRead: 512, reasoning: 60 }), [
    "load_capability",
    { id: "DICE_ROLL" },
  ]),
  "chat-deepseek-seq-reasoning-tools-2": says(
    38,
    used(875, 79, { reasoning: 26 }),
    ["get_player_name", {}],
    ["roll_dice", {}],
  ),
  "chat-gemini-seq-empty-tool-id-1": says(0, used(35, 74, { reasoning: 62 }), ["get_current_time", {}]),
  "chat-gemini-seq-empty-tool-id-2": says(25, used(66, 34, { reasoning: 28 })),
  "chat-groq-400-tool-use-failed": fails("malformed", "none", "did not match schema"),
  "chat-groq-stream-error-event-no-usage": fails("malformed", "unknown", "did not match schema"),
  "chat-mistral-401": fails("fatal", "none", "401: Invalid API Key"),
  "chat-mistral-content-array-thinking": says(1, used(28, 35)),
  "chat-mistral-stream-tool-no-index": says(0, used(124, 22), SAN_FRANCISCO),
  "chat-ollama-parallel-tools-reasoning": says(0, used(235, 320), BERLIN, LANGUAGE),
  "chat-ollama-stream-tool": says(0, used(169, 55), BERLIN),
  "chat-openai-404-model": fails("fatal", "none", `Check the model's name, "test-model"`),
  "chat-openai-cache-write": says(2, used(8, 4, { cacheWrite: 4012 })),
  "chat-openai-seq-stream-tool-1": says(0, used(53, 15), ["get_capital", { country: "UK" }]),
  "chat-openai-seq-stream-tool-2": says(32, used(78, 9)),
  "chat-openai-stream-length": fails("truncated", used(79, 1), "output cap"),
  "chat-openai-stream-parallel-tools": says(
    0,
    used(149, 60),
    ["GetWeatherArgs", { city: "Edinburgh", country: "GB", units: "c" }],
    ["get_stock_price", { ticker: "AAPL", exchange: "NASDAQ" }],
  ),
  "chat-openai-stream-refusal": fails("refusal", used(79, 11), "I'm sorry"),
  "chat-openrouter-429-upstream": fails("rate-limit", "none", "Provider returned error"),
  "chat-openrouter-parallel-tools": says(0, used(701, 98), BERLIN, LANGUAGE),
  "chat-openrouter-stream-error-in-chunk": fails("truncated", used(43, 10, { reasoning: 10 }), "output cap"),
  "chat-openrouter-stream-reasoning-details-signature": says(9, used(43, 36, { reasoning: 13 })),
  "chat-snowflake-tool-call-odd-finish": says(0, used(568, 55), ["get_weather", { city: "Mexico City" }]),
  "responses-deepseek-stream-reasoning-text-tool": says(0, used(110, 59, { cacheRead: 256, reasoning: 14 }), [
    "get_temperature",
    { city: "Tokyo" },
  ]),
  "responses-lmstudio-stream-tool": says(67, used(180, 61, { cacheRead: 2, reasoning: 48 }), SAN_FRANCISCO),
  "responses-openai-400-context-too-long": fails("overflow", "none", "context window"),
  "responses-openai-400-reasoning-item-without-follower": fails("fatal", "none", "required following item"),
  "responses-openai-401": fails("fatal", "none", "Set TEST_KEY"),
  "responses-openai-429-insufficient-quota": fails("quota", "none", "add credit"),
  "responses-openai-cache-read": says(2, used(8, 5, { cacheRead: 4012 })),
  "responses-openai-cache-write": says(2, used(8, 5, { cacheWrite: 4012 })),
  "responses-openai-queued-no-usage": fails("transient", "unknown", "queued"),
  "responses-openai-seq-parallel-tools-1": says(0, used(112, 284, { reasoning: 192 }), BERLIN, LANGUAGE),
  "responses-openai-seq-parallel-tools-2": says(205, used(426, 385, { reasoning: 256 })),
  "responses-openai-seq-stream-encrypted-reasoning-phase-tool-1": says(52, used(63, 69, { reasoning: 26 }), [
    "get_capital",
    { country: "PotatoLand" },
  ]),
  "responses-openai-seq-stream-encrypted-reasoning-phase-tool-2": says(45, used(147, 16)),
  "responses-openai-stream-error-quota": fails("quota", "unknown", "exceeded your current quota"),
};

const recording = (name) => JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));

function replay(name) {
  const { api, status, contentType, body } = recording(name);
  return outcomeOf(PROVIDER[api], { status, headers: { "content-type": contentType }, body });
}

/** What follows the first user message once the recorded reply has been through the journal and is sent back. */
async function sentBack(name, results = []) {
  const reply = JSON.parse(JSON.stringify((await replay(name)).reply));
  const turns = [...requestOf().turns, { role: "assistant", reply, results: results.map((text) => ({ text })) }];
  const body = JSON.parse(renderRequest(modelOf(PROVIDER[recording(name).api]), requestOf({ system: "", turns })).body);
  return (body.messages ?? body.input).slice(1);
}

function accepted(name) {
  const { messages, input } = recording(name).request;
  const all = messages ?? input;
  return all.slice(all.findIndex(({ role }) => role === "user") + 1);
}

describe.skipIf(!folder)("recorded exchanges", () => {
  test("each has an expected outcome", () => {
    expect(readdirSync(folder).sort()).toEqual(
      Object.keys(EXPECTED)
        .map((name) => `${name}.json`)
        .sort(),
    );
  });

  test.each(Object.keys(EXPECTED))("%s", async (name) => {
    const { reply, failure, charge } = await replay(name);
    const { message, ...expected } = EXPECTED[name];
    const calls = reply?.calls.map((call) => [call.name, JSON.parse(call.arguments)]);
    expect({ kind: failure?.kind, length: reply?.text.length, calls, charge }).toEqual(expected);
    if (message) expect(failure.message).toContain(message);
  });

  test.each([
    ["anthropic-seq-parallel-tools", 1],
    ["anthropic-seq-stream-tool", 1],
    ["anthropic-seq-thinking-tool", 1],
    ["chat-deepseek-seq-reasoning-tools", 2, "{}"],
    ["chat-openai-seq-stream-tool", 2, "London"],
  ])("%s goes back as the API accepted it", async (name, length, result = "done") => {
    const ours = await sentBack(`${name}-1`, [result]);
    expect(ours.slice(0, length)).toEqual(accepted(`${name}-2`).slice(0, length));
  });

  test("Anthropic's results answer the calls in the accepted order", async () => {
    const { content } = accepted("anthropic-seq-parallel-tools-2")[1];
    const ours = await sentBack(
      "anthropic-seq-parallel-tools-1",
      content.map((block) => block.content),
    );
    expect(ours[1].content).toMatchObject(content.map(({ is_error, ...block }) => block));
  });

  test("encrypted reasoning and parallel calls go back as accepted", async () => {
    const theirs = accepted("responses-openai-seq-parallel-tools-2");
    const ours = await sentBack("responses-openai-seq-parallel-tools-1", [theirs[3].output, theirs[4].output]);
    expect(ours).toMatchObject(theirs);
  });

  test("streamed reasoning and phase go back as accepted", async () => {
    const name = "responses-openai-seq-stream-encrypted-reasoning-phase-tool";
    const theirs = accepted(`${name}-2`);
    // The recorded request has straight quotes where the reply before it has curly ones.
    theirs[1].content[0].text = "I’ll check the capital lookup tool for “PotatoLand.”";
    expect(await sentBack(`${name}-1`, ["Potato City"])).toMatchObject(theirs);
  });

  test("Gemini's call gets an id, and keeps its thought signature", async () => {
    const [call, result] = accepted("chat-gemini-seq-empty-tool-id-2");
    const { extra_content } = JSON.parse(recording("chat-gemini-seq-empty-tool-id-1").body).choices[0].message;
    expect(await sentBack("chat-gemini-seq-empty-tool-id-1", ["Noon"])).toMatchObject([
      { ...call, extra_content, tool_calls: [{ ...call.tool_calls[0], id: "call00001" }] },
      { ...result, tool_call_id: "call00001" },
    ]);
  });

  test("a paused turn goes back whole, with nothing after it", async () => {
    const { content } = JSON.parse(recording("anthropic-pause-turn").body);
    expect((await replay("anthropic-pause-turn")).reply.paused).toBe(true);
    expect(await sentBack("anthropic-pause-turn")).toEqual([{ role: "assistant", content }]);
  });

  test("streamed signatures and redacted thinking go back whole", async () => {
    const values = (name, field) =>
      [...recording(name).body.matchAll(new RegExp(`"${field}":("(?:\\\\.|[^"\\\\])+")`, "g"))].map(([, text]) =>
        JSON.parse(text),
      );
    const signed = "anthropic-stream-thinking-signature";
    expect((await sentBack(signed))[0].content[0]).toEqual({
      type: "thinking",
      thinking: values(signed, "thinking").join(""),
      signature: values(signed, "signature")[0],
    });
    const redacted = "anthropic-stream-redacted-thinking";
    expect((await sentBack(redacted))[0].content.slice(0, 2)).toEqual(
      values(redacted, "data").map((data) => ({ type: "redacted_thinking", data })),
    );
    const routed = "chat-openrouter-stream-reasoning-details-signature";
    const [text, signature] = [values(routed, "reasoning").join(""), values(routed, "signature")[0]];
    expect((await sentBack(routed))[0].reasoning_details).toEqual([
      { type: "reasoning.text", format: "anthropic-claude-v1", index: 0, text, signature },
    ]);
  });
});
