import { digest } from "@errand/protocol";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { connect, modelOf, PROVIDERS, requestOf } from "../../../test/support/model-server/client.ts";
import { LATEST_LAYOUT, renderRequest, Serializer } from "./index.ts";
import { replyOf, rewritten } from "./native.ts";

const render = (provider, request, fields, layout) =>
  JSON.parse(renderRequest(modelOf(provider, fields), requestOf(request), layout).body);
const user = (text) => ({ role: "user", text });
const said = (reply) => ({ role: "assistant", reply, results: reply.calls.map((_, i) => ({ text: `result ${i}` })) });
const call = (id, text = "{}", name = "read_file") => ({ id, name, arguments: text });
const MARK = { cache_control: { type: "ephemeral" } };

const text = fc.oneof(fc.constantFrom("", " \n", "\ud83d", "a\0b"), fc.string());
const anyCall = fc.record({
  id: fc.oneof(fc.constantFrom("call_0", "call00001", "functions.a:0", "x".repeat(99)), text),
  name: fc.oneof(fc.constantFrom("read_file", "é".repeat(99)), text),
  arguments: fc.oneof(
    fc.constantFrom('{"a":', '{"\\ud83d":"\\udc00"}', `${'{"a":'.repeat(9000)}1${"}".repeat(9000)}`),
    fc.json(),
    text,
  ),
});
const anyTurn = fc.oneof(
  text.map(user),
  fc.record({
    role: fc.constant("assistant"),
    reply: fc.record({ text, calls: fc.array(anyCall, { maxLength: 3 }), native: fc.jsonValue() }),
    results: fc.array(fc.record({ text, isError: fc.boolean() }), { maxLength: 3 }),
  }),
);
const anyTurns = fc.array(anyTurn, { maxLength: 6 });

describe.each(PROVIDERS)("%s", (provider) => {
  test("any history is one that the API accepts", async () => {
    const { call } = await connect(provider, () => ({ text: "ok" }));
    const accepts = async (turns, system, last) => {
      expect(await call({ system, turns: [user("Go."), ...turns, user(last)] })).toHaveProperty("reply");
    };
    await fc.assert(fc.asyncProperty(anyTurns, text, text, accepts));
  });

  test("each request extends the last byte for byte, but for the cache marker", async () => {
    const bytes = (turns) =>
      JSON.stringify(render(provider, { turns: [user("Go."), ...turns] })).replaceAll(
        ',"cache_control":{"type":"ephemeral"}',
        "",
      );
    const extend = (turns, more) => bytes([...turns, ...more]).startsWith(bytes(turns).replace(/["}\]]+$/, ""));
    await fc.assert(fc.property(anyTurns, anyTurns, extend));
  });

  test("a request has the same bytes and hash, whatever its serializer rendered before", () => {
    const model = modelOf(provider, { extra: { provider: { sort: "price" } }, cacheMarkers: true });
    const change = fc.record({ kept: fc.nat(8), added: anyTurns, maxOutputTokens: fc.constantFrom(9, 9, 9, 10) });
    const agrees = (changes) => {
      const serializer = new Serializer();
      let turns = [];
      for (const { kept, added, maxOutputTokens } of changes) {
        turns = [...turns.slice(0, kept), ...added];
        const request = requestOf({ turns, maxOutputTokens });
        const { body, hash } = renderRequest(model, request, LATEST_LAYOUT, serializer);
        expect(`${body}`).toBe(`${renderRequest(model, request).body}`);
        expect([hash, JSON.parse(body).provider]).toEqual([digest(body), { sort: "price" }]);
      }
    };
    fc.assert(fc.property(fc.array(change, { maxLength: 6 }), agrees));
  });

  test("keeps legal ids, replaces the others, and pairs results by position", async () => {
    const { call: send, server } = await connect(provider, () => ({ text: "ok" }));
    await send({ turns: [user("Go."), said({ text: "", calls: [call("a"), call("a", "{"), call("", "[]", "x y")] })] });
    const [request] = server.requests;
    expect(request).toMatchObject({ step: 2, first: "Go.", results: ["result 0", "result 1", "result 2"] });
    expect(JSON.stringify(request.body)).toMatch(/id":"a".*id":"call00001".*id":"call00002".*"name":"x_y"/);
  });

  test("ignores what another provider needed back, or what no longer fits the reply", () => {
    const parts = [{ opaque: { type: "thinking", signature: "s" } }, { text: "Hello", extra: { phase: "p" } }];
    const sent = (reply) => render(provider, { turns: [user("Go."), said(reply), user("More.")] });
    const other = PROVIDERS.find((name) => name !== provider);
    expect(sent(replyOf(other, parts))).toEqual(sent({ text: "Hello", calls: [] }));
    expect(sent({ ...replyOf(provider, parts), text: "Hi" })).toEqual(sent({ text: "Hi", calls: [] }));
  });
});

test("what is journalled holds no text or arguments twice, and nothing for a plain reply", () => {
  const parts = [{ text: "Hello" }, { call: call("a", '{"path":"b"}') }];
  expect(replyOf("anthropic", parts)).not.toHaveProperty("native");
  const { native } = replyOf("anthropic", [{ opaque: { type: "thinking" } }, ...parts]);
  expect(native.parts).toEqual([{ opaque: { type: "thinking" } }, { text: 5 }, { call: 0 }]);
});

test("Anthropic: marks the shared prefix and the tail, and drops an empty reply", () => {
  const turns = [user("Go."), said(replyOf("anthropic", [{ opaque: { type: "thinking" } }])), user("Well?")];
  expect(render("anthropic", { turns }, { effort: "high" })).toEqual({
    model: "test-model",
    stream: true,
    max_tokens: 8192,
    thinking: { type: "adaptive" },
    output_config: { effort: "high" },
    tools: [{ name: "read_file", description: "Reads a file.", input_schema: { type: "object" } }],
    system: [{ type: "text", text: "Be brief.", ...MARK }],
    messages: [
      {
        role: "user",
        content: [
          { type: "text", text: "Go." },
          { type: "text", text: "Well?", ...MARK },
        ],
      },
    ],
  });
  expect(render("anthropic", { system: "" }).tools[0]).toMatchObject(MARK);
});

test("Responses: stores nothing, and siblings share a cache key", () => {
  const body = render("openai", {}, { effort: "low" });
  expect(body).toMatchObject({ store: false, reasoning: { effort: "low" }, tools: [{ strict: false }] });
  expect(render("openai", { turns: [user("Another brief.")] }).prompt_cache_key).toBe(body.prompt_cache_key);
  expect(render("openai", { system: "Be long." }).prompt_cache_key).not.toBe(body.prompt_cache_key);
});

test("Responses: marks the shared prefix only for models that know breakpoints", () => {
  expect(render("openai", {}, { model: "gpt-5.5" }).instructions).toBe("Be brief.");
  expect(render("openai", {}, { model: "gpt-5.6-luna" }).input[0]).toEqual({
    role: "developer",
    content: [{ type: "input_text", text: "Be brief.", prompt_cache_breakpoint: { mode: "explicit" } }],
  });
});

test("Responses: never sends half of a reasoning pair", () => {
  const reasoning = (id, encrypted_content) => ({ opaque: { type: "reasoning", id, encrypted_content } });
  const parts = [reasoning("a"), reasoning("b", "secret"), { text: "", extra: { id: "c" } }];
  const reply = replyOf("openai", [...parts, { call: call("x"), extra: { id: "d" } }, reasoning("e", "late")]);
  expect(render("openai", { turns: [said(reply)] }).input.slice(0, -1)).toEqual([
    { type: "reasoning", encrypted_content: "secret" },
    { type: "function_call", call_id: "x", name: "read_file", arguments: "{}" },
  ]);
});

test.each([
  [{ model: "qwen3" }, { max_tokens: 8192 }],
  [
    { model: "gpt-oss:20b", effort: "low" },
    { max_tokens: 8192, reasoning_effort: "low" },
  ],
  [{ model: "o4-mini" }, { max_completion_tokens: 8192 }],
  [{ model: "mine", baseUrl: "https://a.openai.azure.com/openai/v1" }, { max_completion_tokens: 8192 }],
  [{ model: "gpt-5.6-luna" }, { max_completion_tokens: 8192, reasoning_effort: "none" }],
  [{ model: "gpt-6.2-sol" }, { max_completion_tokens: 8192 }],
])("Chat: %j gets %j", (fields, expected) => {
  const { max_tokens, max_completion_tokens, reasoning_effort } = render("openai-compatible", {}, fields);
  expect({ max_tokens, max_completion_tokens, reasoning_effort }).toEqual(expected);
});

test("Chat: only DeepSeek gets an empty reasoning_content on a turn that has none", () => {
  const turns = [said({ text: "", calls: [call("a")] })];
  expect(render("openai-compatible", { turns }, { model: "deepseek-v4-pro" }).messages[1].reasoning_content).toBe("");
  expect(render("openai-compatible", { turns }).messages[1]).not.toHaveProperty("reasoning_content");
});

describe("Chat", () => {
  const messages = (turns, model = "any", layout = undefined) =>
    render("openai-compatible", { system: "", turns }, { model }, layout).messages;
  const text = (text) => said({ text, calls: [] });
  const calling = said({ text: "", calls: [call("a"), call("b")] });

  test("no user's message follows a result, or another user's message", async () => {
    await fc.assert(
      fc.property(anyTurns, (turns) => {
        const roles = messages([user("Go."), ...turns, user("More.")]).map(({ role }) => role);
        expect(roles.join(" ")).not.toMatch(/(tool|user) user/);
      }),
    );
    const turns = [user("Go."), calling, text(""), user("Your reply was empty.")];
    expect(messages(turns).at(-1)).toMatchObject({ role: "tool", content: "result 1\n\nYour reply was empty." });
    expect(messages(turns, "any", 1).at(-1)).toEqual({ role: "user", content: "Your reply was empty." });
  });

  test("a server that reasons gets reasoning_content on every reply", () => {
    const reasoning = (...args) =>
      messages(...args).flatMap((m) => (m.role === "assistant" ? m.reasoning_content : []));
    const turns = [text("Hi"), user("More."), calling];
    expect(reasoning(turns, "deepseek-v4-pro")).toEqual(["", ""]);
    expect(reasoning(turns, "deepseek-v4-pro", 1)).toEqual([undefined, ""]);
    const thought = said(replyOf("openai-compatible", [{ text: "So", extra: { reasoning_content: "Hm" } }]));
    expect(reasoning([thought, user("And?"), ...turns], "alias")).toEqual(["Hm", "", ""]);
  });

  test("Gemini gets a rewritten call's signature, and its stand-in for a call that it never made", () => {
    const signatures = (...args) =>
      messages(...args)[0].tool_calls.map((call) => call.extra_content?.google.thought_signature);
    const extra = { extra_content: { google: { thought_signature: "s" } } };
    const original = replyOf("openai-compatible", [{ text: "" }, { call: call("a"), extra }, { call: call("b") }]);
    const shortened = said(rewritten(original, { text: "Less.", calls: [call("", '{"n":1}')] }));
    expect(signatures([shortened], "gemini-3-pro")).toEqual(["s"]);
    expect(signatures([calling], "gemini-3-pro")).toEqual(["skip_thought_signature_validator", undefined]);
    expect(signatures([calling], "gemini-3-pro", 1)).toEqual([undefined, undefined]);
    expect(signatures([calling], "gemini-2.5-pro")).toEqual([undefined, undefined]);
  });
});

test("Anthropic: a call goes back with every digit", () => {
  const turns = [said({ text: "\ud83d", calls: [call("a", '{"id":12345678901234567891}')] })];
  const body = (layout) => `${renderRequest(modelOf("anthropic"), requestOf({ turns }), layout).body}`;
  expect(body()).toContain('{"id":12345678901234567891}');
  expect(body(1)).toContain('{"id":12345678901234567000}');
});
