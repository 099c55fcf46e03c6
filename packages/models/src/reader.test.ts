import { describe, expect, test } from "vitest";
import { outcomeOf, streamOf } from "../../../test/support/model-server/client.ts";

const TOKENS = { uncachedInput: 10, cacheRead: 0, cacheWrite: 0, output: 5, reasoning: 0 };
const usage = { input_tokens: 10, output_tokens: 5 };

describe("Anthropic", () => {
  const answer = (body) =>
    outcomeOf("anthropic", { status: 200, body: { content: [], stop_reason: "end_turn", usage, ...body } });

  test.each([
    ["model_context_window_exceeded", "overflow"],
    ["schema_enforcement_failed", "malformed"],
    ["server_timeout", "transient"],
    [null, "transient"],
  ])("%s is %s", async (stop_reason, kind) => {
    expect((await answer({ stop_reason })).failure.kind).toBe(kind);
  });

  test("some refusals are billed even with no output", async () => {
    expect((await answer({ stop_reason: "refusal", stop_details: { category: "bio" } })).charge).toEqual(TOKENS);
  });

  test("counts compaction and hour-long writes", async () => {
    const iterations = [
      { ...usage, type: "message" },
      { type: "compaction", input_tokens: 100, output_tokens: 50 },
    ];
    const written = { cache_creation_input_tokens: 9, cache_creation: { ephemeral_1h_input_tokens: 4 } };
    const { charge } = await answer({ usage: { ...usage, ...written, iterations } });
    expect(charge).toEqual({ ...TOKENS, uncachedInput: 110, output: 55, cacheWrite: 9, cacheWriteLong: 4 });
  });

  test("a stream cut after its usage is billed, but is no reply", async () => {
    const stream = streamOf(
      { type: "message_start", message: { usage: { input_tokens: 10, output_tokens: 1 } } },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { input_tokens: null, output_tokens: 5 } },
    );
    expect(await outcomeOf("anthropic", stream)).toMatchObject({ failure: { kind: "transient" }, charge: TOKENS });
  });
});

describe("Responses", () => {
  const answer = (status, response, fields) =>
    outcomeOf("openai", streamOf({ type: `response.${status}`, response: { status, usage, ...response } }), fields);

  test.each([
    ["incomplete", { incomplete_details: { reason: "content_filter" } }, "refusal"],
    ["incomplete", { incomplete_details: { reason: "reasoning_deadline_exceeded" } }, "transient"],
    ["failed", { error: { code: "server_error" } }, "transient"],
    ["failed", { error: { code: "rate_limit_exceeded" } }, "rate-limit"],
    ["cancelled", {}, "transient"],
  ])("%s %j is %s, and billed", async (status, response, kind) => {
    expect(await answer(status, response)).toMatchObject({ failure: { kind }, charge: TOKENS });
  });

  test.each([
    ["gpt-5.6-terra", "default", undefined],
    ["gpt-5.6-terra", "flex", 0.5],
    ["gpt-4.1", "priority", 1.75],
    ["unlisted", "fast", 2],
  ])("%s on the %s tier", async (model, service_tier, factor) => {
    expect((await answer("completed", { service_tier }, { model })).charge.priceFactor).toBe(factor);
  });

  test("counts 12-hour writes", async () => {
    const input_tokens_details = { cache_write_tokens: 8, cache_write_tokens_details: { ttl_12h_tokens: 3 } };
    const { charge } = await answer("completed", { usage: { ...usage, input_tokens_details } });
    expect(charge).toEqual({ ...TOKENS, uncachedInput: 2, cacheWrite: 8, cacheWriteLong: 3 });
  });
});

describe("Chat Completions", () => {
  const counted = { usage: { prompt_tokens: 10, completion_tokens: 5 } };
  const chunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
  const answer = (...events) => outcomeOf("openai-compatible", streamOf(...events));
  const piece = (index, id, name, text) => chunk({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
  const _ = undefined;

  test.each([
    ["insufficient_system_resource", "transient"],
    ["aborted", "transient"],
    ["error", "transient"],
    ["model_length", "overflow"],
    ["function_call_filter: MALFORMED_FUNCTION_CALL", "malformed"],
    ["eos", undefined],
  ])("the finish %s is %s", async (finish, kind) => {
    const { failure, charge } = await answer(chunk({ content: "Hi" }, finish), counted, "[DONE]");
    expect([failure?.kind, charge]).toEqual([kind, TOKENS]);
  });

  test.each([
    ["no index and one id", [piece(_, "x", "a", '{"n":1}'), piece(_, "x", "a", ""), piece(_, _, _, "{}")]],
    ["one index", [piece(0, "x", "a", '{"n":1}'), piece(0, "y", "a", "{}")]],
    [
      "a repeated name",
      [piece(0, "x", "a", '{"n"'), piece(0, "x", "a", ":1}"), piece(0, "x", "a", ""), piece(1, "y", "a", "")],
    ],
    [
      "mixed fragments",
      [piece(0, "x", "a", '{"n"'), piece(1, "y", "a", "{"), piece(0, _, _, ":1}"), piece(1, _, _, "}")],
    ],
    ["parsed arguments", [piece(0, "x", "a", { n: 1 }), piece(1, "y", "a", {})]],
  ])("tells calls apart with %s", async (_, chunks) => {
    const { reply } = await answer(...chunks, chunk({}, "stop"), "[DONE]");
    expect(reply.calls.map((call) => call.name + call.arguments)).toEqual(['a{"n":1}', "a{}"]);
  });

  test("reads a legacy function call", async () => {
    const { reply } = await answer(chunk({ function_call: { name: "a", arguments: "{}" } }, "function_call"));
    expect(reply.calls).toEqual([{ id: "", name: "a", arguments: "{}" }]);
  });

  test("keeps each call's thought signature", async () => {
    const extra_content = { google: { thought_signature: "s" } };
    const { reply } = await answer(chunk({ tool_calls: [{ function: { name: "a" }, extra_content }] }, "stop"));
    expect(reply.native.parts[1]).toEqual({ call: 0, extra: { extra_content } });
  });

  test("usage in every chunk is neither summed nor final before the end", async () => {
    const running = { ...chunk({ content: "Hi" }), ...counted };
    expect((await answer(running, running, chunk({}, "stop"), "[DONE]")).charge).toEqual(TOKENS);
    expect(await answer(running)).toMatchObject({ failure: { kind: "transient" }, charge: "unknown" });
  });

  test("[DONE] alone does not finish a reply", async () => {
    expect(await answer(chunk({ content: "Hi" }), "[DONE]")).toMatchObject({ failure: { kind: "transient" } });
  });
});
