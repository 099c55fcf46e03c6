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

  test("a call may open with {} before its arguments", async () => {
    const delta = (partial_json) => ({ type: "content_block_delta", index: 0, delta: { partial_json } });
    const stream = streamOf(
      { type: "content_block_start", index: 0, content_block: { type: "tool_use", id: "x", name: "a", input: {} } },
      ...["{}", '{"n"', ":1}"].map(delta),
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage },
      { type: "message_stop" },
    );
    expect((await outcomeOf("anthropic", stream)).reply.calls[0].arguments).toBe('{"n":1}');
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

  test("a call's arguments may come twice", async () => {
    const output = [{ type: "function_call", call_id: "x", name: "a", arguments: '{"n":1}{"n":1}' }];
    expect((await answer("completed", { output })).reply.calls[0].arguments).toBe('{"n":1}');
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

  const WHOLE = '{"a":{"b":"}{"}}';
  const [HEAD, TAIL] = [WHOLE.slice(0, 8), WHOLE.slice(8)];

  describe.each([
    ["once", (text, i) => (i === 0 ? piece(0, "x", "a", text) : piece(0, _, _, text))],
    ["in every fragment", (text) => piece(0, "x", "a", text)],
    ["in every fragment, with no index", (text) => piece(_, "x", "a", text)],
    ["in every fragment, with the id only in the first", (text, i) => piece(0, i === 0 ? "x" : _, "a", text)],
  ])("a call that is named %s is one call", (_, fragmentOf) => {
    test.each([
      [["{}", WHOLE]],
      [["{}", HEAD, TAIL]],
      [["", "{}", "{}", WHOLE]],
      [[WHOLE, WHOLE]],
      [[HEAD, TAIL, WHOLE]],
      [[HEAD, TAIL, HEAD, TAIL]],
      [['{ "a": { "b": "}{" } }', WHOLE]],
      [[WHOLE.slice(0, 2), HEAD, WHOLE]],
      [[`{}${WHOLE}`]],
    ])("with %j", async (fragments) => {
      const { reply } = await answer(...fragments.map(fragmentOf), chunk({}, "tool_calls"));
      expect(reply.calls.map((call) => [call.id, JSON.parse(call.arguments)])).toEqual([["x", JSON.parse(WHOLE)]]);
    });
  });

  test.each([
    ["equal calls with their own ids", [piece(0, "x", "a", WHOLE), piece(0, "y", "a", WHOLE)], [WHOLE, WHOLE]],
    ["equal calls with their own indexes", [piece(0, "x", "a", WHOLE), piece(1, "x", "a", WHOLE)], [WHOLE, WHOLE]],
    ["arguments that disagree", [piece(0, "x", "a", '{"n":1}'), piece(0, _, _, '{"n":2}')], ['{"n":1}{"n":2}']],
    ["arguments that are cut", [piece(0, "x", "a", "{}"), piece(0, _, _, HEAD)], [`{}${HEAD}`]],
    [
      "ids that differ only past a double's digits",
      [piece(0, "x", "a", '{"n":12345678901234567890}'), piece(0, "x", "a", '{"n":12345678901234567891}')],
      ['{"n":12345678901234567890}', '{"n":12345678901234567891}'],
    ],
  ])("leaves %s as they came", async (_, chunks, written) => {
    const { reply } = await answer(...chunks, chunk({}, "tool_calls"));
    expect(reply.calls.map((call) => call.arguments)).toEqual(written);
  });

  test("arguments that come parsed keep their digits", async () => {
    const event = JSON.stringify(piece(0, "x", "a", { n: 1 })).replace('"n":1', '"n":12345678901234567891');
    const { reply } = await answer(event, chunk({}, "tool_calls"));
    expect(reply.calls[0].arguments).toBe('{"n":12345678901234567891}');
  });

  test.each([
    [{ cached_tokens: 8 }, [2, 8, 0]],
    [{ cached_tokens: 8, prompt_tokens_details: { cached_tokens: 0 } }, [2, 8, 0]],
    [{ cached_tokens: 8, prompt_tokens_details: { cached_tokens: 8 } }, [2, 8, 0]],
    [{ num_cached_tokens: 8 }, [2, 8, 0]],
    [{ prompt_token_details: { cached_tokens: 8 } }, [2, 8, 0]],
    [{ prompt_tokens_details: { cache_creation_input_tokens: 8 } }, [2, 0, 8]],
    [{ cache_read_input_tokens: 5, cache_creation_input_tokens: 3 }, [2, 5, 3]],
    [{ cache_read_input_tokens: 50, cache_creation_input_tokens: 3, total_tokens: 68 }, [10, 50, 3]],
  ])("counts the cache in %j", async (fields, [uncachedInput, cacheRead, cacheWrite]) => {
    const { charge } = await answer(chunk({ content: "Hi" }, "stop"), { usage: { ...counted.usage, ...fields } });
    expect(charge).toEqual({ ...TOKENS, uncachedInput, cacheRead, cacheWrite });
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
