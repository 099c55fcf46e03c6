import { Config, costOfCall, priceAt, worstCostOfCall } from "@errand/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { requestOf } from "../../../test/support/model-server/client.ts";
import { assignModels, renderRequest, withDefaults } from "./index.ts";
import { anthropicCharge } from "./usage.ts";

const price = { input: 1, output: 1 };
const chat = { provider: "openai-compatible", model: "mine", baseUrl: "http://127.0.0.1:1/v1", price };
const pinned = (mine) =>
  assignModels(Config.parse({ models: { mine } }), { parent: "mine" }, { workers: false }).parent;
const bodyOf = (entry) => JSON.parse(renderRequest(pinned(entry), requestOf()).body);
const MILLION_OUT = { uncachedInput: 0, cacheRead: 0, cacheWrite: 0, output: 1e6, reasoning: 0 };

function pinnedAt(time, entry) {
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(time);
  return pinned(entry);
}

test.each([
  ["claude-haiku-5-5", "disabled", undefined],
  ["claude-opus-5", "disabled", undefined],
  ["claude-sonnet-5-20260601", "disabled", undefined],
  ["claude-sonnet-5-5", "between_tools", undefined],
  ["us.anthropic.claude-sonnet-5-5", "between_tools", undefined],
  ["claude-sonnet-5-6", "adaptive", "low"],
  ["claude-opus-5-5", "adaptive", "low"],
  ["claude-fable-5-1", "adaptive", "low"],
])("effort: none gives %s the least thinking that it takes", (model, type, effort) => {
  const { thinking, output_config } = bodyOf({ provider: "anthropic", model, price, effort: "none" });
  expect([thinking, output_config?.effort]).toEqual([{ type }, effort]);
});

test.each([
  [{}, "max_tokens"],
  [{ maxTokensField: "max_completion_tokens" }, "max_completion_tokens"],
  [{ baseUrl: "https://mine.cognitiveservices.azure.com/openai/v1" }, "max_completion_tokens"],
  [{ baseUrl: "https://gateway.test/openai/deployments/mine" }, "max_completion_tokens"],
  [{ baseUrl: "https://mine.openai.azure.com/openai/v1", maxTokensField: "max_tokens" }, "max_tokens"],
])("with %j the cap is %s", (fields, name) => {
  expect(Object.keys(bodyOf({ ...chat, ...fields })).filter((key) => key.startsWith("max_"))).toEqual([name]);
});

test.each([
  [{ extra: { max_completion_tokens: 1e5 } }, "maxTokensField"],
  [{ extra: { max_tokens: null } }, "maxOutputTokens"],
  [{ extra: { options: { num_predict: -1 } } }, "maxOutputTokens"],
  [{ extra: { n: 4 } }, "more output"],
  [{ extra: { models: ["dearer"] } }, "entry of its own"],
  [{ extra: { stream_options: {} } }, "writes this field"],
  [{ extra: { previous_response_id: "a" } }, "adds input"],
  [{ extra: { speed: "fast" } }, "raise the price"],
  [{ extra: { service_tier: "priority" } }, "another tier"],
  [{ headers: { Authorization: "Bearer a" } }, "headersEnv"],
  [{ headers: { a: "b\r\nc: d" } }, "one line"],
  [{ headersEnv: { Host: "HOST" } }, "sets this header"],
  [{ headersEnv: { "api-key": "sk-secret" } }, "not its value"],
  [{ query: { key: "a" } }, "journalled"],
  [{ provider: "openai", maxTokensField: "max_tokens" }, "one name for the cap"],
])("%j is refused", (fields, words) => {
  expect(() => pinned({ ...chat, ...fields })).toThrow(words);
});

test("a key in a header of its own stands in for the vendor's", () => {
  const keyEnv = (headersEnv) => pinned({ ...chat, provider: "openai", headersEnv }).apiKeyEnv;
  expect([keyEnv({ "api-key": "A" }), keyEnv({ "openai-project": "A" })]).toEqual([undefined, "OPENAI_API_KEY"]);
});

test("a call is reserved for at the peak price, and billed at that of its hour", () => {
  const entry = { provider: "openai-compatible", model: "deepseek-v4-pro", baseUrl: "https://api.deepseek.com" };
  const at = (time) => Date.parse(`2026-12-01T${time}Z`);
  const model = pinnedAt(at("00:30"), entry);
  const usd = (began, ended = began) => costOfCall(model, MILLION_OUT, at(began), at(ended)) / 1e9;
  expect([usd("00:30"), usd("00:59", "01:00"), usd("03:59", "04:01"), usd("04:00"), usd("07:00")]).toEqual([
    1.98, 3.96, 3.96, 1.98, 3.96,
  ]);
  expect(worstCostOfCall(model, 0, 1e6, at("00:30"))).toBe(3.96e9);
  expect(priceAt(pinnedAt(at("02:00"), entry), at("05:00")).output).toBe(1.98);
  expect(priceAt(pinned({ ...entry, price: { input: 9 } }), at("07:00"))).toMatchObject({ input: 9, output: 3.96 });
  expect(pinned({ ...entry, price }).periods).toBeUndefined();
});

test("a price that is announced for a later day applies from that day", () => {
  const model = pinnedAt("2026-07-01", "openai/gpt-5.6-terra");
  const reserved = (day) => worstCostOfCall(model, 0, 1e6, Date.parse(day)) / 1e9;
  expect([reserved("2026-07-29T23:59Z"), reserved("2026-07-30")]).toEqual([15, 12]);
  expect(pinnedAt("2026-12-01", "openai/gpt-5.6-terra").periods).toBeUndefined();
});

test("a region's higher price is reserved for and billed", () => {
  const claude = (extra) => pinned({ provider: "anthropic", model: "claude-sonnet-5-5", extra });
  const billed = (inference_geo) =>
    costOfCall(claude(), anthropicCharge({ input_tokens: 1, output_tokens: 1e6, inference_geo }), 0, 0);
  expect([billed("global"), billed("us")]).toEqual([10_000_002_000, 11_000_002_200]);
  expect(worstCostOfCall(claude(), 1, 1e6, 0)).toBeGreaterThanOrEqual(billed("us"));
  expect(worstCostOfCall(claude({ inference_geo: "global" }), 0, 1e6, 0)).toBe(10e9);
  const european = { provider: "openai", model: "gpt-5.6-terra", baseUrl: "https://eu.api.openai.com/v1" };
  expect(pinnedAt("2026-12-01", european).price).toMatchObject({ input: 2.2, output: 13.2, tiers: [{ input: 4.4 }] });
});

test("OpenAI's account cannot pick a dearer tier on Chat Completions", () => {
  expect(bodyOf({ ...chat, baseUrl: "https://api.openai.com/v1" }).service_tier).toBe("default");
  expect(bodyOf(chat)).not.toHaveProperty("service_tier");
});

test("the lines for a model that is newer than the price list work as they are pasted", () => {
  const choice = { parent: "anthropic/claude-sonnet-5-9" };
  const resolve = (config) =>
    assignModels(withDefaults(config, { ANTHROPIC_API_KEY: "a" }, choice), choice, { workers: true });
  let lines = "";
  try {
    resolve({});
  } catch ({ message }) {
    lines = message.split("\n\n")[1];
  }
  expect(resolve(Config.parse(parse(lines)))).toMatchObject({
    parent: { model: "claude-sonnet-5-9", price: { input: 2, cacheRead: 0.1, output: 10 }, contextWindow: 1e6 },
    pools: [{ model: { model: "claude-haiku-5-5" } }],
  });
  expect(() => pinned("anthropic/claude-novel-1")).toThrow("input: INPUT");
});

test("fallbacks come in order, then their own, and each once", () => {
  const entry = (model, ...fallback) => ({ ...chat, model, fallback });
  const pin = (models) => assignModels({ models }, { parent: "a" }, { workers: false }).parent;
  const models = { a: entry("a", "b", "c"), b: entry("b", "d", "a"), c: entry("c", "b"), d: entry("d") };
  expect(pin(models).fallback.map(({ model }) => model)).toEqual(["b", "c", "d"]);
  expect(() => pin({ a: entry("a", "a") })).toThrow("its own fallback");
  expect(() => pin({ a: entry("a"), spare: entry("spare", "nobody") })).toThrow('Unknown model "nobody"');
});

test("a model that cannot see is sent a note in place of an image that another model saw", () => {
  const image = { file: { hash: "h", size: 1 }, mediaType: "image/png", width: 1, height: 1 };
  const reply = { text: "", calls: [{ id: "c", name: "view", arguments: "{}" }] };
  const turns = [{ role: "assistant", reply, results: [{ text: "a.png", images: [image] }] }];
  const { body, images } = renderRequest(pinned(chat), requestOf({ turns }));
  expect([images, JSON.parse(body).messages.at(-1).content]).toEqual([undefined, expect.stringContaining("left out")]);
});

test("flex is asked for, and reserved at the standard price", () => {
  const entry = { provider: "openai", model: "gpt-5.6-luna" };
  const flex = { ...entry, serviceTier: "flex" };
  expect([bodyOf(flex).service_tier, bodyOf({ ...chat, serviceTier: "flex" }).service_tier]).toEqual(["flex", "flex"]);
  expect(worstCostOfCall(pinned(flex), 1000, 1000, 0)).toBe(worstCostOfCall(pinned(entry), 1000, 1000, 0));
  expect(() => pinned({ ...flex, provider: "anthropic" })).toThrow("no flex tier");
});

test("Claude through OpenRouter gets two cache markers, and other models none", () => {
  const entry = { ...chat, baseUrl: "https://openrouter.ai/api/v1", model: "anthropic/claude-sonnet-5.5" };
  const marked = (text) => [{ type: "text", text, cache_control: { type: "ephemeral" } }];
  const reply = { text: "", calls: [{ id: "c", name: "read_file", arguments: "{}" }] };
  const turns = [...requestOf().turns, { role: "assistant", reply, results: [{ text: "Read." }] }];
  const { messages } = JSON.parse(renderRequest(pinned(entry), requestOf({ turns })).body);
  expect(messages.map(({ content }) => content)).toEqual([marked("Be brief."), "Go.", null, marked("Read.")]);
  expect(pinned(entry).price.cacheWrite).toBe(1.25);
  expect(JSON.stringify(bodyOf({ ...entry, model: "qwen/qwen3" }))).not.toContain("cache_control");
});
