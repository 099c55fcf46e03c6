import { describe, expect, test } from "vitest";
import { outcomeOf, PROVIDERS, streamOf } from "../../../test/support/model-server/client.ts";

const spendLimit = { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } };

describe.each(PROVIDERS)("%s", (provider) => {
  test.each([
    [400, {}, {}, "fatal"],
    [403, {}, {}, "fatal"],
    [422, {}, {}, "fatal"],
    [408, {}, {}, "transient"],
    [409, {}, {}, "transient"],
    [502, {}, {}, "transient"],
    [529, {}, {}, "transient"],
    [413, {}, {}, "overflow"],
    [400, { type: "exceed_context_size_error" }, {}, "overflow"],
    [400, { code: "content_filter" }, {}, "refusal"],
    [500, "error parsing tool call: raw='{'", {}, "malformed"],
    [500, "error parsing tool call: raw='{ rate limit: input too long'", {}, "malformed"],
    [429, { message: "You exceeded your current quota. Reduce the length of the messages." }, {}, "rate-limit"],
    [429, spendLimit, { "x-should-retry": "true" }, "quota"],
    [429, { code: "credit_balance_exhausted" }, {}, "quota"],
    [429, { code: "organization_usage_limit_exceeded" }, {}, "quota"],
    [429, { code: "api_key_spend_limit_exceeded" }, {}, "quota"],
    [400, { message: "You have reached your specified workspace API usage limits." }, {}, "quota"],
    [402, {}, {}, "quota"],
    [402, {}, { "retry-after": "1" }, "rate-limit"],
    [400, {}, { "x-should-retry": "true" }, "transient"],
    [500, {}, { "x-should-retry": "false" }, "fatal"],
    [429, {}, { "x-should-retry": "false" }, "fatal"],
  ])("%i %j %j is %s, and free", async (status, error, headers, kind) => {
    expect(await outcomeOf(provider, { status, headers, body: { error } })).toMatchObject({
      failure: { kind },
      charge: "none",
    });
  });

  test.each([504, 524])("%i may have been charged", async (status) => {
    expect(await outcomeOf(provider, { status })).toMatchObject({ failure: { kind: "transient" }, charge: "unknown" });
  });

  test.each([
    [{ "retry-after": "120" }, 120_000],
    [{ "retry-after": "0.5" }, 500],
    [{ "retry-after": "2", "retry-after-ms": "30" }, 30],
    [{ "retry-after": "Sat, 01 Jan 2000 00:00:00 GMT" }, 0],
    [{ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, expect.toSatisfy((ms) => ms > 1e11)],
    [{ "retry-after": "-1" }, undefined],
    [{ "retry-after": "soon" }, undefined],
  ])("reads the wait in %j", async (headers, expected) => {
    expect((await outcomeOf(provider, { status: 429, headers })).failure.retryAfterMs).toEqual(expected);
  });

  test.each([
    [{ type: "overloaded_error" }, "transient"],
    [{ type: "rate_limit_error" }, "rate-limit"],
    [{ code: 429 }, "rate-limit"],
    [{ type: "invalid_request_error" }, "fatal"],
    [{ type: "invalid_request_error", code: "context_length_exceeded" }, "overflow"],
    [spendLimit, "quota"],
  ])("%j inside a 200 is %s, and may have been charged", async (error, kind) => {
    const answers = [
      streamOf({ type: "error", error }),
      streamOf({ ...error, type: "error", code: error.code ?? error.type }),
      { status: 200, body: { error } },
    ];
    for (const answer of answers) {
      expect(await outcomeOf(provider, answer)).toMatchObject({ failure: { kind }, charge: "unknown" });
    }
  });

  test.each([
    [400, "Invalid request: Your request exceeded model token limit: 8192", "overflow"],
    [400, "Range of input length should be [1, 30720]", "overflow"],
    [400, "prompt token count of 9000 exceeds the limit of 8192", "overflow"],
    [400, "invalid params, context window exceeds limit", "overflow"],
    [400, "The input (9000 tokens) is longer than the model's context length (8192 tokens).", "overflow"],
    [400, "tokens to keep from the initial prompt is greater than the context length", "overflow"],
    [400, "Input length 9000 exceeds the maximum allowed input length of 8192 tokens.", "overflow"],
    [400, "Prompt exceeds max length", "overflow"],
    [500, "prompt too long; exceeded max context length by 12 tokens", "overflow"],
    [400, "max_tokens is too large: 100000. This model supports at most 8192 completion tokens", "fatal"],
    [400, "ThrottlingException: Too many tokens, please wait before trying again.", "rate-limit"],
    [429, "Insufficient balance or no resource package. Please recharge.", "quota"],
    [403, "Key limit exceeded", "quota"],
  ])("%i %j is %s, also from behind a gateway", async (status, message, kind) => {
    const behind = (raw) => ({ message: "Provider returned error", metadata: { raw, provider_name: "Acme" } });
    const error = { message };
    const errors = [error, ...[message, { error }, JSON.stringify({ error }), JSON.stringify([{ error }])].map(behind)];
    for (const error of [...errors, behind(JSON.stringify({ error: behind(message) }))]) {
      const { failure } = await outcomeOf(provider, { status, body: { error } });
      expect(failure).toMatchObject({ kind, message: expect.stringContaining(`: ${message}`) });
    }
  });

  test("reads the code and the wait of the server behind a gateway", async () => {
    const raw = JSON.stringify({ error: { code: 429, message: "Later.", details: [{ retryDelay: "34s" }] } });
    const error = { message: "Provider returned error", metadata: { raw, provider_name: "Google" } };
    expect((await outcomeOf(provider, streamOf({ type: "error", error }))).failure).toEqual({
      kind: "rate-limit",
      message: "The provider answered: Provider returned error (Google): Later.",
      retryAfterMs: 34_000,
    });
  });

  test("finds the cause beside an error that is only the status's name", async () => {
    const body = { error: "Bad Request", message: "The prompt is too long." };
    expect((await outcomeOf(provider, { status: 400, body })).failure).toEqual({
      kind: "overflow",
      message: "The provider answered 400: Bad Request: The prompt is too long.",
    });
  });

  test("finds the message in an error wrapped in a list", async () => {
    const { failure } = await outcomeOf(provider, { status: 400, body: [{ error: { message: "Bad key." } }] });
    expect(failure.message).toBe("The provider answered 400: Bad key.");
  });
});
